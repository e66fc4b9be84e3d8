import type { RecordedBatch } from '../../store/record.ts';
import type { Location } from '../../store/task.ts';
import { asStrings, type JsonObject } from '../../util/json-value.ts';

/** Follows which handlers are notified on each host, by updating a batch's `waiting` and `triggers` at each result. */
export class Notifications {
  /** The latest result of each host. */
  private readonly latest = new Map<string, Location>();
  /** For each host, the change that triggered the handler that it ran last. */
  private readonly chains = new Map<string, Location | null>();
  /** The run_once handlers that have already run. */
  private readonly alreadyRun = new Set<string>();

  constructor(private readonly batch: RecordedBatch) {}

  /**
   * Takes a result. `waiting` lists the host's notified handlers after it, or is null if it cannot have changed them.
   */
  see(result: Location, waiting: readonly string[] | null, runsForAllHosts: boolean): void {
    const { task, entry } = result;
    const [host, name] = [task.run.hostName(entry), task.name ?? ''];
    this.latest.set(host, result);
    // A task that a handler includes was not notified itself, so it keeps that handler's trigger.
    const trigger = task.isHandler ? this.batch.triggers.get(host)?.get(name) : undefined;
    if (trigger !== undefined) this.chains.set(host, trigger);
    if (runsForAllHosts) {
      this.alreadyRun.add(name);
      for (const names of this.batch.waiting.values()) names.delete(name);
    }
    if (waiting) this.set(host, waiting, result);
  }

  /** Notes that `--resume` has notified a handler after the host's latest result. */
  add(host: string, name: string): void {
    this.set(host, [...(this.batch.waiting.get(host)?.keys() ?? []), name], this.latest.get(host) ?? null);
  }

  /** Records the handlers that were still waiting on each host when the batch ended. */
  end(byHost: JsonObject): void {
    const { waiting } = this.batch;
    for (const host of new Set([...waiting.keys(), ...Object.keys(byHost)])) {
      // A failed host stays notified of a run_once handler, even after another host has run it for all.
      const names = asStrings(byHost[host]).filter(
        (name) => !this.alreadyRun.has(name) || waiting.get(host)?.has(name),
      );
      this.set(host, names, null);
    }
    this.batch.isWaitingFinal = true;
  }

  private set(host: string, names: readonly string[], by: Location | null): void {
    const { waiting, triggers } = this.batch;
    const before = waiting.get(host);
    waiting.set(host, new Map(names.map((name) => [name, before?.get(name) ?? by])));
    const trigger = by?.task.isHandler ? (this.chains.get(host) ?? null) : by;
    for (const name of names)
      if (!before?.has(name))
        triggers.set(host, (triggers.get(host) ?? new Map<string, Location | null>()).set(name, trigger));
  }
}
