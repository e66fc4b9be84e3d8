import { describeFilter } from '../analysis/filter.ts';
import { describeStates } from '../analysis/hosts/words.ts';
import { owedAt, type Owed } from '../analysis/owed.ts';
import { describeSkipped } from '../analysis/skipped-files.ts';
import { groupUnfinished, type UnfinishedGroup } from '../analysis/unfinished-groups.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { caveatsOf, statusOf } from '../diagnosis/verdict.ts';
import { perRevision } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';
import { isCommandRunning, isOutcomeKnown, newFailure, runningTask } from './selectors.ts';
import type { RunState, Size } from './state.ts';

/** Something that the user must not miss. The most urgent notices each get a row of the header. */
export type Notice =
  | { kind: 'filters'; parts: string[] }
  | { kind: 'newFailure'; location: Location }
  | { kind: 'running'; task: Task }
  | { kind: 'question'; text: string }
  | { kind: 'command' }
  | { kind: 'unfinished'; groups: [UnfinishedGroup, ...UnfinishedGroup[]] }
  | { kind: 'states'; text: string }
  | { kind: 'handlers' | 'checks'; owed: [Owed, ...Owed[]] }
  | { kind: 'project'; text: string }
  | { kind: 'input'; text: string }
  | { kind: 'skipped'; text: string }
  | { kind: 'caveats'; texts: string[] };

export const SMALLEST_WINDOW: Size = { width: 40, height: 10 };

const MOST_NOTICES = 2;

/** The notices about the present moment, which the details view does not repeat. */
const TRANSIENT: Notice['kind'][] = ['question', 'filters', 'newFailure', 'running', 'command'];

const unfinishedGroups = perRevision((run) => groupUnfinished(run));

/**
 * The number of hosts in each state, as text. Null unless some host is known to have been stopped or never reached,
 * since a count of hosts whose state is unknown would not help.
 */
const statesOf = perRevision((run): string | null => {
  if (statusOf(run) === 'ok' && endingOf(run).playsNotStarted() === null) return null;
  const hosts = endingOf(run).hosts();
  return hosts.some(({ state }) => state === 'stopped' || state === 'not-reached') ? describeStates(hosts) : null;
});

/**
 * The notices about hosts that did not finish. Hosts are named only if they hang, or if there are no counts by state.
 * The hosts view shows all this itself, so it gets no such notice.
 */
function hostNotices({ run, views }: RunState): Notice[] {
  if (['hosts', 'fleet'].includes(views.at(-1)?.name ?? '')) return [];
  const [group, ...others] = statusOf(run) === 'ok' ? [] : unfinishedGroups(run);
  const text = statesOf(run);
  const isNamed = group && (group.hangingIn || (text === null && statusOf(run) === 'failed'));
  const notices: Notice[] = isNamed ? [{ kind: 'unfinished', groups: [group, ...others] }] : [];
  return text === null ? notices : [...notices, { kind: 'states', text }];
}

/** All notices, with the most urgent first. */
function allNotices(state: RunState): Notice[] {
  const { run, input, store, projectProblem } = state;
  const question = typeof input.writer === 'object' ? input.writer : null;
  const parts = describeFilter(state.filter);
  const location = newFailure(state);
  const task = runningTask(state);
  const isKnown = isOutcomeKnown(state) && input.phase !== 'reading';
  // The ledger knows what earlier runs left undone, even while this run is still going.
  const owed = groupBy(isKnown || run.record?.debts ? owedAt(store, run) : [], ({ kind }) => kind);
  const [handlers, checks] = [owed.get('handler'), owed.get('task')];
  const texts = isKnown ? caveatsOf(run) : [...run.caveats];
  const skipped = describeSkipped(store);
  const notices: (Notice | false | null | undefined)[] = [
    question && { kind: 'question', text: question.question },
    parts.length > 0 && { kind: 'filters', parts },
    location && { kind: 'newFailure', location },
    input.notice !== null && { kind: 'input', text: input.notice },
    task && { kind: 'running', task },
    !question && isCommandRunning(state) && store.runs.every((each) => endingOf(each).isOver()) && { kind: 'command' },
    handlers && { kind: 'handlers', owed: handlers },
    texts.length > 0 && { kind: 'caveats', texts },
    projectProblem !== null && { kind: 'project', text: projectProblem },
    ...(isKnown ? hostNotices(state) : []),
    checks && { kind: 'checks', owed: checks },
    skipped !== null && { kind: 'skipped', text: skipped },
  ];
  return notices.flatMap((notice) => notice || []);
}

/** The notices that fit in the header, and how many more the details view has. */
export function noticesOf(state: RunState): { shown: Notice[]; more: number } {
  const all = allNotices(state);
  const room = state.size.height > SMALLEST_WINDOW.height + 1 ? MOST_NOTICES : 1;
  return { shown: all.slice(0, room), more: all.slice(room).filter(({ kind }) => !TRANSIENT.includes(kind)).length };
}

/** The room between the header and the footer. */
export function bodySize(state: RunState): Size {
  const headerHeight = 1 + noticesOf(state).shown.length;
  return {
    width: Math.max(SMALLEST_WINDOW.width, state.size.width),
    height: Math.max(SMALLEST_WINDOW.height, state.size.height) - headerHeight - 1,
  };
}

/** The room inside a view, which has a title line and no other border. */
export function viewSize(state: RunState): Size {
  const { width, height } = bodySize(state);
  return { width, height: height - 1 };
}
