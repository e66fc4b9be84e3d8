import { lineOf } from '../analysis/bodies.ts';
import {
  CHANGE_KINDS,
  CHANGE_TITLES,
  describeChange,
  taskOfChange,
  type Change,
  type Comparison,
} from '../analysis/comparison.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import type { Store } from '../store/store.ts';
import { atLine, helpOutline } from './failures.ts';
import { hostWords, moreOutline, roomFor, type Draft, type Outline } from './outline.ts';
import { caveatsOutline, runTitle } from './run-title.ts';

const USUAL_ROOM = { changes: 8, hosts: 3, errorLines: 6, causeLines: 2 };

export function comparisonOutline(store: Store, { before, after, changes }: Comparison, showsAll: boolean): Draft {
  const room = roomFor(USUAL_ROOM, showsAll);
  const outline: Draft = [
    { kind: 'title', words: ['What changed'] },
    { kind: 'item', words: ['Earlier: ', ...runTitle(store, before)] },
    ...caveatsOutline(before),
    { kind: 'item', words: ['Later: ', ...runTitle(store, after)] },
    ...caveatsOutline(after),
  ];
  for (const error of fatalErrors(after)) {
    outline.push(
      { kind: 'heading', words: ['The later run was stopped by an error'] },
      { kind: 'quote', text: error.text, mostLines: room.errorLines },
      ...helpOutline(error),
    );
  }
  for (const kind of CHANGE_KINDS) {
    const all = changes.filter((change) => change.kind === kind);
    if (all.length === 0) continue;
    outline.push(
      { kind: 'heading', words: [`${CHANGE_TITLES[kind]}: ${all.length}`] },
      ...all.slice(0, room.changes).flatMap((change) => changeOutline(change, room)),
      ...moreOutline(all.length, room.changes),
    );
  }
  if (changes.length === 0) outline.push({ kind: 'heading', words: ['No task differs'] });
  return outline;
}

function changeOutline(change: Change, room: typeof USUAL_ROOM): Draft {
  const task = taskOfChange(change);
  if (!task) return [];
  const { run } = task;
  const hosts = hostWords(change.hosts, room.hosts);
  const item: Outline = [
    {
      kind: 'item',
      words: [{ name: nameOf(task) }, `: ${describeChange(change)} on `, hosts, atLine(run, lineOf(run, change.entry))],
    },
  ];
  const cause =
    change.kind === 'new-failure' || change.kind === 'still-failing' ? run.entries.cause(change.entry) : null;
  if (cause === null) return item;
  return [
    ...item,
    { kind: 'quote', text: cause, mostLines: room.causeLines },
    ...helpOutline({ task, entry: change.entry }),
  ];
}
