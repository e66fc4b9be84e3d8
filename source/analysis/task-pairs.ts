import { diffArrays } from 'diff';
import { joinedPlays, JoinedTask } from '../store/joined.ts';
import type { Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';

const MOST_EDITS = 2000;

/**
 * A run's tasks that have results. Batches are joined, since a host's batch depends on which other hosts are in the
 * run.
 */
function tasksWithResults(run: Run): JoinedTask[] {
  const tasks = joinedPlays(run).flatMap((play) => play.tasks);
  return tasks.flatMap(({ parts }) => JoinedTask.of(parts.filter(({ firstResult }) => firstResult)) ?? []);
}

const fullNameOf = ({ first }: JoinedTask) => `${first.play.name}\n${first.name}`;
const ownNameOf = ({ name }: JoinedTask) => name;

export type TaskPair = [before: JoinedTask | null, after: JoinedTask | null];

/** Pairs tasks by the longest common sequence of names; those that moved are then paired by name alone. */
export function pairTasks(before: Run, after: Run): TaskPair[] {
  const olds = tasksWithResults(before);
  const news = tasksWithResults(after);
  const partners = pairInSequence(olds, news);
  const spare = new Set(olds);
  for (const old of partners.values()) spare.delete(old);
  for (const nameOf of [fullNameOf, ownNameOf]) {
    const byName = groupBy(spare, nameOf);
    for (const task of news) {
      const old = partners.has(task) ? undefined : byName.get(nameOf(task))?.shift();
      if (old && spare.delete(old)) partners.set(task, old);
    }
  }
  return [
    ...news.map((task): [JoinedTask | null, JoinedTask] => [partners.get(task) ?? null, task]),
    ...[...spare].map((task): [JoinedTask, null] => [task, null]),
  ];
}

/** Maps each task of the later run to its partner in the earlier run. */
function pairInSequence(olds: JoinedTask[], news: JoinedTask[]): Map<JoinedTask, JoinedTask> {
  const partners = new Map<JoinedTask, JoinedTask>();
  const stretches = diffArrays(olds.map(fullNameOf), news.map(fullNameOf), { maxEditLength: MOST_EDITS }) ?? [];
  let oldAt = 0;
  let newAt = 0;
  for (const { added, removed, count } of stretches) {
    for (let offset = 0; offset < count && !added && !removed; offset++) {
      const [old, later] = [olds[oldAt + offset], news[newAt + offset]];
      if (old && later) partners.set(later, old);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return partners;
}
