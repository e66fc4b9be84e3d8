import { describeFilter } from '../analysis/filter.ts';
import { describeOutcome, describeTolerated, nameOf, playbookName } from '../analysis/outcome-words.ts';
import { pendingHosts } from '../analysis/pending.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { checkRecap } from '../diagnosis/recap-check.ts';
import type { Run } from '../store/run.ts';
import type { Spot, Task } from '../store/task.ts';
import { caveatsOf, failedHosts, statusOf } from '../diagnosis/verdict.ts';
import { cutStart } from '../util/width.ts';
import { duration, plural, someOf } from '../util/words.ts';
import { keyOf, type Hint } from './keys.ts';
import { shortHost, taskName, toneOfRun } from './labels.ts';
import { rowWidth, span, spread, type Row, type Span } from './row.ts';
import type { Session } from './view.ts';

export interface Activity {
  /** `reading`: the rest of the input is there and is being read. `live`: it is still being written. */
  state: 'reading' | 'live' | 'done';
  progress: number | null;
  isFollowing: boolean;
  newFailure: Spot | null;
  notice: string | null;
}

/** Parts with a higher rank give way first. */
type Ranked = [rank: number, row: Row];

function fitParts(parts: Ranked[], width: number): Row {
  const join = (kept: Ranked[]) => kept.flatMap(([, row], index) => [span(index === 0 ? ' ' : '  '), ...row]);
  let kept = parts.filter(([, row]) => rowWidth(row) > 0);
  while (kept.length > 1 && rowWidth(join(kept)) > width) {
    const last = kept.findLast(([rank]) => kept.every(([other]) => other <= rank));
    kept = kept.filter((part) => part !== last);
  }
  return join(kept);
}

/** The run's outcome, then a line for each thing that must not be missed. */
export function header(session: Session, activity: Activity, width: number): Row[] {
  const { run, store, scope, runningTask } = session;
  const isSettled =
    activity.state === 'done' || run.recap !== null || fatalErrors(run).length > 0 || run !== store.runs.at(-1);
  const mismatch = isSettled && activity.state !== 'reading' ? checkRecap(run) : null;
  const name = span(run.source.name.replace(/\/+$/, '').replace(/.*\//, '')).text;
  const parts: Ranked[] = [
    [4, [span(cutStart(name, Math.max(24, Math.floor(width / 4))), 'strong')]],
    [2, [span(store.runs.length > 1 ? `run ${store.numberOf(run)}/${store.runs.length}` : '')]],
    [7, [span(playbookName(run) ?? '', 'dim')]],
    [0, [isSettled ? span(describeOutcome(run), toneOfRun(run)) : unsettled(run, activity)]],
    [1, activity.state === 'reading' ? progressBar(activity.progress) : []],
    [2, [span(run.details.has('Check mode') ? 'check mode' : '', 'warning')]],
    [6, [span(duration(run.duration))]],
    [5, [span(describeTolerated(run).join(', '), 'dim')]],
    [1, [span(otherRuns(session), 'warning')]],
    [3, [span(mismatch?.mismatches.length ? `recap differs: ${mismatch.brief} (${keyOf('details')})` : '', 'warning')]],
  ];
  const filters = describeFilter(scope.filter);
  const [caveat] = caveatsOf(run);
  const rows = [
    fitParts(parts, width),
    filters.length > 0 && [
      span(' Only ', 'accent'),
      span(filters.join(' · '), 'strong'),
      span(`  ${keyOf('back')} clears`, 'dim'),
    ],
    activity.newFailure && announcement(activity.newFailure, width),
    runningTask && running(runningTask, activity, width),
    activity.notice && [span(` ${activity.notice}`, 'warning')],
    caveat && [span(` ${caveat}`, 'warning')],
  ];
  return rows.filter((row) => Array.isArray(row));
}

/** Until a run's end has been read, it is neither passed nor incomplete. */
function unsettled(run: Run, { state }: Activity): Span {
  const failed = failedHosts(run).length;
  const word = state === 'live' ? 'RUNNING' : 'READING';
  return failed > 0 ? span(`${word}, failed on ${plural(failed, 'host')}`, 'failed') : span(word, 'accent');
}

export function progressBar(fraction: number | null): Row {
  const cells = Math.round((fraction ?? 0) * 10);
  return fraction === null
    ? []
    : [span('█'.repeat(cells), 'key'), span(`${'░'.repeat(10 - cells)} ${Math.floor(fraction * 100)}%`, 'dim')];
}

/** The run on the screen must not be taken for the last word, nor hide a failed one. */
function otherRuns({ store, run }: Session): string {
  const later = store.runs.slice(store.numberOf(run)).map(statusOf);
  const failed = later.filter((status) => status === 'failed').length;
  if (failed > 0) return `${plural(failed, 'later run')} failed`;
  const passed = later.filter((status) => status === 'ok').length;
  return passed > 0 && statusOf(run) !== 'ok' ? `${plural(passed, 'later run')} passed` : '';
}

function announcement({ task, entry }: Spot, width: number): Row {
  const left = [span(' New failure ', 'failed'), span(`on ${shortHost(task.run, task.run.hostName(entry))}: `)];
  return spread(width - 1, left, () => [span(nameOf(task))], [span(`${keyOf('nextFailure')} goes there`, 'dim')]);
}

function running(task: Task, { isFollowing }: Activity, width: number): Row {
  const pending = pendingHosts(task).map((host) => shortHost(task.run, task.run.hosts.at(host)));
  const elapsed = duration(Math.max(0, Math.floor((Date.now() - task.seenAt) / 1000))).replace('.0', '');
  const facts = [
    elapsed,
    task.attempts > 1 && `attempt ${task.attempts}`,
    pending.length > 0 && `waiting for ${someOf(pending, width > 100 ? 4 : 2)}`,
  ];
  const left = [span(isFollowing ? ' Following ' : ' Running ', 'accent')];
  return spread(width - 1, left, (room) => taskName(task, room), [span(facts.filter(Boolean).join(' · '), 'strong')]);
}

/** Hints give way from the right, and those in `always` last. */
export function footer(hints: Hint[], always: Hint[], width: number): Row {
  const part =
    (rank: number) =>
    ([action, label]: Hint): Ranked => [rank, [span(keyOf(action), 'strong'), span(` ${label}`, 'dim')]];
  return fitParts([...hints.map(part(1)), ...always.map(part(0))], width);
}
