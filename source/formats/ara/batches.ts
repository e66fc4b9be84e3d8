import { groupBy } from '../../util/group-by.ts';
import type { Json, JsonObject } from '../../util/json-value.ts';
import { secondsBetween } from '../../ingest/result-data.ts';

/** One task as it ran in one serial batch. */
export interface Execution {
  task: JsonObject;
  results: JsonObject[];
  duration: number | null;
}

/**
 * ARA has a play for each serial batch, but records a task once, under the first batch that ran it. The time of each
 * result tells which batch it was in. Returns each play's executions, in order.
 */
export function executionsByPlay(
  plays: JsonObject[],
  tasks: JsonObject[],
  results: JsonObject[],
): Map<JsonObject | undefined, Execution[]> {
  const resultsByTask = groupBy(results, (result) => result.task);
  const executions = tasks.flatMap((task) => {
    const batches = batchesFrom(plays, task);
    const [first] = batches;
    const own = resultsByTask.get(task.id) ?? [];
    const byBatch = groupBy(
      own,
      ({ started }) => batches.findLast((play) => isInOrder(play.started, started)) ?? first,
    );
    // A task's recorded end is that of its last batch, so with several batches the times come from the results.
    if (batches.length < 2 || own.length === 0) {
      const duration = batches.length < 2 ? secondsBetween(task.started, task.ended) : null;
      return [{ play: first, started: task.started, task, results: own, duration }];
    }
    return [...byBatch].map(([play, rows]) => ({ play, task, results: rows, ...spanOf(rows) }));
  });
  const startOf = ({ started }: (typeof executions)[number]) => secondsBetween(plays[0]?.started, started) ?? 0;
  return groupBy(
    executions.sort((a, b) => startOf(a) - startOf(b)),
    ({ play }) => play,
  );
}

const isInOrder = (earlier: Json | undefined, later: Json | undefined) => secondsBetween(earlier, later) !== null;

/** The batches that a task may have run in: its own play, and the plays of the same name that directly follow. */
function batchesFrom(plays: JsonObject[], task: JsonObject): JsonObject[] {
  const start = plays.findIndex(({ id }) => id === task.play);
  const end = plays.findIndex(({ name }, index) => index > start && name !== plays[start]?.name);
  return start < 0 ? [] : plays.slice(start, end < 0 ? undefined : end);
}

/** The start and duration of a task in one batch. Results are recorded as they end, so the last one ends the task. */
function spanOf(results: [JsonObject, ...JsonObject[]]) {
  const { started } = results.reduce((first, result) => (isInOrder(first.started, result.started) ? first : result));
  return { started, duration: secondsBetween(started, results.at(-1)?.ended) };
}
