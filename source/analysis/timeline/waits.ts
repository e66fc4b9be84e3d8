import { joinedPlays, type JoinedPlay } from '../../store/joined.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { memoLast } from '../../util/memo.ts';
import type { Incremental } from '../../util/incremental.ts';
import { delaysAfter, expectedEnd, usualLength } from './delays.ts';
import { RESULTS_PER_SLICE, type Bar, type BarsByTask, type TaskWait } from './model.ts';

/**
 * Finds the host that each task waited for, and each host's total delay. Also sets `late` on the bars that were late.
 */
export function* findWaits(
  run: Run,
  barsByTask: BarsByTask,
  findExpectedEnd: typeof expectedEnd,
): Incremental<{ delays: Map<number, number>; waits: Map<Task, TaskWait> }> {
  const delays = new Map<number, number>();
  const waits = new Map<Task, TaskWait>();
  const hostOf = ({ entry }: { entry: number }) => run.entries.host(entry);
  const charge = (host: number, share: number) => delays.set(host, (delays.get(host) ?? 0) + share);
  const workIn = (task: Task) => barsByTask.get(task)?.filter(({ severity }) => severity !== SEVERITY.skipped) ?? [];

  const lastBarsIn = memoLast((batch: Play) => {
    const bars = batch.tasks.flatMap((task) => barsByTask.get(task) ?? []);
    return [...new Map(bars.map((bar) => [hostOf(bar), bar])).values()];
  });
  const othersWaitFor = (bar: Bar) =>
    lastBarsIn(bar.task.play).some(
      (last) => hostOf(last) !== hostOf(bar) && (last.task === bar.task || last.end >= bar.end),
    );

  const tasks = joinedPlays(run).flatMap((play) => (isFree(play) ? [] : play.tasks));
  let count = 0;
  for (const [index, { parts }] of tasks.entries()) {
    // A host that is alone in its batch is still compared with the hosts of the other batches.
    const work = parts.map((task) => ({ task, bars: workIn(task) }));
    const all = work.flatMap(({ bars }) => bars);
    const [first] = all;
    if (!first || (all.length === 1 && !othersWaitFor(first))) continue;
    // If only one host runs a task, the others wait for the whole of it.
    const usual = all.length > 1 ? usualLength(all) : null;
    for (const { task, bars } of work) {
      const found = delaysAfter(findExpectedEnd(bars, usual ?? 0), bars);
      for (const { work: bar, late, share } of found) {
        bar.late = late;
        charge(hostOf(bar), share);
      }
      waits.set(task, { usual, last: found.at(-1)?.work ?? null });
    }
    count += all.length;
    if (count >= RESULTS_PER_SLICE) yield index / tasks.length;
    count %= RESULTS_PER_SLICE;
  }

  // Under the free strategy, hosts wait for each other only at the end of the play.
  for (const { batches } of joinedPlays(run).filter(isFree)) {
    const stays = batches.map((batch) =>
      Array.from(groupBy(batch.tasks.flatMap(workIn), hostOf), ([host, bars]) => ({
        host,
        start: bars.reduce((least, { start }) => Math.min(least, start), Infinity),
        end: bars.reduce((most, { end }) => Math.max(most, end), 0),
      })),
    );
    const usual = usualLength(stays.flat());
    for (const { work, share } of stays.flatMap((each) => delaysAfter(expectedEnd(each, usual), each)))
      charge(work.host, share);
    yield 1;
  }
  return { delays, waits };
}

const isFree = ({ batches }: JoinedPlay) => batches.some((batch) => batch.isFree);
