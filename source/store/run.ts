import { UNTOUCHED_SHELL, type ShellState } from '../util/shell-state.ts';
import type { Entries, Entry, ReadonlyEntries } from './entries.ts';
import { Names } from './names.ts';
import type { Origin, RunArguments, Workflow } from './origin.ts';
import type { HostGroups, Plan } from './plan.ts';
import { Play } from './play.ts';
import type { RunRecord } from './record.ts';
import type { RunSource } from './source.ts';
import type { Location, Task } from './task.ts';

export type RunStatus = 'ok' | 'failed' | 'incomplete';

export const COUNTERS = ['ok', 'changed', 'unreachable', 'failed', 'skipped', 'rescued', 'ignored'] as const;
export type Counter = (typeof COUNTERS)[number];

/** Only the counters that the input has: old versions print four, and ARA keeps five. */
export type RecapRow = Partial<Record<Counter, number>>;
export type Recap = ReadonlyMap<string, RecapRow>;

/** Something that Ansible printed beside the results. */
interface Note {
  readonly text: string;
  readonly line: number | null;
  /** The task that was running. */
  readonly task: Task | null;
}

export interface Warning extends Note {
  readonly kind: 'warning' | 'deprecation' | 'error';
}

/** An error that no failed result explains. Whether it fails the run is for the verdict to say. */
export interface PrintedError extends Note {
  /** `ERROR!`, Ctrl-C or a crash. The `[ERROR]` of 2.19 is not, since it may belong to a failure that follows. */
  readonly isFatal: boolean;
  /** Why it may not be Ansible's: nothing ties it to the run, or it stands where a command's output does. */
  readonly doubt: 'foreign' | 'quoted' | null;
}

/** What a shell, a CI system or another wrapper says of how a command ended. */
export interface Exit {
  readonly hasFailed: boolean;
  readonly status: number | null;
  /** In the wrapper's own words. */
  readonly text: string;
  readonly line: number | null;
}

/** A line that could not be read and may hide a failure, with what it looks like. */
export interface UnreadLine {
  readonly line: number;
  readonly look: 'failure' | 'recap row' | 'binary' | 'cut' | 'lost';
}

/** The name of a host that the input does not name. */
export const UNKNOWN_HOST = '';

export const hostLabel = (host: string): string => host || '(unknown host)';

type RunFacts = Pick<
  Run,
  | 'line'
  | 'playbook'
  | 'command'
  | 'shell'
  | 'arguments'
  | 'exit'
  | 'laterExit'
  | 'duration'
  | 'started'
  | 'labels'
  | 'isCheckMode'
  | 'reported'
  | 'earlierRecap'
  | 'hasRetryNotice'
  | 'isAdHoc'
  | 'isUnreadable'
  | 'fetch'
  | 'unfetchedBodies'
  | 'fetchProblem'
  | 'workflow'
  | 'ending'
  | 'omissions'
  | 'plan'
  | 'inventory'
  | 'mismatches'
  | 'record'
>;

