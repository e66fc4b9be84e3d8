import type { Printed } from '../diagnosis/cause/printed.ts';
import { accountForErrors, explainFailure } from './failures.ts';
import { Flag, type Entry, type Timing } from '../store/entries.ts';
import { asArray, asNumber, asObject, asString, type JsonObject } from '../util/json-value.ts';
import { isFailure, type Status } from '../store/outcome.ts';
import type { Play } from '../store/play.ts';
import { COUNTERS, type RecapRow, type Run } from '../store/run.ts';
import type { RawLog } from '../store/source.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';
import { includesRole, includesTasks } from '../store/task-kinds.ts';
import { markTolerated } from './tolerated.ts';
import { delegateOf, itemsOf, labelOf, retriesOf, statusOfData } from './result-data.ts';
import { ResultWriter } from './result-writer.ts';
import { ValueSource, type Reload } from './value-source.ts';

export interface TaskFacts {
  name: string | null;
  isHandler?: boolean;
  action?: string | null;
  path?: string | null;
  line?: number | null;
}

export interface ResultFacts {
  host: string;
  status: Status;
  /** The result's data. Absent if the source has none, or has not fetched it yet. */
  data?: JsonObject;
  /** Reads `data` again, so that it need not stay in memory. */
  reload?: Reload;
  /** Why `data` is only a part of the result. */
  leftOut?: string;
  line?: number | null;
  /** An item's label, where its data may not have it. */
  label?: string | null;
  isIgnored?: boolean;
  delegate?: string | null;
  timing?: Timing;
  /** What Ansible printed above the result, if the format keeps that. */
  printed?: Printed;
}

const STATUS_FIELD = /^(?:changed|failed|skipped|ansible_loop_var|_ansible_.*)$/;

/** Writes a run that came as JSON or database rows, so that the store is the same as for that run's text. */
export class StructuredRun {
  readonly run: Run;
  readonly source: ValueSource;
  /** Whether retries are counted from a result's `attempts`. False for a format that has an event for each retry. */
  countsAttempts = true;
  private play: Play | undefined;
  private concludedRevision = -1;
  private readonly tasksById = new Map<string, Task>();
  private readonly resultsByTask = new Map<Task, Map<number, Entry>>();
  private readonly results: ResultWriter;

  constructor(store: Store, name: string, log: RawLog | null, line: number | null = null) {
    this.source = new ValueSource(name, log);
    this.run = store.addRun(this.source, line);
    this.results = new ResultWriter(this.run, this.resultsByTask);
  }

  startPlay(name: string | null, line: number | null = null): Play {
    this.tasksById.clear();
    this.resultsByTask.clear();
    return (this.play = this.run.addPlay(name, line));
  }

  startTask(id: string, facts: TaskFacts): Task {
    const task = (this.play ?? this.startPlay(null)).addTask(facts.name, facts.isHandler ?? false, facts.line ?? null);
    task.update({ action: facts.action ?? null, path: facts.path ?? null, seenAt: Date.now() });
    this.tasksById.set(id, task);
    return task;
  }

  /**
   * Finds or starts the task with this id. The free strategy starts a task once for each host, so the task is reused.
   * If `host` has already finished it, the task is running again and a new one is started.
   */
  taskFor(id: string, facts: TaskFacts, host?: string): Task {
    const isSamePlace = (other: Task) => other.path !== null && other.path === facts.path && other.name === facts.name;
    // Under the free strategy each host includes a file for itself, and its tasks get ids of their own.
    const task = this.tasksById.get(id) ?? (this.play?.isFree ? this.play.tasks.findLast(isSamePlace) : undefined);
    if (task) this.tasksById.set(id, task);
    const isDone = task && host !== undefined && this.results.hasFinished(task, this.run.hosts.idOf(host));
    return task && !isDone ? task : this.startTask(id, { ...facts, isHandler: task?.isHandler ?? facts.isHandler });
  }

  /** Withdraws the host's result, so that its next result in this task replaces it. */
  undoResult(id: string, host: string): void {
    const task = this.tasksById.get(id);
    const result = task && this.results.find(task, this.run.hosts.idOf(host));
    if (result) task.reopen(result);
  }

  /** Adds an item that comes before its loop's result. */
  addItem(task: Task, facts: ResultFacts): void {
    const { host, data = {}, status, label, line = null } = facts;
    const item = this.results.addItem(task, this.run.hosts.idOf(host), status, label ?? labelOf(data), line);
    this.describe(task, item, facts);
  }

