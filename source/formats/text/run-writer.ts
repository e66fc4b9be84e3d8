import { ResultWriter } from '../../ingest/result-writer.ts';
import { Flag } from '../../store/entries.ts';
import { isFailure, type Status } from '../../store/outcome.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import { splitRole, type Location, type Task } from '../../store/task.ts';
import { Clock } from './clock.ts';
import { FreeStrategy } from './free-strategy.ts';
import type { HeldOutput } from './held-output.ts';
import type { LinePosition } from './line.ts';

/** A free play on many hosts has a banner for most results. That is too many to keep until the play ends. */
const BANNERS_BETWEEN_MERGES = 5000;

/** The names that a RETRYING line may use for a task, which can leave out the role. */
function namesInRetries(name: string): string[] {
  return [name, ...Array.from(name.matchAll(/(?<= : )/g), ({ index }) => name.slice(index))];
}

const isNameOf = (task: Task, name: string) => task.name !== null && namesInRetries(task.name).includes(name);

/** Whether `name` could be this task's. A templated name varies by host, as in "Wait for web1" and "Wait for web2". */
function mayBeNameOf({ name: own }: Task, name: string): boolean {
  if (own === null || name.includes('{{')) return true;
  const [words, ownWords] = [splitRole(name).rest.split(' '), splitRole(own).rest.split(' ')];
  return words[0] === ownWords[0] || words.at(-1) === ownWords.at(-1);
}

/**
 * The number of attempts, worked out from "N retries left" so that it works where the lines name no host. Another
 * attempt follows each RETRYING line except the last.
 */
const attemptsAt = (left: number, mostLeft: number) => mostLeft - left + (left > 1 ? 2 : 1);

/** Decides which play, task and result each of one run's messages belongs to. */
export class RunWriter {
  readonly clock: Clock;
  task: Task | null = null;
  /** The latest failure of each host, by host name. */
  readonly latestFailures = new Map<string, Location>();
  private play: Play | null = null;
  private strategy: FreeStrategy | null = null;
  private banners = 0;
  private readonly results: ResultWriter;
  /** The play's failures that a later "...ignoring" may still refer to. */
  private unmarked: Location[] = [];
  /** RETRYING lines whose task has no banner yet, by the name that they give it. */
  private readonly earlyRetries = new Map<string, { host: number | null; left: number }[]>();
  /** The current task's name in its RETRYING lines, and the highest count of retries left among them. */
  private retried: { name: string; mostLeft: number } | null = null;
  /**
   * A task that so far only RETRYING lines name. It is last in the play, and is removed at the next banner or result.
   */
  private provisionalTask: Task | null = null;
  private hasRealResults = false;

  constructor(
    readonly run: Run,
    private readonly now: () => number,
    readonly held: HeldOutput,
  ) {
    this.clock = new Clock(run);
    this.results = new ResultWriter(run);
  }

  startPlay(name: string | null, line: LinePosition): Play {
    this.dropProvisionalTask();
    this.endPlay();
    this.play = this.run.addPlay(name, line.number);
    this.strategy = new FreeStrategy(this.play);
    this.clock.banner(null, line.prefix);
    this.clock.date(line.prefix);
    return this.play;
  }

  endPlay(): void {
    this.endTask();
    this.strategy?.merge();
    this.play = this.strategy = this.provisionalTask = null;
    this.unmarked = [];
    this.earlyRetries.clear();
  }

  startRecap(line: LinePosition): void {
    this.dropProvisionalTask();
    this.clock.banner(null, line.prefix);
  }

  /** Records a NO MORE HOSTS LEFT banner. */
  abortPlay(line: LinePosition): void {
    (this.play ?? this.startPlay(null, line)).update({ wasAborted: true });
  }

  startTask(name: string | null, isHandler: boolean, line: LinePosition): Task {
    const play = this.play ?? this.startPlay(null, line);
    this.dropProvisionalTask();
    this.endTask();
    if (++this.banners % BANNERS_BETWEEN_MERGES === 0) this.strategy?.mergeSoFar();
    const task = (this.task = play.addTask(name, isHandler, line.number));
    task.update({ seenAt: this.now() });
    this.clock.banner(task, line.prefix);
    if (this.earlyRetries.size > 0) this.claimEarlyRetries(task);
    return task;
  }

  /** Makes an earlier task the current one, for a result that is printed after the recap. */
  returnTo(task: Task): void {
    this.task = task;
  }

  /** Adds a result, an item (if `label` is not null) or the closing line of a loop. */
  addResult(hostName: string, status: Status, label: string | null, line: LinePosition): Location {
    return this.addResultOf(this.run.hosts.idOf(hostName), status, label, line);
  }

  /** Adds a result, an item or a closing line, as `addResult` does, for a host whose id is already known. */
  addResultOf(host: number, status: Status, label: string | null, line: LinePosition): Location {
    const { results } = this;
    this.dropProvisionalTask();
    const task = this.task ?? this.startTaskWithoutBanner(line);
    if (task.firstResult === 0) this.clock.firstResult(task, status === 'skipped', line.prefix);
    this.hasRealResults ||= status === 'ok' || status === 'changed';

    const isClosing = label === null && results.findUnfinished(task, host, Flag.open) !== 0;
    const entry =
      label === null
        ? results.addResult(task, host, status, line.number)
        : results.addItem(task, host, status, label, line.number);
    // A failure that is printed after the recap does not tell when its host answered.
    if (this.play) this.clock.answer(task, entry, line.prefix);
    if (isFailure(status)) {
      const failure = { task, entry: this.run.entries.resultOf(entry) };
      this.unmarked.push(failure);
      this.latestFailures.set(this.run.hosts.at(host), failure);
    }
    const location = { task, entry };
    this.held.giveTo(location, isClosing ? 'closing' : label === null ? 'result' : 'item');
    task.reachLine(line.number);
    return location;
  }