/** One execution of a playbook or an ad-hoc command. It changes only through its methods, which count the changes. */
export class Run {
  readonly playbook: string | null = null;
  /** The command or its options, in the input's own words. It is never run. */
  readonly command: string | null = null;
  readonly shell: ShellState = UNTOUCHED_SHELL;
  /** As a platform, or the list of a recording, gives them. Otherwise they are in `command`. */
  readonly arguments: RunArguments | null = null;
  readonly exit: Exit | null = null;
  /** The failure of another command, after this run. */
  readonly laterExit: Exit | null = null;
  readonly duration: number | null = null;
  /** When it began, in ISO 8601. It has a zone only where the input has one. */
  readonly started: string | null = null;
  /** ARA's labels, with commas between them. */
  readonly labels: string | null = null;
  readonly isCheckMode: boolean = false;
  /** What the source says of the run, apart from its results and recap. */
  readonly reported: RunStatus | null = null;
  /** The recap of the same command's previous playbook, whose counts this run's recap includes. */
  readonly earlierRecap: Recap | null = null;
  /** Ansible printed "to retry, use: --limit", which it does only when it has failed some host. */
  readonly hasRetryNotice: boolean = false;
  readonly isAdHoc: boolean = false;
  /** Set when the run is in a form that playbill recognises but cannot read. */
  readonly isUnreadable: boolean = false;
  /** Reads the run's content, for a run that is only listed so far. */
  readonly fetch: (() => Promise<void>) | null = null;
  /** How many bodies are still on the server. Only they tell a result's warnings and items. */
  readonly unfetchedBodies: number = 0;
  /** A sentence about the bodies that could not be fetched, while there are any. */
  readonly fetchProblem: string | null = null;
  readonly input: number;
  readonly workflow: Workflow | null;
  readonly isInSeries: boolean;
  /** What the platform that ran it says cut it short, or that it is not over: "cancelled", "timed out". */
  readonly ending: string | null = null;
  /** What its callback never prints, which explains a recap that counts more than the log shows. */
  readonly omissions: string | null = null;
  /** Null until the project has been read, and where no playbook in it fits. */
  readonly plan: Plan | null = null;
  readonly inventory: HostGroups | null = null;
  /** Sentences on why the project or the inventory tells less than it could. */
  readonly mismatches: readonly string[] = [];
  /** Only for a run that playbill's own plugin recorded. */
  readonly record: RunRecord | null = null;
  /** What `perRevision` has worked out, by function. In weak maps, thousands of runs made collecting garbage slow. */
  readonly derived = new Map<unknown, { revision: number; value: unknown }>();
  private changes = 0;
  private playList: Play[] = [];
  private hostNames = new Names();
  private warningList: Warning[] = [];
  private errorList: PrintedError[] = [];
  private unreadList: UnreadLine[] = [];
  private rows: Map<string, RecapRow> | null = null;
  private readonly detailsByLabel = new Map<string, string>();
  private readonly caveatSet = new Set<string>();

  constructor(
    private readonly columns: Entries,
    readonly source: RunSource,
    readonly line: number | null,
    origin: Origin,
  ) {
    this.input = origin.input;
    this.workflow = origin.workflow;
    this.isInSeries = origin.isInSeries ?? false;
  }

  get revision(): number {
    return this.changes;
  }

  get entries(): ReadonlyEntries {
    return this.columns;
  }

  get plays(): readonly Play[] {
    return this.playList;
  }

  /** Gives each host its id. Splitting or joining runs numbers them anew, in another object. */
  get hosts(): Names {
    return this.hostNames;
  }

  get warnings(): readonly Warning[] {
    return this.warningList;
  }

  get errors(): readonly PrintedError[] {
    return this.errorList;
  }

  get unread(): readonly UnreadLine[] {
    return this.unreadList;
  }

  /** As Ansible printed it. */
  get recap(): Recap | null {
    return this.rows;
  }

  /** Facts for people, by label: the Ansible version, the controller, the arguments. Only ending/versions.ts reads one. */
  get details(): ReadonlyMap<string, string> {
    return this.detailsByLabel;
  }

  /** What the user should know about how much of the run was read. */
  get caveats(): ReadonlySet<string> {
    return this.caveatSet;
  }

  tasks(): Task[] {
    // This is ten times quicker than flatMap, and most analyses start with it.
    const tasks = [];
    for (const play of this.playList) for (const task of play.tasks) tasks.push(task);
    return tasks;
  }

  hostName(entry: Entry): string {
    return this.hostNames.at(this.columns.host(entry));
  }

  /** Failed and unreachable results in order, ignored and rescued ones too. */
  failures(): Location[] {
    const locations = [];
    for (const play of this.playList) {
      for (const task of play.tasks) {
        if (!task.mayHoldFailure) continue;
        for (const entry of task.results()) if (this.columns.isFailure(entry)) locations.push({ task, entry });
      }
    }
    return locations;
  }

  update(facts: Partial<RunFacts>): void {
    Object.assign(this, facts);
    this.touch();
  }

  addPlay(name: string | null, line: number | null): Play {
    const play = new Play(this.columns, this, name && this.columns.intern(name), line);
    this.playList.push(play);
    this.touch();
    return play;
  }

