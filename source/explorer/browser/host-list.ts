import { pendingHosts } from '../../analysis/pending.ts';
import { groupSimilar } from '../../analysis/similar-results.ts';
import type { Entry } from '../../store/entries.ts';
import { messageOf } from '../../util/limits.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { Task } from '../../store/task.ts';
import { plural } from '../../util/words.ts';
import { isSame } from '../same.ts';
import type { Session } from '../view.ts';

export type HostRow =
  /** Stands for all its members, and selects the first. */
  | { kind: 'group'; entry: Entry; depth: 0; members: Entry[]; isOpen: boolean }
  | { kind: 'result'; entry: Entry; depth: number; isOpen: boolean | undefined }
  | { kind: 'item'; entry: Entry; depth: number; isOpen?: undefined }
  | { kind: 'pending'; entry: 0; depth: 0; host: number; isOpen?: undefined };

/** The rows of the hosts pane: a task's results, worst first, with their loop items, perhaps in groups. */
export class HostList {
  isGrouped = false;
  /** A group's row and its first member's select the same result. */
  isOnGroup = false;
  private opensAll: boolean | undefined;
  /** By result; a group is the negative of its first member. */
  private readonly toggled = new Map<number, boolean>();
  private made: { key: unknown[]; rows: HostRow[] } | undefined;
  private grouping: { key: unknown[]; groups?: Entry[][] } | undefined;

  constructor(private readonly session: Session) {}

  rows(task: Task): HostRow[] {
    const key = [task, task.revision, this.session.scope, this.session.runningTask === task];
    if (!isSame(this.made?.key, key)) this.made = { key, rows: this.makeRows(task, key) };
    return this.made?.rows ?? [];
  }

  /** The row of `entry`, or of what it is folded into. */
  indexOf(task: Task, entry: Entry): number {
    const rows = this.rows(task);
    const result = task.run.entries.resultOf(entry);
    const own = rows.findIndex((row) => row.entry === entry && (row.kind === 'group') === this.isOnGroup);
    if (own >= 0 || !entry) return entry ? own : -1;
    return rows.findLastIndex(
      (row) => row.entry === result || (row.kind === 'group' && !row.isOpen && row.members.includes(result)),
    );
  }

  /** Unfolds what it takes to show `entry`, and a failed loop's items. */
  reveal(task: Task, entry: Entry): void {
    const { entries } = task.run;
    this.isOnGroup = false;
    if (entries.resultOf(entry) !== entry || entries.isFailure(entry)) this.toggled.set(entries.resultOf(entry), true);
    this.made = undefined;
  }

  setOpen(row: HostRow, isOpen: boolean): void {
    this.toggled.set(row.kind === 'group' ? -row.entry : row.entry, isOpen);
    this.made = undefined;
  }

  setAllOpen(isOpen: boolean): void {
    this.opensAll = isOpen;
    this.toggled.clear();
    this.made = undefined;
  }

  toggleGrouping(): void {
    this.isOnGroup = this.isGrouped = !this.isGrouped;
    this.made = this.grouping = undefined;
  }

  /** "2/11" for the row at `index`, counting hosts or groups and not what is unfolded under them. */
  describe(task: Task, index: number): string {
    const countIn = (rows: HostRow[]) => rows.reduce((count, { depth }) => count + Number(depth === 0), 0);
    const rows = this.rows(task);
    const position = `${countIn(rows.slice(0, index + 1))}/${countIn(rows)}`;
    if (!this.isGrouped) return position;
    return `${position} · ${this.grouping?.groups ? plural(this.grouping.groups.length, 'group') : 'grouping…'}`;
  }

  private makeRows(task: Task, key: unknown[]): HostRow[] {
    const { scope, runningTask } = this.session;
    const { entries } = task.run;
    const results = scope.results(task).sort((a, b) => entries.severity(b) - entries.severity(a));
    const resultRows = (entry: Entry, depth: number): HostRow[] => {
      const isOpen = entries.isLoop(entry)
        ? (this.toggled.get(entry) ?? this.opensAll ?? results.length === 1)
        : undefined;
      const items = isOpen
        ? entries.items(entry).map((item): HostRow => ({ kind: 'item', entry: item, depth: depth + 1 }))
        : [];
      return [{ kind: 'result', entry, depth, isOpen }, ...items];
    };
    const groupRows = (members: Entry[]): HostRow[] => {
      const [entry = 0] = members;
      if (members.length === 1) return resultRows(entry, 0);
      const isOpen = this.toggled.get(-entry) ?? this.opensAll ?? false;
      return [
        { kind: 'group', entry, depth: 0, members, isOpen },
        ...(isOpen ? members.flatMap((member) => resultRows(member, 1)) : []),
      ];
    };
    const pending =
      task === runningTask && !scope.filter.outcomes ? pendingHosts(task).filter((host) => scope.hasHost(host)) : [];
    const groups = this.isGrouped ? this.groupsOf(task, results, key) : undefined;
    return [
      ...pending.map((host): HostRow => ({ kind: 'pending', entry: 0, depth: 0, host })),
      ...(groups ? groups.flatMap(groupRows) : results.flatMap((result) => resultRows(result, 0))),
    ];
  }

  /** Failures first, then the smallest group: the odd one out. */
  private groupsOf(task: Task, results: Entry[], key: unknown[]): Entry[][] | undefined {
    if (isSame(this.grouping?.key, key)) return this.grouping?.groups;
    const grouping: NonNullable<typeof this.grouping> = (this.grouping = { key });
    const alarm = ([first = 0]: Entry[]) => Math.max(SEVERITY.changed, task.run.entries.severity(first));
    const work = groupSimilar(task.run, results).then(
      (groups) =>
        (grouping.groups = groups
          .map(({ members }) => members)
          .sort((a, b) => alarm(b) - alarm(a) || a.length - b.length)),
      (error: unknown) => {
        this.isGrouped = false;
        this.session.say(`Cannot group: ${messageOf(error)}`);
      },
    );
    this.session.track(work.finally(() => (this.made = undefined)));
    return undefined;
  }
}
