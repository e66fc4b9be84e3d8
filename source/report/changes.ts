import { countChanges } from '../analysis/changes/changed-entries.ts';
import { untouchedHosts, type FileChange } from '../analysis/changes/changes.ts';
import type { Variant } from '../analysis/changes/variants.ts';
import {
  describeAmount,
  describeHiddenChanges,
  describeVariant,
  describeVariants,
  NOT_HERE,
  oddHosts,
  ONLY_HERE,
  HOW_TO_GET_DIFFS,
  lacksDiffs,
  MAY_BE_SWAPPED,
  remarksOn,
  whyNoChanges,
} from '../analysis/changes/words.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import type { Scope } from '../analysis/scope.ts';
import type { Store } from '../store/store.ts';
import { grouped, plural, someOf } from '../util/words.ts';
import { hostWords, moreContent, roomFor, type ReportContent, type Words } from './content.ts';
import { verdictContent } from './run-title.ts';

const USUAL_ROOM = { files: 100, variants: 6, diffLines: 60, hosts: 10, oddHosts: 3, items: 20 };
type Room = typeof USUAL_ROOM;

/** The `--changes` report: a table of everything that one run changed, and then each variant once. */
export function changesContent(store: Store, scope: Scope, changes: FileChange[], showsAll: boolean): ReportContent {
  const room = roomFor(USUAL_ROOM, showsAll);
  const verdict = verdictContent(store, scope.run);
  if (changes.length === 0) return [...verdict, { kind: 'line', words: [whyNoChanges(scope.run)] }];

  // If not all files fit, prefer those on which the hosts differ.
  const differingFirst = changes.toSorted((a, b) => Number(b.variants.length > 1) - Number(a.variants.length > 1));
  const kept = new Set(differingFirst.slice(0, room.files));
  const shown = changes.filter((change) => kept.has(change));
  const advice: ReportContent = lacksDiffs(changes) ? [{ kind: 'line', words: [HOW_TO_GET_DIFFS] }] : [];
  const hidden = describeHiddenChanges(scope.run);
  if (hidden) advice.unshift({ kind: 'line', words: [hidden] });
  return [
    ...verdict,
    { kind: 'line', words: [`${describeAmount(scope.run, countChanges(scope))}.`] },
    ...advice,
    { kind: 'table', columns: ['Task', 'File', 'Hosts', 'Variants'], rows: shown.map((change) => rowOf(change, room)) },
    ...moreContent(changes.length, room.files),
    ...shown.flatMap((change) => fileContent(scope, change, room)),
  ];
}

export const fileWords = ({ file, isSource }: FileChange): Words =>
  file === null ? [] : [isSource ? 'a new file from ' : '', { name: file }];

function rowOf(change: FileChange, room: Room): Words[] {
  const hosts = oddHosts(change);
  const odd: Words = hosts.length > 0 ? ['; the rarest is on ', hostWords(hosts, room.oddHosts)] : [];
  return [
    [{ name: nameOf(change.task) }],
    fileWords(change),
    [grouped(change.hostCount)],
    [describeVariants(change), ...odd],
  ];
}

function fileContent(scope: Scope, change: FileChange, room: Room): ReportContent {
  const { task, variants, unsureHosts } = change;
  const file = fileWords(change);
  const content: ReportContent = [
    { kind: 'heading', words: [{ name: nameOf(task) }, ...(file.length > 0 ? [': ', ...file] : [])] },
  ];
  if (unsureHosts.length > 0)
    content.push({ kind: 'item', words: [hostWords(unsureHosts, room.hosts), ` ${MAY_BE_SWAPPED}.`] });

  // The commonest variant is last, and is always shown, because the others are compared with it.
  for (const variant of variants.slice(0, -1).slice(0, room.variants - 1))
    content.push(...variantContent(variant, change, room));
  content.push(...moreContent(variants.length, room.variants));
  for (const variant of variants.slice(-1)) content.push(...variantContent(variant, change, room));

  const untouched = untouchedHosts(scope, change);
  if (untouched.length > 0)
    content.push({
      kind: 'item',
      words: [`No such change on ${plural(untouched.length, 'host')}: `, hostWords(untouched, room.hosts)],
    });
  return content;
}

function variantContent(variant: Variant, change: FileChange, room: Room): ReportContent {
  const { hosts, hunks, items, extra, missing } = variant;
  const { file } = change;
  const example: Words =
    hunks !== null && hosts.length > 1 ? ['; this diff is from ', hostWords(hosts.slice(0, 1), 1)] : [];
  const diff = (text: string): ReportContent[number] => ({ kind: 'diff', text, file, mostLines: room.diffLines });
  const content: ReportContent = [
    { kind: 'item', words: [`${describeVariant(variant, change)}: `, hostWords(hosts, room.hosts), ...example] },
    ...remarksOn(variant, change).map((remark): ReportContent[number] => ({ kind: 'item', words: [remark] })),
  ];
  if (items.length > 0) content.push({ kind: 'item', words: ['Items: ', { log: someOf(items, room.items) }] });
  if (hunks !== null) content.push(diff(hunks));
  if (extra.length > 0) content.push({ kind: 'item', words: [`${ONLY_HERE}:`] }, diff(extra.join('\n')));
  if (missing.length > 0) content.push({ kind: 'item', words: [`${NOT_HERE}:`] }, diff(missing.join('\n')));
  return content;
}
