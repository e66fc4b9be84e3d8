import { hostLabel } from '../../store/run.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { diffFields } from '../../analysis/result-diff.ts';
import { contentOf } from '../../analysis/result-content.ts';
import { jqPath } from '../../util/json-value.ts';
import type { Spot } from '../../store/task.ts';
import { Node, paragraph } from '../document/node.ts';

export function describeSpot({ task, entry }: Spot): string {
  const label = task.run.entries.label(entry);
  return `${hostLabel(task.run.hostName(entry))}, ${nameOf(task)}${label === null ? '' : `, ${label.slice(0, 200)}`}`;
}

/** Two results, field by field. Fields that always differ come last, folded. */
export async function diffNodes(first: Spot, second: Spot): Promise<Node[]> {
  const [a, b] = [await contentOf(first.task.run, first.entry), await contentOf(second.task.run, second.entry)];
  const { fields, isCut } = diffFields(a.value, b.value);
  const nodes = fields
    .toSorted((a, b) => Number(a.isVolatile) - Number(b.isVolatile))
    .map(
      ({ path, lines, isVolatile }) =>
        new Node({
          key: jqPath(path)
            .replace(/^\./, '')
            .replace(/\["\((\w+)\)"\]/g, '$1'),
          value: lines.join('\n'),
          form: 'diff',
          isFolded: isVolatile,
        }),
    );
  const verdict =
    !a.isWhole || !b.isWhole
      ? 'The log has no body to compare.'
      : fields.length === 0
        ? 'The two results are the same.'
        : fields.every(({ isVolatile }) => isVolatile)
          ? 'They differ only in fields that always vary.'
          : '';
  return [
    paragraph(`- ${describeSpot(first)}`, 'removed'),
    paragraph(`+ ${describeSpot(second)}`, 'added'),
    paragraph(verdict, 'strong'),
    ...nodes,
    ...(isCut ? [paragraph(`More than ${fields.length} fields differ; these are the first.`, 'warning')] : []),
  ];
}