  /** An ad-hoc command has no banners, so a host that answers again starts another task. */
  startTaskIfAnswered(hostName: string, line: LinePosition): void {
    if (this.task && this.results.find(this.task, this.run.hosts.idOf(hostName))) this.startTask(null, false, line);
  }

  addIncluded(file: string, hostNames: string[], line: LinePosition): void {
    const hosts = hostNames.map((name) => this.run.hosts.idOf(name));
    this.dropProvisionalTask();
    const task = this.taskOfInclude(hosts, line);
    if (task.firstResult === 0 && task === this.task) this.clock.firstResult(task, true, line.prefix);
    for (const host of hosts) {
      const result = this.results.addInclude(task, host, line.number);
      task.setLabel(result, file);
      this.clock.answer(task, result, line.prefix);
    }
    task.reachLine(line.number);
  }

  /** Handles "...ignoring". The line names no host, so it applies to this task's latest failure that has had none. */
  ignoreFailure(): void {
    for (let location; (location = this.unmarked.pop());) {
      if (location.task.name !== this.task?.name) return void this.unmarked.push(location);
      if (!this.run.entries.has(location.entry, Flag.saidIgnored)) return location.task.ignore(location.entry);
    }
  }

  /**
   * Counts a RETRYING line. When ok or skipped results are hidden, Ansible holds a banner back until the task's first
   * result, but prints RETRYING lines at once. Such a line then stands under the previous task. If the log ends there,
   * the run was in the task that the line names:
   *
   *   TASK [Start the service] ***
   *   changed: [web1]
   *   FAILED - RETRYING: [web1]: Wait for the service (9 retries left).
   */
  addRetry(hostName: string | null, name: string, left: number, line: LinePosition): void {
    const { task } = this;
    const host = hostName === null ? null : this.run.hosts.idOf(hostName);
    const result = task && host !== null ? this.results.find(task, host) : 0;
    const isDone = result !== 0 && !this.run.entries.has(result, Flag.open);
    const isOwn = task && (task.firstResult === 0 ? mayBeNameOf(task, name) : isNameOf(task, name));
    if (task && !isDone && (isOwn || name === this.retried?.name)) {
      this.countRetry(task, host, name, left);
      return;
    }
    const early = this.earlyRetries.get(name) ?? [];
    early.push({ host, left });
    this.earlyRetries.set(name, early);
    if (task && !isDone && mayBeNameOf(task, name)) return;
    if (this.provisionalTask && !mayBeNameOf(this.provisionalTask, name)) this.dropProvisionalTask();
    this.provisionalTask ??= this.play?.addTask(name, false, line.number) ?? null;
    this.provisionalTask?.noteAttempts(attemptsAt(left, early[0]?.left ?? left));
    this.provisionalTask?.reachLine(line.number);
    if (host !== null) this.provisionalTask?.addRetries(host);
  }

  private dropProvisionalTask(): void {
    if (this.provisionalTask) this.play?.removeTasks(this.play.tasks.length - 1);
    this.provisionalTask = null;
  }

  private claimEarlyRetries(task: Task): void {
    for (const name of task.name === null ? this.earlyRetries.keys() : namesInRetries(task.name)) {
      for (const { host, left } of this.earlyRetries.get(name) ?? []) this.countRetry(task, host, name, left);
      this.earlyRetries.delete(name);
    }
  }

  private countRetry(task: Task, host: number | null, name: string, left: number): void {
    this.retried = { name, mostLeft: Math.max(left, this.retried?.mostLeft ?? 0) };
    task.noteAttempts(attemptsAt(left, this.retried.mostLeft));
    if (host !== null) task.addRetries(host);
  }

  /**
   * Starts a task for a result that has no banner. When results are hidden, Ansible does not repeat a banner if a
   * serial batch's first visible task was also the previous batch's last, so that task's name is used.
   */
  private startTaskWithoutBanner(line: LinePosition): Task {
    const batch = this.run.plays.at(-2);
    const last = batch && batch.name === this.play?.name ? batch.tasks.at(-1) : undefined;
    return this.startTask(last?.name ?? null, last?.isHandler ?? false, line);
  }

  private endTask(): void {
    if (this.task) this.held.endTask(this.task);
    this.task = this.retried = null;
    this.hasRealResults = false;
  }

  /** Finds an include's task. Under the free strategy its `included:` line can stand under another task's banner. */
  private taskOfInclude(hosts: number[], line: LinePosition): Task {
    const { task, play } = this;
    if (!task || !play) return this.startTask(null, false, line);
    if (!this.hasRealResults && !hosts.some((host) => this.results.hasFinished(task, host))) return task;
    const recent = play.tasks.slice(-8);
    const own =
      recent.findLast((each) => each.firstResult === 0) ?? recent.slice(-1).find((each) => each.name === null);
    return own ?? play.addTask(null, false, line.number);
  }
}
