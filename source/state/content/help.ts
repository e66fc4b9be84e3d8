import { paragraph, type Node } from '../document/node.ts';
import { KEY_GROUPS, type Binding } from '../keys.ts';

const KEY_WIDTH = 11;
const GAP = 3;

/** The key table, in as many columns as fit. */
export function helpNodes(width: number): Node[] {
  const groups = Object.entries(KEY_GROUPS).map(([title, bindings]) => [
    title.toUpperCase(),
    ...Object.values<Binding>(bindings).map(({ keys, help }) => `  ${keys.join(' ').padEnd(KEY_WIDTH)}${help}`),
    '',
  ]);
  const half = groups.findIndex((_, index) => groups.slice(0, index + 1).flat().length > groups.flat().length / 2);
  const [left, right] = [groups.slice(0, half).flat(), groups.slice(half).flat()];
  const widest = (lines: string[]) => Math.max(...lines.map((line) => line.length));
  if (widest(left) + GAP + widest(right) + 2 > width) {
    return groups.flat().map((line) => paragraph(line, line.startsWith(' ') ? 'plain' : 'strong'));
  }
  const rows = Array.from(
    { length: Math.max(left.length, right.length) },
    (_, index) => (left[index] ?? '').padEnd(widest(left) + GAP) + (right[index] ?? ''),
  );
  return rows.map((row) => paragraph(row.trimEnd()));
}
