import { dirname, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { debtsLeftBy, paymentsBy, unpaid } from '../diagnosis/debts.ts';
import { deploymentOf } from '../diagnosis/deployment.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { Project } from '../project/project.ts';
import { isInOwnStore, ownStore } from '../sources/disk/own-store.ts';
import type { DebtLedger, Debt, Payment } from '../store/debt.ts';
import type { Run } from '../store/run.ts';
import { UNPACED, type Pace } from '../util/pace.ts';
import { appendEntry, readEntries, type Entry } from './ledger-file.ts';
import { finishedRecordings, mayAffectDebts, runsIn } from './stored-recordings.ts';

/**
 * Remembers the debts (see store/debt.ts) of the recordings in the user's store, so that playbill need not read them
 * all at each start. The ledger is one file beside the store. It is only ever appended to, so several processes can
 * share it. No recording is changed.
 */
export class Ledger implements DebtLedger {
  /**
   * The recording that this `playbill run` is making. Its debts are entered at the end, unless it is outside the store.
   */
  current: string | null = null;
  private debts: readonly Debt[] = [];
  private payments: Payment[] = [];
  private shown: readonly Debt[] = [];
  private catchingUp: Promise<unknown> = Promise.resolve();

  constructor(private readonly store = ownStore()) {}

  private get file(): string {
    return join(dirname(this.store), 'owed.jsonl');
  }

  /** The open debts of every deployment, the oldest first. */
  get open(): readonly Debt[] {
    return this.debts.toSorted((a, b) => a.time - b.time);
  }

  /**
   * Reads the file, and enters the recordings that it lacks. Those were made by an older release, or by a playbill that
   * was killed.
   */
  catchUp(pace: Pace = UNPACED): Promise<void> {
    const work = this.catchingUp.then(async () => {
      const known = this.read();
      const missing = finishedRecordings(this.store, known).filter((path) => path !== this.current);
      const project = new Project();
      for (const [index, path] of missing.entries()) {
        const runs = mayAffectDebts(path, this.debts) ? await runsIn(path, project) : [];
        if (runs) this.enter(path, runs);
        await pace(index / missing.length);
      }
    });
    this.catchingUp = work.catch(() => {});
    return work;
  }

  /** Adds a recording's debts and payments. A recording outside the store can pay debts, but its own are not kept. */
  enter(path: string, runs: readonly Run[]): void {
    const isKept = isInOwnStore(path, this.store);
    const { debts, payments } = this.entryOf(runs);
    const entry = isKept ? { recording: relative(this.store, path), debts, payments } : { debts: [], payments };
    this.payments.push(...payments);
    this.debts = [...unpaid(this.debts, payments), ...(entry.debts.length > 0 ? unpaid(debts, this.payments) : [])];
    try {
      if (isKept || payments.length > 0) appendEntry(this.file, entry);
    } catch {
      // The disk may be full. The next playbill then reads the recording itself.
    }
  }

  async consult(runs: readonly Run[], pace?: Pace): Promise<void> {
    const isCurrent = ({ source }: Run) => source.name === this.current;
    const own = runs.filter(
      (run) => deploymentOf(run) !== null && (run.record?.invocation.isTrusted || isCurrent(run)),
    );
    if (own.length === 0) return;
    await this.catchUp(pace);
    const fresh = this.entryOf(own.filter((run) => isCurrent(run) && endingOf(run).isOver()));
    const isForgotten = this.current !== null && !isInOwnStore(this.current, this.store);
    const open = unpaid(
      [...this.open, ...fresh.debts.map((debt) => ({ ...debt, isForgotten }))],
      [...this.payments, ...fresh.payments],
    );
    // Update a run only if the debts have changed, because each update makes the explorer run its queries again.
    if (!isDeepStrictEqual(open, this.shown)) this.shown = open;
    for (const run of own) {
      if (!run.record || run.record.debts === this.shown) continue;
      run.record.debts = this.shown;
      run.update({});
    }
  }

  settle(run: Run, key: string, hosts: readonly string[]): void {
    appendEntry(this.file, {
      debts: [],
      payments: [{ deployment: deploymentOf(run) ?? '', key, hosts, time: Date.now() }],
    });
  }

  /**
   * The debts and payments of one recording. If a script ran Ansible twice, the second run can pay the first's debts.
   */
  private entryOf(runs: readonly Run[]): Entry {
    const entry: Entry = { debts: [], payments: [] };
    for (const run of runs) {
      entry.payments.push(...paymentsBy(run, [...this.debts, ...entry.debts]));
      entry.debts.push(...debtsLeftBy(run));
    }
    return entry;
  }

  /**
   * Loads the file, and returns the recordings that it lists. The debts of a recording that has been deleted or moved
   * are dropped.
   */
  private read(): Set<string | undefined> {
    const entries = readEntries(this.file);
    this.payments = entries.flatMap(({ payments }) => payments);
    const all = entries.flatMap(({ recording = '', debts }) => debts.map((debt) => ({ ...debt, recording })));
    this.debts = unpaid(all, this.payments).filter(({ recording }) =>
      isInOwnStore(join(this.store, recording), this.store),
    );
    return new Set(entries.map(({ recording }) => recording));
  }
}
