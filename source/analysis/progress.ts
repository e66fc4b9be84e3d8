import { perRevision, type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { median } from '../util/median.ts';

// How far a recorded run has come. Only what is certain is counted.

/** Where a task is in its run, such as "play 2/3", "batch 2", "task 4/17". A play with an include has no task count. */
export function describePosition(task: Task): string[] {
  const { record } = task.run;
  if (!record) return [];
  const index = record.plays.findIndex(({ batches }) => batches.includes(task.play));
  const play = record.plays[index];
  const isSerial =
    play && (play.batches.length > 1 || play.hosts.length > (record.batches.get(task.play)?.hosts.length ?? 0));
  const position = task.play.isFree ? null : record.tasks.get(task)?.position;
  return [
    record.plays.length > 1 && `play ${index + 1}/${record.plays.length}`,
    isSerial && `batch ${play.batches.indexOf(task.play) + 1}`,
    position && `task ${position.join('/')}`,
  ].filter((part) => typeof part === 'string');
}

/**
 * How many seconds a live run has been going. `sawStart` says that playbill has watched it from its start. If not, only
 * the times in the log can tell, and the result is null if the log has none.
 */
export function elapsed(run: Run, now: number, sawStart: boolean): number | null {
  const tasks = run.tasks();
  const [first, last] = [tasks[0], tasks.at(-1)];
  if (!first || !last || (run.duration === null && !sawStart)) return null;
  const beforeLast = Math.max((last.seenAt - first.seenAt) / 1000, (run.duration ?? 0) - (last.duration ?? 0));
  return beforeLast + Math.max(0, now - last.seenAt) / 1000;
}

/** Keys that identify each task across runs: its batch, its file and line, and how many times that line has run. */
const keysOf = perRevision((run): Map<Task, string> => {
  const keys = new Map<Task, string>();
  const counts = new Map<string, number>();
  for (const [index, play] of run.plays.entries())
    for (const task of play.tasks) {
      const place = `${index} ${play.name} ${task.path}`;
      counts.set(place, (counts.get(place) ?? 0) + 1);
      keys.set(task, `${place} ${counts.get(place)}`);
    }
  return keys;
});

const tasksByKey = perRevision((run) => new Map(Array.from(keysOf(run), ([task, key]) => [key, task])));

const endOf = perRevision((run) =>
  run.tasks().reduce((end, task) => Math.max(end, task.seenAt / 1000 + (task.duration ?? 0)), 0),
);

/**
 * Estimates the seconds left, from how long earlier runs took after the same task. Null if none of them ran that task.
 */
export function timeLeft(task: Task, earlier: readonly Run[], now: number): number | null {
  const key = keysOf(task.run).get(task) ?? '';
  const times = earlier.flatMap((run) => {
    const same = run.record && run.recap && run.playbook === task.run.playbook ? tasksByKey(run).get(key) : undefined;
    if (!same) return [];
    return endOf(run) - same.seenAt / 1000 - Math.min(same.duration ?? 0, (now - task.seenAt) / 1000);
  });
  return times.length > 0 ? median(times) : null;
}
