import { bodyOf } from '../../analysis/bodies.ts';
import type { FileChange } from '../../analysis/changes/changes.ts';
import type { Variant } from '../../analysis/changes/variants.ts';
import { describeVariant, MAY_BE_SWAPPED, NOT_HERE, ONLY_HERE, remarksOn } from '../../analysis/changes/words.ts';
import { diffOf } from '../../analysis/diffs/of-result.ts';
import { fileOfData, sectionsOf } from '../../analysis/diffs/sections.ts';
import { someHosts } from '../../analysis/host-names.ts';
import { taskLabel } from '../../analysis/outcome-words.ts';
import { Flag, type Entry } from '../../store/entries.ts';
import type { Run } from '../../store/run.ts';
import { printableLines } from '../../util/printable.ts';
import { plural } from '../../util/words.ts';
import { note, paragraph, section, type Node } from '../document/node.ts';

const MOST_VARIANTS = 500;

/** The Diff section for these results or items. `owners` are the entries that have a diff. */
export async function diffSection(run: Run, all: readonly Entry[]): Promise<{ nodes: Node[]; owners: Set<Entry> }> {
  const [diffs, owners] = [[] as Node[], new Set<Entry>()];
  for (const entry of all) {
    const body = await bodyOf(run, entry);
    const diff = await diffOf(run, entry, body);
    if (diff === null) continue;
    owners.add(entry);
    for (const { file, source, kind, lines } of sectionsOf(diff)) {
      const name =
        file ?? (kind === 'free' ? null : (fileOfData(body.data) ?? (source && `a new file from ${source}`)));
      diffs.push({ key: name || undefined, value: lines.join('\n'), form: 'diff' });
    }
  }
  const [only, second] = diffs;
  if (!only) return { nodes: [], owners: new Set() };
  const isUnsure = [...owners].some((entry) => run.entries.has(entry, Flag.unsureDiff));
  const children = [
    ...(isUnsure ? [note(`This host ${MAY_BE_SWAPPED}.`)] : []),
    ...diffs.map((diff) => ({ ...diff, key: second ? (diff.key ?? 'diff') : undefined })),
  ];
  const text = second ? plural(diffs.length, 'diff') : only.key;
  return {
    nodes: [
      section('diff', 'Diff', children, {
        remark: text ? { text, tone: 'key' } : undefined,
        value: diffs.map(({ value }) => value as string).join('\n'),
      }),
    ],
    owners,
  };
}

const describeFile = ({ file, isSource }: FileChange): string | null => (isSource ? `a new file from ${file}` : file);

/** One variant of a change. The lines that differ from the other variants come first, since the pane may be small. */
export function variantNodes(variant: Variant, change: FileChange, mostHosts: number): Node[] {
  const { hosts, hunks, items, extra, missing } = variant;
  const named = (names: string[]) => someHosts(change.task.run, names, mostHosts);
  const oddLines = new Set(extra.flatMap(printableLines));
  const diff = (key: string, lines: string[], more?: Partial<Node>): Node[] =>
    lines.length > 0 ? [{ key, keyTone: 'odd', value: lines.join('\n'), form: 'diff', ...more }] : [];
  const unsure = change.unsureHosts.length > 0 ? [`${named(change.unsureHosts)} ${MAY_BE_SWAPPED}.`] : [];
  const file = describeFile(change) ?? taskLabel(change.task);
  return [
    paragraph(`${describeVariant(variant, change)}: ${named(hosts)}`, 'strong'),
    ...unsure.map(note),
    ...remarksOn(variant, change).map((remark) => paragraph(remark, 'dim')),
    ...diff(ONLY_HERE, extra),
    ...diff(NOT_HERE, missing),
    ...(items.length > 0 ? [{ key: 'items', keyTone: 'dim', value: items.join('\n'), form: 'text' } as const] : []),
    ...diff(
      hosts.length > 1 ? `${file} (the diff from ${named(hosts.slice(0, 1))})` : file,
      hunks === null ? [] : [hunks],
      {
        keyTone: 'key',
        oddLines,
      },
    ),
  ];
}

/** The variants of one file, each with all its hosts. */
export function fileChangeNodes(change: FileChange): Node[] {
  const nodesOf = (variant: Variant) => [paragraph(''), ...variantNodes(variant, change, Infinity)];
  const { variants } = change;
  const title = paragraph(taskLabel(change.task), 'strong');
  if (variants.length <= MOST_VARIANTS + 1) return [title, ...variants.flatMap(nodesOf)];
  const others = plural(variants.length - MOST_VARIANTS - 1, 'more variant');
  return [
    title,
    note(`Only the ${MOST_VARIANTS} rarest variants and the commonest are shown. The changes view lists ${others}.`),
    ...[...variants.slice(0, MOST_VARIANTS), ...variants.slice(-1)].flatMap(nodesOf),
  ];
}
