import { SEVERITY } from '../store/outcome.ts';
import type { Play } from '../store/play.ts';
import type { Task } from '../store/task.ts';

/** Caches which hosts were still going after a play's first `tasks` tasks, so that each task is scanned only once. */
const progress = new WeakMap<Play, { tasks: number; last: Task | undefined; isGoing: Map<number, boolean> }>();

/**
 * The ids of the hosts that a task is still waiting for. In a log, these are the hosts that appeared earlier in the
 * play, have not failed and have no result in this task. A recording lists them exactly.
 */
export function unansweredHosts(task: Task): number[] {
  const { play, run } = task;
  if (run.record) return [...run.record.running].flatMap(([host, own]) => (own === task ? host : []));
  let known = progress.get(play);
  if (!known || play.tasks[known.tasks - 1] !== known.last) known = { tasks: 0, last: undefined, isGoing: new Map() };
  progress.set(play, known);
  for (const earlier of play.tasks.slice(known.tasks, play.tasks.lastIndexOf(task))) {
    for (const result of earlier.results())
      known.isGoing.set(run.entries.host(result), run.entries.severity(result) < SEVERITY.unreachable);
    known.tasks++;
    known.last = earlier;
  }
  const answered = new Set(task.results().map((result) => run.entries.host(result)));
  const going = [...known.isGoing].flatMap(([host, isGoing]) => (isGoing ? [host] : []));
  return [...new Set([...going, ...task.retryingHosts()])].filter((host) => !answered.has(host));
}
