import type { JoinedTask } from '../../store/joined.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { RunColumn } from './columns.ts';
import { Streak } from './streak.ts';

/** Stands in place of a severity if the run did not reach the task. */
export const NOT_REACHED = -1;

/** What a task did on one host, run after run. Runs are counted from 0 within the playbook. */
export class HostTrail {
  /** The severity of the latest result. */
  latest = NOT_REACHED;
  /** Whether the task failed in the latest run in which it either passed or failed. Null before any such run. */
  isFailing: boolean | null = null;
  /** The run in which the current streak of passes or failures began. */
  since = 0;
  /** The runs in which the task went from passing to failing. */
  readonly breaks: number[] = [];
  lastFailure = -1;
  /** The first run in which the task changed something. */
  firstChange: number | null = null;
  /** How often the task changed something again while little else changed. Null once it has had any other outcome. */
  repeats: number | null = 0;
  /** Tracks whether the task runs or is skipped. */
  readonly running = new Streak();

  /** Adds the next run's result. A skipped, ignored or rescued result is neither a pass nor a failure. */
  add(index: number, severity: number, isMostlyUnchanged = false): void {
    this.latest = severity;
    if (severity !== SEVERITY.unreachable) this.running.add(index, severity !== SEVERITY.skipped);
    if (severity === SEVERITY.changed) {
      if (this.firstChange !== null && this.repeats !== null && isMostlyUnchanged) this.repeats++;
      this.firstChange ??= index;
    } else if (severity !== SEVERITY.unreachable) this.repeats = null;
    const fails = severity >= SEVERITY.unreachable;
    if (!fails && severity !== SEVERITY.ok && severity !== SEVERITY.changed) return;
    if (fails && this.isFailing === false) this.breaks.push(index);
    if (fails) this.lastFailure = index;
    if (fails !== this.isFailing) this.since = index;
    this.isFailing = fails;
  }
}

/** What a task did in each run of its playbook. */
export interface Trail {
  /** The worst severity on any host, for each run. */
  severities: Int8Array;
  /** The task's history on each host, by host id. */
  hosts: Map<number, HostTrail>;
}

export function trailOf(
  tasks: readonly (JoinedTask | undefined)[],
  columns: readonly RunColumn[],
  hostCount: number,
): Trail {
  const trail: Trail = { severities: new Int8Array(columns.length), hosts: new Map() };
  const isHandler = tasks.some((task) => task?.first.isHandler);
  const worst = new Int8Array(hostCount).fill(NOT_REACHED);
  for (const [index, column] of columns.entries()) {
    const present = findWorst(tasks[index], column, worst);
    let severity = NOT_REACHED;
    for (const host of present) {
      const own = worst[host] ?? NOT_REACHED;
      let hostTrail = trail.hosts.get(host);
      if (!hostTrail) trail.hosts.set(host, (hostTrail = new HostTrail()));
      hostTrail.add(index, own, column.mostlyUnchanged.has(host));
      severity = Math.max(severity, own);
    }
    for (const host of column.okHidden) if (worst[host] === NOT_REACHED) trail.hosts.get(host)?.add(index, SEVERITY.ok);
    for (const host of isHandler ? [] : column.skipsHidden)
      if (worst[host] === NOT_REACHED) trail.hosts.get(host)?.running.add(index, false);
    // A handler that was not notified has no line.
    for (const host of isHandler ? column.finished : []) {
      const own = trail.hosts.get(host);
      if (own && worst[host] === NOT_REACHED) own.repeats = null;
    }
    for (const host of present) worst[host] = NOT_REACHED;
    trail.severities[index] = severity;
  }
  return trail;
}

/** Writes each host's worst severity into `worst`, and returns the hosts that have one. */
function findWorst(task: JoinedTask | undefined, { run: { entries }, hostIds }: RunColumn, worst: Int8Array): number[] {
  const present = [];
  for (const part of task?.parts ?? []) {
    for (let result = part.firstResult; result; result = entries.next(result)) {
      const host = hostIds[entries.host(result)] ?? -1;
      if (host < 0) continue;
      const known = worst[host] ?? NOT_REACHED;
      if (known === NOT_REACHED) present.push(host);
      worst[host] = Math.max(known, entries.severity(result));
    }
  }
  return present;
}
