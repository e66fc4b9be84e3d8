import { followFailures, lastTasks } from '../diagnosis/aftermath.ts';
import { agreedValue } from '../diagnosis/planned.ts';
import { Flag } from '../store/entries.ts';
import type { Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';

/** Infers which failures were rescued in a run that has no recap, because it is still going or was interrupted. */
export function markWithoutRecap(run: Run, failures: Location[]): void {
  const isOpen = ({ entry }: Location) => run.entries.outcome(entry) === 'failed';
  markSeenInLaterPlays(run, failures.filter(isOpen));
  const wentOn = failures.filter((each) => isOpen(each) && lastTasks(run)[run.entries.host(each.entry)] !== each.task);
  if (wentOn.length === 0) return;
  const aftermathOf = followFailures(run);
  const isLeftBehind = leftBehind(run);
  const marks = wentOn.map((failure): [Location, number] => {
    const { next } = aftermathOf(failure);
    const guard = agreedValue(failure.task, (step) => step.guard);
    if (guard !== undefined) return [failure, guard === 'rescue' && next ? Flag.rescued : 0];
    // Only failed hosts run a `rescue` section. A host that goes straight on with the others is in `always`.
    const isProbable = (next === 'apart' || next === 'unclear') && !isLeftBehind(failure);
    return [failure, isProbable ? Flag.rescued | Flag.probable : 0];
  });
  for (const [{ task, entry }, flags] of marks) if (flags) task.setFlag(entry, flags);
}

/** Makes a test of whether a failure's host later dropped out without failing again, as it does after `always`. */
function leftBehind(run: Run): (failure: Location) => boolean {
  const { entries } = run;
  const last = lastTasks(run);
  const lastFailures = new Map(run.failures().map(({ task, entry }) => [entries.host(entry), task]));
  // The newest task may still be waiting for the host.
  const answered = run.tasks().filter((task) => task.firstResult !== 0 && !task.isHandler);
  const recent = new Set<Task | undefined>(answered.slice(-2));
  return ({ task, entry }) => {
    const host = entries.host(entry);
    const own = last[host];
    const hasFailedAgain = lastFailures.get(host) === own;
    return !task.play.isFree && !hasFailedAgain && !recent.has(own) && !own?.isHandler;
  };
}

/**
 * Marks a failure as rescued if its host appears in a later play, which a failed host never does. A play whose name was
 * seen before proves nothing, since the playbook may have been started again.
 */
function markSeenInLaterPlays(run: Run, failures: Location[]): void {
  const { entries } = run;
  const open = groupBy(failures, ({ task }) => task.play);
  const waiting = new Map<number, Location[]>();
  const names = new Set<string | null>();
  for (const play of open.size > 0 ? run.plays : []) {
    if (waiting.size > 0 && (names.has(play.name) || names.has(null))) break;
    names.add(play.name);
    for (const host of waiting.size > 0 ? play.hostIds() : []) {
      for (const { task, entry } of waiting.get(host) ?? []) task.setFlag(entry, Flag.rescued);
      waiting.delete(host);
    }
    for (const [host, locations] of groupBy(open.get(play) ?? [], ({ entry }) => entries.host(entry))) {
      waiting.set(host, locations);
    }
  }
}
