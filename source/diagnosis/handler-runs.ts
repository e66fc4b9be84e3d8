import type { Entry } from '../store/entries.ts';
import { isFailure } from '../store/outcome.ts';
import type { Play } from '../store/play.ts';
import type { RunRecord } from '../store/record.ts';
import { perRevision } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { includesTasks } from '../store/task-kinds.ts';
import { lastTaskOf } from './aftermath.ts';
import { endingOf } from './ending/ending.ts';

/** One execution of a handler on one host of a recorded run, together with any tasks that the handler includes. */
export interface HandlerRun {
  readonly task: Task;
  readonly host: string;
  /** `unfinished` means that the host was stopped partway through the tasks that the handler includes. */
  outcome: 'passed' | 'failed' | 'ignored' | 'skipped' | 'unfinished';
  /** The last task that ran as part of the handler. */
  last: Task;
}

/** Every execution of a handler in a recorded run, in order for each host. Executions in check mode are left out. */
export const handlerRunsOf = perRevision((run): HandlerRun[] => {
  const { record } = run;
  if (!record) return [];
  const all = run.plays.flatMap((batch) => inBatch(batch, record));
  const includes = all.filter(({ task, outcome }) => outcome === 'passed' && includesTasks(task));
  const stopped = new Set(includes.length > 0 ? endingOf(run).retryHosts() : []);
  for (const each of includes)
    if (stopped.has(each.host) && lastTaskOf(run, each.host) === each.last) each.outcome = 'unfinished';
  return all;
});

function inBatch(batch: Play, record: RunRecord): HandlerRun[] {
  const { run } = batch;
  const { hosts = [], triggers, waiting } = record.batches.get(batch) ?? {};
  const handlers = batch.tasks.filter(({ isHandler }) => isHandler);
  const results = handlers.flatMap((task) => task.results().map((entry) => ({ task, entry })));
  const runs: HandlerRun[] = [];
  const latest = new Map<string, HandlerRun>();
  const hasFailedForGood = new Set<HandlerRun>();
  for (const { task, entry } of results.sort((a, b) => a.entry - b.entry)) {
    if (record.dryResults.has(entry)) continue;
    const [host, outcome] = [run.hostName(entry), outcomeOf(task, entry)];
    const { parents = [], runsOnce = false } = record.tasks.get(task) ?? {};
    const owner = latest.get(host);
    if (owner && parents.some(({ path }) => path === owner.task.path)) {
      // An included task's failure fails the handler, unless a rescue section in the same file recovers from it.
      if (isFailure(run.entries.outcome(entry))) hasFailedForGood.add(owner);
      owner.outcome = outcome === 'failed' || hasFailedForGood.has(owner) ? 'failed' : 'passed';
      owner.last = task;
      continue;
    }
    const own: HandlerRun = { task, host, outcome, last: task };
    latest.set(host, own);
    runs.push(own);
    if (runsOnce && outcome === 'passed' && !batch.isFree)
      for (const other of hosts) if (other !== host) runs.push({ ...own, host: other });
  }
  // A meta task has no results, so the sign that it ran is that it is no longer pending for its hosts.
  for (const task of handlers.filter(({ action }) => action?.split('.').at(-1) === 'meta'))
    for (const [host, notified] of triggers ?? [])
      if (task.name !== null && notified.has(task.name) && !waiting?.get(host)?.has(task.name))
        runs.push({ task, host, outcome: 'passed', last: task });
  return runs;
}

function outcomeOf({ run }: Task, entry: Entry): HandlerRun['outcome'] {
  const outcome = run.entries.outcome(entry);
  if (outcome === 'ok' || outcome === 'changed') return 'passed';
  if (outcome === 'skipped') return outcome;
  return outcome === 'ignored' && run.entries.status(entry) !== 'unreachable' ? outcome : 'failed';
}
