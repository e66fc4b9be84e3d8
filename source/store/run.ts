import { UNTOUCHED_SHELL, type ShellState } from '../util/shell-state.ts';
import { Caveats } from './caveats.ts';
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

/** One host's line of the recap. Some counters may be missing: old versions print four, and ARA keeps five. */
export type RecapRow = Partial<Record<Counter, number>>;
export type Recap = ReadonlyMap<string, RecapRow>;

/** Something that Ansible printed beside the results. */
interface Note {
  readonly text: string;
  readonly line: number | null;
  /** The task that was running when this was printed. */
  readonly task: Task | null;
}

export interface Warning extends Note {
  readonly kind: 'warning' | 'deprecation' | 'error';
}

/** An error that no failed result explains. Whether it fails the run is for the verdict to say. */
export interface PrintedError extends Note {
  /** True for `ERROR!`, Ctrl-C or a crash. False for the `[ERROR]` of 2.19, which may belong to a later failure. */
  readonly isFatal: boolean;
  /**
   * Why the error may not be Ansible's. `foreign`: nothing ties it to the run. `quoted`: it is in a command's output.
   */
  readonly doubt: 'foreign' | 'quoted' | null;
}

/** What a shell, a CI system or another wrapper says of how a command ended. */
export interface Exit {
  readonly hasFailed: boolean;
  readonly status: number | null;
  /** How the command ended, in the wrapper's own words. */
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

/** One execution of a playbook or an ad-hoc command. It changes only through its methods, which raise `revision`. */
export class Run {
  readonly playbook: string | null = null;
  /** The command or its options, in the input's own words. It is never run. */
  readonly command: string | null = null;
  readonly shell: ShellState = UNTOUCHED_SHELL;
  /**
   * The options as AWX, ARA or a recording's list gives them. If this is null, they can be read only from `command`.
   */
  readonly arguments: RunArguments | null = null;
  readonly exit: Exit | null = null;
  /** The failure of another command, after this run. */
  readonly laterExit: Exit | null = null;
  readonly duration: number | null = null;
  /** When the run began, in ISO 8601. It has a time zone only if the input has one. */
  readonly started: string | null = null;
  /** ARA's labels, with commas between them. */
  readonly labels: string | null = null;
  readonly isCheckMode: boolean = false;
  /** The status that the source itself reports, as AWX does for a job. It is only one input to the verdict. */
  readonly reported: RunStatus | null = null;
  /** The recap of the same command's previous playbook, whose counts this run's recap includes. */
  readonly earlierRecap: Recap | null = null;
  /** Whether Ansible printed "to retry, use: --limit", which it does only when some host has failed. */
  readonly hasRetryNotice: boolean = false;
  readonly isAdHoc: boolean = false;
  /** Whether the run is in a form that playbill recognises but cannot read. */
  readonly isUnreadable: boolean = false;
  /** Reads the content of a run that is only listed so far, such as an older job of an AWX template. Otherwise null. */
  readonly fetch: (() => Promise<void>) | null = null;
  /** How many bodies are still on the server. A result's warnings and items are unknown until its body is fetched. */
  readonly unfetchedBodies: number = 0;
  /** A sentence about the bodies that could not be fetched, while there are any. */
  readonly fetchProblem: string | null = null;
  readonly input: number;
  readonly workflow: Workflow | null;
  readonly isInSeries: boolean;
  /** Why the platform says that the run was cut short or is not over, such as "cancelled" or "timed out". */
  readonly ending: string | null = null;
  /** What the run's callback never prints. This explains a recap that counts more results than the log shows. */
  readonly omissions: string | null = null;
  /** What the run was meant to do. Null until the project has been read, and if none of its playbooks fits the run. */
  readonly plan: Plan | null = null;
  readonly inventory: HostGroups | null = null;
  /** Sentences for the user on why the playbook or the inventory could not be used, or only in part. */
  readonly mismatches: readonly string[] = [];
  /** What Ansible told the recording plugin. Null unless `playbill run` recorded the run. */
  readonly record: RunRecord | null = null;
  /** The cache of `perRevision`, by function. WeakMaps would make garbage collection slow with thousands of runs. */
  readonly derived = new Map<unknown, { revision: number; value: unknown }>();
  private changes = 0;
  private playList: Play[] = [];
  private hostNames = new Names();
  private warningList: Warning[] = [];
  private errorList: PrintedError[] = [];
  private unreadList: UnreadLine[] = [];
  private rows: Map<string, RecapRow> | null = null;
  private readonly detailsByLabel = new Map<string, string>();
  private readonly caveatSet = new Caveats();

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

  /** The names of the run's hosts, by id. Splitting or joining runs replaces this object and changes the ids. */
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

  /** The PLAY RECAP as Ansible printed it, or null if there is none. */
  get recap(): Recap | null {
    return this.rows;
  }

  /** Facts to show to the user, by label, such as Ansible's version. Only ending/versions.ts interprets one. */
  get details(): ReadonlyMap<string, string> {
    return this.detailsByLabel;
  }

  /** Sentences for the user on how complete or certain the reading of this run is. */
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

  /** The failed and unreachable results in order, including those that were ignored or rescued. */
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

  addCaveat(caveat: string, forTheRest?: string): void {
    if (forTheRest) this.caveatSet.addRepeating(caveat, forTheRest);
    else this.caveatSet.add(caveat);
    this.touch();
  }

  /** Moves the plays before `index`, and the warnings and errors printed with them, to the new run `earlier`. */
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
    // The playbook's name was printed ahead of the first play, so it applies only to the earlier run.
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

  /** Raises the run's revision. Only code in store/ calls this. */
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

/** Caches a function of a run, so that it is computed again only after the run has changed. */
export function perRevision<T>(compute: (run: Run) => T): (run: Run) => T {
  return (run) => {
    let known = run.derived.get(compute);
    if (known?.revision !== run.revision)
      run.derived.set(compute, (known = { revision: run.revision, value: compute(run) }));
    return known.value as T;
  };
}
