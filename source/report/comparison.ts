import { lineOf } from '../analysis/bodies.ts';
import {
  CHANGE_KINDS,
  CHANGE_TITLES,
  describeChange,
  taskOfChange,
  type Change,
  type Comparison,
} from '../analysis/comparison.ts';
import { hostLabel, nameOf } from '../analysis/outcome-words.ts';
import type { Store } from '../store/store.ts';
import { someOf } from '../util/words.ts';
import type { Outline } from './outline.ts';
import { atLine, runTitle } from './summary.ts';

const MOST_PER_KIND = 8;
const MOST_HOSTS = 3;

export function comparisonOutline(store: Store, { before, after, changes }: Comparison): Outline {
  const outline: Outline = [
    { kind: 'title', words: ['What changed'] },
    { kind: 'item', words: ['Earlier: ', ...runTitle(store, before)] },
    { kind: 'item', words: ['Later: ', ...runTitle(store, after)] },
  ];
  if (after.error)
    outline.push(
      { kind: 'heading', words: ['The later run was stopped by an error'] },
      { kind: 'quote', text: after.error.text, mostLines: 6 },
    );
  for (const kind of CHANGE_KINDS) {
    const all = changes.filter((change) => change.kind === kind);
    if (all.length === 0) continue;
    outline.push(
      { kind: 'heading', words: [`${CHANGE_TITLES[kind]}: ${all.length}`] },
      ...all.slice(0, MOST_PER_KIND).flatMap(changeOutline),
    );
    if (all.length > MOST_PER_KIND)
      outline.push({ kind: 'item', words: [`and ${all.length - MOST_PER_KIND} more; --json has them all`] });
  }
  if (changes.length === 0) outline.push({ kind: 'heading', words: ['No task differs'] });
  return outline;
}

function changeOutline(change: Change): Outline {
  const task = taskOfChange(change);
  if (!task) return [];
  const { run } = task;
  const hosts = { log: someOf(change.hosts.map(hostLabel), MOST_HOSTS) };
  const item: Outline = [
    {
      kind: 'item',
      words: [{ log: nameOf(task) }, `: ${describeChange(change)} on `, hosts, atLine(run, lineOf(run, change.entry))],
    },
  ];
  const cause =
    change.kind === 'new-failure' || change.kind === 'still-failing' ? run.entries.cause(change.entry) : null;
  return cause === null ? item : [...item, { kind: 'quote', text: cause, mostLines: 2 }];
}
