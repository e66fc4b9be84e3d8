import { describeFilter } from '../analysis/filter.ts';
import { describeStates } from '../analysis/hosts/words.ts';
import { lostHandlers, type LostHandler } from '../analysis/lost-handlers.ts';
import { describePosition, timeLeft } from '../analysis/progress.ts';
import { describeSkipped } from '../analysis/skipped-files.ts';
import { groupUnfinished, type UnfinishedGroup } from '../analysis/unfinished-groups.ts';
import { hostStandings } from '../diagnosis/host-states.ts';
import { knowsItsPlaybook } from '../diagnosis/recorded.ts';
import { caveatsOf, statusOf } from '../diagnosis/verdict.ts';
import { perRevision } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { wholeDuration } from '../util/words.ts';
import { hasEnded, isCommandRunning, isSettled, newFailure, runningTask } from './selectors.ts';
import type { RunState, Size } from './state.ts';

/** Something that must not be missed. Each takes a line of the header, below the run's outcome. */
export type Notice =
  | { kind: 'filters'; parts: string[] }
  | { kind: 'newFailure'; location: Location }
  | { kind: 'running'; task: Task }
  | { kind: 'progress'; parts: string[] }
  | { kind: 'question'; text: string }
  | { kind: 'command' }
  | { kind: 'unfinished'; groups: [UnfinishedGroup, ...UnfinishedGroup[]] }
  | { kind: 'states'; text: string }
  | { kind: 'handlers'; handlers: [LostHandler, ...LostHandler[]] }
  | { kind: 'secondRun' }
  | { kind: 'project'; text: string }
  | { kind: 'input'; text: string }
  | { kind: 'skipped'; text: string }
  | { kind: 'caveats'; texts: string[] };

export const SMALLEST_WINDOW: Size = { width: 40, height: 10 };

/** The rows that the notices leave to the rest of the screen, however many there are. */
const RESERVED_ROWS = 10;

const unfinishedGroups = perRevision((run) => groupUnfinished(run));

/** Null where the outcome has told all, or where nothing but doubt could be added to it. */
const statesOf = perRevision((run): string | null => {
  if (statusOf(run) === 'ok' && !knowsItsPlaybook(run)) return null;
  const hosts = hostStandings(run);
  const isNews = hosts.some(({ state }) => state === 'stopped' || state === 'not-reached');
  return isNews || run.plays.at(-1)?.wasAborted ? describeStates(hosts) : null;
});

function progressOf({ start, input }: RunState, task: Task): string[] {
  const left = timeLeft(task, start.earlier?.runs ?? [], input.time);
  if (left === null) return describePosition(task);
  return [...describePosition(task), `about ${wholeDuration(Math.ceil(left))} left, by earlier runs`];
}

export function noticesOf(state: RunState): Notice[] {
  const { run, input } = state;
  const notices: Notice[] = [];
  const question = typeof input.writer === 'object' ? input.writer : null;
  if (question) notices.push({ kind: 'question', text: question.question });
  const parts = describeFilter(state.filter);
  if (parts.length > 0) notices.push({ kind: 'filters', parts });
  const location = newFailure(state);
  if (location) notices.push({ kind: 'newFailure', location });
  const task = runningTask(state);
  if (task) notices.push({ kind: 'running', task });
  const progress = task ? progressOf(state, task) : [];
  if (progress.length > 0) notices.push({ kind: 'progress', parts: progress });
  if (!question && isCommandRunning(state) && state.store.runs.every(hasEnded)) notices.push({ kind: 'command' });

  const isKnown = isSettled(state) && input.phase !== 'reading';
  const states = isKnown ? statesOf(run) : null;
  if (states !== null) notices.push({ kind: 'states', text: states });
  const [group, ...others] = isKnown && statusOf(run) !== 'ok' ? unfinishedGroups(run) : [];
  if (group && (group.hangingIn || statusOf(run) === 'failed'))
    notices.push({ kind: 'unfinished', groups: [group, ...others] });
  const [handler, ...moreHandlers] = isKnown ? lostHandlers(state.store, run) : [];
  if (handler) notices.push({ kind: 'handlers', handlers: [handler, ...moreHandlers] }, { kind: 'secondRun' });
  if (state.projectProblem) notices.push({ kind: 'project', text: state.projectProblem });
  if (input.notice) notices.push({ kind: 'input', text: input.notice });
  const texts = isKnown ? caveatsOf(run) : [...run.caveats];
  if (texts.length > 0) notices.push({ kind: 'caveats', texts });
  const skipped = describeSkipped(state.store);
  if (skipped !== null) notices.push({ kind: 'skipped', text: skipped });
  // The hosts view tells these itself, and needs the room.
  const toldBelow = state.views.at(-1)?.name === 'hosts' ? ['unfinished', 'secondRun'] : [];
  return notices
    .filter(({ kind }) => !toldBelow.includes(kind))
    .slice(0, Math.max(1, state.size.height - RESERVED_ROWS));
}

/** The room between the header and the footer. */
export function bodySize(state: RunState): Size {
  const headerHeight = 1 + noticesOf(state).length;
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
