import { parsePrinted } from '../../ingest/printed.ts';
import { type ResultFacts, type StructuredRun, type TaskFacts } from '../../ingest/structured-run.ts';
import { Flag } from '../../store/entries.ts';
import { isFailure, type Status } from '../../store/outcome.ts';
import { groupsFrom } from '../../store/plan.ts';
import {
  RESUME_PROBLEMS,
  type Invocation,
  type RecordedBatch,
  type RecordedPlay,
  type RecordedTask,
  type RunRecord,
} from '../../store/record.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { includesRole, includesTasks } from '../../store/task-kinds.ts';
import {
  asStrings,
  asArray,
  asNumber,
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from '../../util/json-value.ts';
import { UNCHECKED, whyLeftOut } from './left-out.ts';
import { Notifications } from './notifications.ts';
import { secondsFrom, stringsOrNull, timeIn, type Manifest } from './manifest.ts';

const STATUSES: readonly Json[] = ['ok', 'changed', 'skipped', 'failed', 'unreachable'] satisfies Status[];
const FREE_STRATEGY = /(?:free|host_pinned)$/;

/** Builds a run from the recorded events of one playbook. */
export class PlaybookEvents {
  readonly run: Run;
  readonly record: RunRecord;
  /** The task that started last. */
  task: Task | null = null;
  private batch: RecordedBatch | undefined;
  private notifications: Notifications | undefined;
  /** How many of the plays have started. */
  private startedPlays = 0;
  private readonly taskEvents = new Map<string, JsonObject>();
  /** When each host started its current task, by host id. */
  private readonly startTimes = new Map<number, number>();

  constructor(
    private readonly writer: StructuredRun,
    private readonly manifest: Manifest,
    invocation: Invocation,
    private readonly startTime: number,
    /** The line that the console output has reached, if that is known. */
    private readonly line: () => number | null,
  ) {
    this.run = writer.run;
    this.record = {
      invocation,
      plays: [],
      batches: new Map(),
      tasks: new Map(),
      running: new Map(),
      failed: [],
      firstHosts: null,
      includedFiles: new Map(),
      dryResults: new Set(),
      resumed: null,
      debts: null,
      marksRescues: true,
      hasRedo: false,
      isWhole: false,
    };
    writer.countsAttempts = false;
    this.run.update({ record: this.record, started: timeIn(manifest, startTime) });
  }

  /** Applies one event. `reload` reads the event again, so that its result need not stay in memory. */
  apply(event: JsonObject, time: number, reload: () => JsonObject): void {
    const { run, record } = this;
    switch (event.event) {
      case 'plan':
        this.plan(event);
        break;
      case 'batch':
        this.startBatch(event, time);
        break;
      case 'batch_end':
        this.endBatch(event);
        break;
      case 'no_hosts':
        run.plays.at(-1)?.update({ hasNoHosts: true });
        break;
      case 'abort':
        this.writer.abortPlay();
        break;
      case 'task':
        this.startTask(event, time);
        break;
      case 'start':
        if (event.redo === true) this.redo(event);
        this.startHost(this.hostOf(event), this.taskOf(event, time), time);
        break;
      case 'retry':
        this.taskOf(event, time).addRetries(this.hostOf(event));
        break;
      case 'item':
      case 'result':
        this.addResult(event, time, reload);
        break;
      case 'resume':
        record.resumed ??= new Map();
        break;
      case 'resumed':
        this.resumed(event);
        break;
      case 'recap':
        Object.assign(record, { failed: stringsOrNull(event.retry), isWhole: true });
        this.writer.setRecap(asObject(event.hosts));
        break;
      // A later release may add kinds of event within the same version of the format.
      default:
    }
    run.update({ duration: secondsFrom(this.startTime, time) });
  }

  /** Applies a `plan` event. The hosts of plays that have not started are only a forecast, which each one replaces. */
  private plan(event: JsonObject): void {
    this.record.plays.length = this.startedPlays;
    for (const { name, hosts } of asObjects(event.plays)) this.addPlay(asString(name) ?? '', stringsOrNull(hosts));
    if (!isObject(event.groups)) return;
    const members = Object.entries(event.groups).map(([group, hosts]) => [group, asStrings(hosts)] as const);
    const inventory = groupsFrom(new Map(members));
    if (this.startedPlays === 0) this.record.firstHosts = inventory.hosts;
    this.run.update({ inventory });
  }

  addPlay(name: string, hosts: string[] | null): void {
    this.record.plays.push(recordedPlay(name, hosts));
  }

  private startBatch(event: JsonObject, time: number): void {
    const { plays, batches } = this.record;
    const name = asString(event.name) ?? '';
    const play = this.writer.startPlay(name, this.line());
    play.update({ isFree: FREE_STRATEGY.test(asString(event.strategy) ?? ''), started: timeIn(this.manifest, time) });
    const isLaterBatch = event.play ? event.play === this.startedPlays : name === plays[this.startedPlays - 1]?.name;
    // The `plan` event has a play's name as it is written, and the `batch` event has it with templates filled in.
    const writtenName = (isLaterBatch ? this.batch?.writtenName : plays[this.startedPlays]?.name) ?? name;
    if (!isLaterBatch) plays.splice(this.startedPlays++, 1, recordedPlay(name, stringsOrNull(event.play_hosts)));
    plays[this.startedPlays - 1]?.batches.push(play);
    this.batch = {
      writtenName,
      hosts: asStrings(event.hosts),
      hasMaxFailPercentage: asNumber(event.max_fail_percentage) !== null,
      unfinished: null,
      waiting: new Map(),
      triggers: new Map(),
      isWaitingFinal: false,
    };
    batches.set(play, this.batch);
    this.notifications = new Notifications(this.batch);
    this.taskEvents.clear();
    this.record.running.clear();
    this.task = null;
  }

  private endBatch(event: JsonObject): void {
    const { batch } = this;
    this.record.failed = stringsOrNull(event.failed);
    if (!batch) return;
    batch.unfinished = stringsOrNull(event.unfinished);
    if (isObject(event.waiting)) this.notifications?.end(event.waiting);
  }

  private resumed(event: JsonObject): void {
    const [host, handler] = [asString(event.host) ?? '', asString(event.handler) ?? ''];
    const problem = event.problem ? (RESUME_PROBLEMS.find((each) => each === event.problem) ?? 'no-handler') : null;
    const resumed = (this.record.resumed ??= new Map());
    resumed.set(host, new Map(resumed.get(host)).set(handler, problem));
    if (problem === null) this.notifications?.add(host, handler);
  }

  private startTask(event: JsonObject, time: number): void {
    this.taskEvents.set(idOf(event), event);
    const facts = this.factsOf(event);
    // Under the free strategy a task starts once for each host.
    const isFree = this.run.plays.at(-1)?.isFree;
    this.task = this.described(
      isFree ? this.writer.taskFor(idOf(event), facts) : this.writer.startTask(idOf(event), facts),
      event,
      time,
    );
  }

  private redo(event: JsonObject): void {
    const host = asString(event.host) ?? '';
    this.writer.undoResult(idOf(event), host);
    this.record.hasRedo = true;
    const name = asString(this.taskEvents.get(idOf(event))?.name);
    this.run.addCaveat(`"${name}" was redone on ${host} in Ansible's debugger. The raw log has the earlier attempt.`);
  }

  private startHost(host: number, task: Task, time: number): void {
    this.record.running.set(host, task);
    this.startTimes.set(host, time);
    // The task's running hosts have changed, and an empty update marks the run as changed.
    task.update({});
  }

  private taskOf(event: JsonObject, time: number): Task {
    const own = this.taskEvents.get(idOf(event)) ?? {};
    return this.described(this.writer.taskFor(idOf(event), this.factsOf(own), asString(event.host) ?? ''), own, time);
  }

  private factsOf({ name, handler, action, path }: JsonObject): TaskFacts {
    return {
      name: asString(name),
      isHandler: handler === true,
      action: asString(action),
      path: asString(path),
      line: this.line(),
    };
  }

  private described(task: Task, event: JsonObject, time: number): Task {
    if (this.record.tasks.has(task)) return task;
    this.record.tasks.set(task, recordedTask(event));
    task.update({ seenAt: time * 1000, tags: asStrings(event.tags) });
    return task;
  }

  private hostOf({ host }: JsonObject): number {
    return this.run.hosts.idOf(asString(host) ?? '');
  }

  private addResult(event: JsonObject, time: number, reload: () => JsonObject): void {
    const { writer, record } = this;
    const task = this.taskOf(event, time);
    const facts = resultFacts(event, reload);
    if (!facts.data || facts.leftOut === UNCHECKED) this.run.addCaveat(UNCHECKED);
    if (event.event === 'item') {
      // An include's items are counted from its result.
      if (facts.status !== 'ok' || !(includesTasks(task) || includesRole(task))) writer.addItem(task, facts);
      return;
    }
    const host = this.hostOf(event);
    const start = (record.running.delete(host) && this.startTimes.get(host)) || time;
    const [started, duration] = [timeIn(this.manifest, start), secondsFrom(start, time)];
    const entry = writer.addResult(task, { ...facts, timing: started === null ? undefined : { started, duration } });
    task.update({
      duration: task.play.isFree ? Math.max(task.duration ?? 0, duration) : secondsFrom(task.seenAt / 1000, time),
    });
    if (isFailure(facts.status) && event.rescued === undefined) record.marksRescues = false;
    if (event.rescued === true) task.setFlag(entry, Flag.rescued);
    const file = facts.status === 'ok' && includesTasks(task) ? asString(facts.data?.include) : null;
    if (file !== null) record.includedFiles.set(entry, file);
    if (event.check === true) record.dryResults.add(entry);
    const runsForAllHosts = task.isHandler && !task.play.isFree && record.tasks.get(task)?.runsOnce === true;
    this.notifications?.see({ task, entry }, stringsOrNull(event.waiting), runsForAllHosts);
  }
}

const idOf = ({ task }: JsonObject) => String(asNumber(task));

function resultFacts(event: JsonObject, reload: () => JsonObject): ResultFacts {
  const data = isObject(event.result) ? event.result : undefined;
  const error = asString(event.error);
  return {
    host: asString(event.host) ?? '',
    // An unknown status counts as a failure, so that it cannot make a run look ok.
    status: STATUSES.includes(event.status ?? null) ? (event.status as Status) : 'failed',
    data,
    reload: data && (() => asObject(reload().result)),
    leftOut: whyLeftOut(event.left_out),
    isIgnored: event.ignored === true,
    delegate: asString(event.delegate),
    printed: error === null ? undefined : parsePrinted([`[ERROR]: ${error}`]),
  };
}

function recordedPlay(name: string, hosts: string[] | null): RecordedPlay {
  return { name, batches: [], hosts: hosts ?? [], mayHaveOtherHosts: hosts === null };
}

function recordedTask(event: JsonObject): RecordedTask {
  const [number, count] = asArray(event.position).map(asNumber);
  return {
    conditions: asStrings(event.when),
    parents: asObjects(event.parents).map(({ kind, name, path }) => ({
      kind: asString(kind) ?? '',
      name: asString(name) || null,
      path: asString(path) || null,
    })),
    stopsOthers: (['run_once', 'any_errors_fatal'] as const).find((keyword) => event[keyword] === true) ?? null,
    runsOnce: event.run_once === true || /(?:^|\.)(?:pause|add_host)$/.test(asString(event.action) ?? ''),
    clearsErrors: event.clears_errors === true,
    position: number && count ? [number, count] : null,
  };
}