  addResult(task: Task, facts: ResultFacts): Entry {
    const { entries } = this.run;
    const host = this.run.hosts.idOf(facts.host);
    // An include whose file is missing is reported twice: ok, then failed.
    const include = isFailure(facts.status) ? this.results.findUnfinished(task, host) : 0;
    if (include) task.setFlag(include, Flag.open);
    const result = this.results.addResult(task, host, facts.status, facts.line ?? null);
    task.setStatus(result, facts.status);
    if (facts.line) task.reachLine(facts.line);
    if (facts.isIgnored && isFailure(facts.status)) task.ignore(result);
    if (facts.timing) task.setTiming(result, facts.timing);
    if (facts.status === 'ok' && (includesTasks(task) || includesRole(task))) this.markInclude(task, result);
    this.describe(task, result, facts);
    if (facts.data) this.fill(task, result, facts.data, facts);
    if (isFailure(facts.status)) accountForErrors(task, entries.cause(result) ?? '');
    return result;
  }

  /** Adds what only a result's data tells: its cause, items, retries and warnings. */
  fill(task: Task, result: Entry, data: JsonObject, { reload = () => data, printed }: Partial<ResultFacts> = {}): void {
    const { entries } = this.run;
    const host = entries.host(result);
    const items = itemsOf(data);
    const isInclude = entries.has(result, Flag.include) && !entries.isFailure(result);
    const status = entries.status(result);
    if (entries.isFailure(result)) explainFailure({ task, entry: result }, data, printed);
    if (data.changed === true) task.setFlag(result, Flag.changed);
    const hasItemEvents = entries.isLoop(result);
    for (const [index, item] of items.entries()) {
      const itemStatus = statusOfData(item);
      if (hasItemEvents || (isInclude && itemStatus === 'ok')) continue;
      const reloadItem = async () => itemsOf(await reload())[index] ?? {};
      this.describe(task, task.addItem(result, itemStatus, labelOf(item), null), { data: item, reload: reloadItem });
    }
    task.setStatus(result, status);
    // Add a result for each item that was included, as the text and the recap have.
    const included = isInclude ? items.filter((item) => statusOfData(item) === 'ok').length : 0;
    for (let count = 1; count < included; count++)
      this.markInclude(task, this.results.addInclude(task, host, entries.line(result)));

    const withAttempts = items.length > 0 ? items : [{ failed: entries.isFailure(result), ...data }];
    for (const each of withAttempts) {
      task.noteAttempts(asNumber(each.attempts) ?? 0);
      if (this.countsAttempts) task.addRetries(host, retriesOf(each));
    }
    this.addWarnings(task, data);
  }

  /** Sets the recap. `stats` has the counters of each host, under Ansible's own names. */
  setRecap(stats: JsonObject): void {
    const rowOf = (counts: JsonObject): RecapRow =>
      Object.fromEntries(
        COUNTERS.flatMap((counter) => {
          const count = asNumber(counts[counter] ?? (counter === 'failed' ? counts.failures : undefined));
          return count === null ? [] : [[counter, count]];
        }),
      );
    this.run.setRecap(new Map(Object.entries(stats).map(([host, counts]) => [host, rowOf(asObject(counts))])));
    this.conclude();
  }

  /** Marks what was ignored or rescued, as far as the run so far tells. */
  conclude(): void {
    if (this.run.revision !== this.concludedRevision) markTolerated(this.run);
    this.concludedRevision = this.run.revision;
  }

  /** Adds an include for a host that only the printed text names. */
  addInclude(task: Task, host: string, line: number | null): void {
    this.markInclude(task, this.results.addInclude(task, this.run.hosts.idOf(host), line));
    if (line) task.reachLine(line);
  }

  abortPlay(): void {
    (this.play ?? this.startPlay(null)).update({ wasAborted: true });
  }

  private markInclude(task: Task, result: Entry): void {
    // Structured formats give `include_role` a result for each host. Up to Ansible 2.16, the text log and the recap
    // have none.
    task.setFlag(result, includesRole(task) ? Flag.include | Flag.maybeUncounted : Flag.include);
  }

  private describe(task: Task, entry: Entry, { data, reload, leftOut, delegate, printed }: Partial<ResultFacts>): void {
    const { entries } = this.run;
    const target = delegate ?? (data && delegateOf(data)) ?? null;
    if (target !== null && target !== this.run.hostName(entry)) task.setDelegate(entry, target);
    const body = reload ?? (data && (() => data));
    // If a recording left fields out and the rest only repeat the status, the result counts as having no fields.
    const hasFields = !leftOut || Object.keys(data ?? {}).some((key) => !STATUS_FIELD.test(key));
    if (body) task.setBody(entry, this.source.keep(hasFields ? body : undefined, leftOut));
    // Only items are explained here. `fill` finds a result's own cause.
    if (data && entries.resultOf(entry) !== entry && entries.isFailure(entry))
      explainFailure({ task, entry }, data, printed);
  }

  private addWarnings(task: Task, data: JsonObject): void {
    for (const kind of ['warning', 'deprecation'] as const) {
      for (const each of asArray(data[`${kind}s`])) {
        const text = asString(each) ?? asString(asObject(each).msg);
        if (text) this.run.addWarning({ kind, text, line: null, task });
      }
    }
  }
}
