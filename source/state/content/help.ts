import { paragraph, type Node } from '../document/node.ts';
import { COMMAND_GROUPS, ESSENTIAL_KEYS, TYPING_KEYS, VIEW_KEYS, type KeyHelp } from '../keys.ts';
import type { RunState } from '../state.ts';

const KEY_WIDTH = 12;
const GAP = 3;

type Group = [title: string, keys: readonly KeyHelp[]];

/** The essentials, then the keys of the view or the pane that the help was opened from, then all other keys. */
function groupsOf({ views, panes }: RunState): Group[] {
  const below = views.findLast(({ name }) => name !== 'help')?.name;
  const ofView = VIEW_KEYS.filter((group) => below && group.views.includes(below));
  const ofPane = panes.focus === 'result' ? 'The result' : 'The panes';
  const general = Object.entries(COMMAND_GROUPS).map(([title, keys]): Group => [title, Object.values(keys)]);
  const isFirst = ([title]: Group) => !below && title === ofPane;
  return [
    ['Essentials', ESSENTIAL_KEYS],
    ...ofView.map(({ title, keys }): Group => [title, keys]),
    ...general.filter(isFirst),
    ...general.filter((group) => !isFirst(group)),
    ['While typing', TYPING_KEYS],
  ];
}

/** The content of the help view, in two columns if the window is wide enough. */
export function helpNodes(state: RunState): Node[] {
  const groups = groupsOf(state).map(([title, bindings]) => [
    title.toUpperCase(),
    ...bindings.map(({ keys, help }) => `  ${keys.join(' ').padEnd(KEY_WIDTH)}${help}`),
    '',
  ]);
  const half = groups.findIndex((_, index) => groups.slice(0, index + 1).flat().length > groups.flat().length / 2);
  const [left, right] = [groups.slice(0, half).flat(), groups.slice(half).flat()];
  const widest = (lines: string[]) => Math.max(...lines.map((line) => line.length));
  if (widest(left) + GAP + widest(right) + 2 > state.size.width)
    return groups.flat().map((line) => paragraph(line, line.startsWith(' ') ? 'plain' : 'strong'));
  const rows = Array.from(
    { length: Math.max(left.length, right.length) },
    (_, index) => (left[index] ?? '').padEnd(widest(left) + GAP) + (right[index] ?? ''),
  );
  return rows.map((row) => paragraph(row.trimEnd()));
}
