import { diffArrays } from 'diff';
import { groupBatches } from '../store/batches.ts';
import type { Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';

/** One task of the playbook, as each serial batch ran it. */
export type Executions = readonly [Task, ...Task[]];

const MOST_EDITS = 2000;

/** A run's tasks that have results. Which batch a host is in depends on who else runs, so batches are put together. */
function executionsOf(run: Run): Executions[] {
  return groupBatches(run.plays).flatMap((batches) => {
    const numbered = batches.flatMap((batch) => {
      const seen = new Map<string | null, number>();
      return batch.tasks.map((task) => {
        const turn = seen.get(task.name) ?? 0;
        seen.set(task.name, turn + 1);
        return { task, key: `${turn} ${task.name}` };
      });
    });
    const withResults = numbered.filter(({ task }) => task.firstResult);
    return [...groupBy(withResults, ({ key }) => key).values()].map(([first, ...rest]): Executions => [
      first.task,
      ...rest.map(({ task }) => task),
    ]);
  });
}

const fullNameOf = ([task]: Executions) => `${task.play.name}\n${task.name}`;
const ownNameOf = ([task]: Executions) => task.name;

/** Pairs tasks by the longest common sequence of names; those that moved are then paired by name alone. */
export function pairTasks(before: Run, after: Run): [Executions | null, Executions | null][] {
  const olds = executionsOf(before);
  const news = executionsOf(after);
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
    ...news.map((task): [Executions | null, Executions] => [partners.get(task) ?? null, task]),
    ...[...spare].map((task): [Executions, null] => [task, null]),
  ];
}

/** From each later task to its earlier partner. */
function pairInSequence(olds: Executions[], news: Executions[]): Map<Executions, Executions> {
  const partners = new Map<Executions, Executions>();
  const stretches = diffArrays(olds.map(fullNameOf), news.map(fullNameOf), { maxEditLength: MOST_EDITS }) ?? [];
  let oldAt = 0;
  let newAt = 0;
  for (const { added, removed, count } of stretches) {
    for (let step = 0; step < count && !added && !removed; step++) {
      const [old, later] = [olds[oldAt + step], news[newAt + step]];
      if (old && later) partners.set(later, old);
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return partners;
}
