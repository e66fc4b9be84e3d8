import { whyNoFields } from '../../analysis/missing-fields.ts';
import { hostLabel } from '../../store/run.ts';
import { taskLabel } from '../../analysis/outcome-words.ts';
import { diffFields, type FieldDiff } from '../../analysis/result-diff.ts';
import { contentOf, describePath, type Content } from '../../analysis/result-content.ts';
import type { Location } from '../../store/task.ts';
import { paceOfPart, UNPACED } from '../../util/pace.ts';
import { inSlices } from '../../util/incremental.ts';
import { note, paragraph, type Node } from '../document/node.ts';

export function describeLocation({ task, entry }: Location): string {
  const label = task.run.entries.label(entry);
  return `${hostLabel(task.run.hostName(entry))}, ${taskLabel(task)}${label === null ? '' : `, ${label.slice(0, 200)}`}`;
}

/** A comparison of two results, field by field. Fields that always differ, such as times, come last and are folded. */
export async function diffNodes(first: Location, second: Location, pace = UNPACED): Promise<Node[]> {
  const before = await contentOf(first.task.run, first.entry, paceOfPart(pace, 0, 3));
  const after = await contentOf(second.task.run, second.entry, paceOfPart(pace, 1, 3));
  const { fields, isCut } = await inSlices(diffFields(before.value, after.value), paceOfPart(pace, 2, 3));
  const nodes = fields
    .toSorted((a, b) => Number(a.isVolatile) - Number(b.isVolatile))
    .map(({ path, lines, isVolatile }): Node => ({
      key: describePath(path),
      value: lines.join('\n'),
      form: 'diff',
      startsFolded: isVolatile,
    }));
  return [
    paragraph(`- ${describeLocation(first)}`, 'removed'),
    paragraph(`+ ${describeLocation(second)}`, 'added'),
    paragraph(conclusion(fields, whyNotWhole(first, before) ?? whyNotWhole(second, after)), 'strong'),
    ...nodes,
    ...(isCut ? [note(`More than ${fields.length} fields differ, and only the first of them are shown.`)] : []),
  ];
}

function whyNotWhole(location: Location, { isWhole, leftOut, value }: Content): string | null {
  if (isWhole) return null;
  return 'censored' in value ? 'The task has no_log.' : whyNoFields(location, { data: null, leftOut });
}

function conclusion(fields: FieldDiff[], gap: string | null): string {
  const differ = fields.some(({ isVolatile }) => !isVolatile);
  if (gap && differ)
    return `Some fields are missing, so the two results may differ in more ways than are shown. ${gap}`;
  if (gap) return `Some fields are missing, so the log cannot tell whether they differ. ${gap}`;
  if (differ) return '';
  return fields.length === 0
    ? 'The two results are the same.'
    : 'The two results differ only in fields that always vary, such as times.';
}