  addWarning(warning: Warning): void {
    this.warningList.push(warning);
    this.touch();
  }

  addError(error: PrintedError): void {
    this.errorList.push(error);
    this.touch();
  }

  addUnread(unread: UnreadLine): void {
    this.unreadList.push(unread);
    this.touch();
  }

  removeError(error: PrintedError): void {
    const index = this.errorList.lastIndexOf(error);
    if (index >= 0) this.errorList.splice(index, 1);
    this.touch();
  }

  /** Changes one of this run's warnings or errors. */
  amend(note: Warning | PrintedError, change: Partial<Note>): void {
    Object.assign(note, change);
    this.touch();
  }

  setRecap(recap: Recap): void {
    this.rows = new Map(recap);
    this.touch();
  }

  setRecapRow(host: string, row: RecapRow): void {
    (this.rows ??= new Map()).set(host, row);
    this.touch();
  }

  setDetail(label: string, value: string): void {
    this.detailsByLabel.set(label, value);
    this.touch();
  }

  addCaveat(caveat: string): void {
    this.caveatSet.add(caveat);
    this.touch();
  }

  /** Hands the plays before number `index`, and all that was printed with them, to a new run. */
  giveStartTo(earlier: Run, index: number): void {
    const line = this.playList[index]?.line ?? null;
    const isEarlier = (note: Pick<Note, 'line'>) => note.line !== null && line !== null && note.line < line;
    earlier.warningList = this.warningList.filter(isEarlier);
    earlier.errorList = this.errorList.filter(isEarlier);
    earlier.unreadList = this.unreadList.filter(isEarlier);
    this.warningList = this.warningList.filter((note) => !isEarlier(note));
    this.unreadList = this.unreadList.filter((note) => !isEarlier(note));
    this.errorList = this.errorList.filter((note) => !isEarlier(note));
    for (const [label, value] of this.detailsByLabel) earlier.setDetail(label, value);
    earlier.adopt(this.playList.slice(0, index));
    this.adopt(this.playList.slice(index));
    // The playbook's name was printed ahead of the first play, so it is known of the earlier run alone.
    earlier.update({ command: this.command, shell: this.shell, omissions: this.omissions });
    earlier.update({ playbook: this.playbook, isCheckMode: this.isCheckMode, started: this.started });
    this.update({ playbook: null, command: null, line, started: this.playList[0]?.started ?? null });
  }

  /** Puts all of `earlier` in front of this run's own content. */
  takeStartFrom(earlier: Run): void {
    this.warningList = [...earlier.warnings, ...this.warningList];
    this.errorList = [...earlier.errors, ...this.errorList];
    this.unreadList = [...earlier.unread, ...this.unreadList];
    this.update({ command: this.command ?? earlier.command, exit: this.exit ?? earlier.exit });
    for (const [label, value] of earlier.details) this.setDetail(label, value);
    for (const caveat of earlier.caveats) this.addCaveat(caveat);
    this.adopt([...earlier.plays, ...this.playList]);
    const isCheckMode = this.isCheckMode || earlier.isCheckMode;
    const started = earlier.started ?? this.started;
    this.update({ playbook: this.playbook ?? earlier.playbook, line: earlier.line, isCheckMode, started });
  }

  /** Counts a change. Only the store calls this. */
  touch(): void {
    this.changes++;
  }

  private adopt(plays: Play[]): void {
    const hosts = new Names();
    for (const play of plays) {
      const before = play.run.hosts;
      for (const task of play.tasks) task.renumberHosts((host) => hosts.idOf(before.at(host)));
      play.update({ run: this });
    }
    this.playList = plays;
    this.hostNames = hosts;
    this.touch();
  }
}

/** Wraps a function of a run, to be computed again only after the run has changed. */
export function perRevision<T>(compute: (run: Run) => T): (run: Run) => T {
  return (run) => {
    let known = run.derived.get(compute);
    if (known?.revision !== run.revision)
      run.derived.set(compute, (known = { revision: run.revision, value: compute(run) }));
    return known.value as T;
  };
}
