import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { debtsLeftBy, paymentsBy, unpaid } from '../diagnosis/debts.ts';
import { deploymentOf } from '../diagnosis/deployment.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { FILES, FORMAT } from '../formats/recording/manifest.ts';
import { Loader } from '../load.ts';
import { Project } from '../project/project.ts';
import { isInOwnStore, isPrivate, ownStore } from '../sources/disk/own-store.ts';
import type { Bookkeeper, Debt, Payment } from '../store/debt.ts';
import type { Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { asNumber, asObjects, asString } from '../util/json-value.ts';
import { tryParseJson } from '../util/json.ts';
import { UserError } from '../util/limits.ts';
import { UNPACED, type Pace } from '../util/pace.ts';
import { readSmallFile } from './earlier.ts';

type Of<Value> = Value & { deployment: string };

/** One line of the ledger's file. */
interface Entry {
  /** The recording that it sums up, as a path within the store. A payment by the user's word has none. */
  recording?: string;
  debts?: Of<Debt>[];
  payments?: Of<Payment>[];
}

/** A recording that is younger than this may simply have no `end.json` yet. */
const STARTING_SECONDS = 60;

/**
 * Remembers what the recordings in the user's store still owe, so that a start need not read them all. It is one file
 * beside the store, to which lines are only ever added, so several playbills can share it. No recording is changed.
 */
export class Ledger implements Bookkeeper {
  /** The recording that this `playbill run` is making. */
  current: string | null = null;
  private entries: Entry[] = [];
  private catchingUp: Promise<void> = Promise.resolve();

  constructor(private readonly store = ownStore()) {}

  private get file(): string {
    return join(dirname(this.store), 'owed.jsonl');
  }

  /** The debts that are open, of every deployment. A recording that is deleted or moved away takes its debts along. */
  open(): Of<Debt>[] {
    const payments = this.payments();
    const debts = this.entries.flatMap(({ recording = '', debts: own = [] }) =>
      own.map((debt) => ({ ...debt, recording })),
    );
    return [...groupBy(debts, ({ deployment }) => deployment)]
      .flatMap(([deployment, own]) => unpaid(own, payments.get(deployment) ?? []))
      .filter(({ recording }) => isInOwnStore(join(this.store, recording), this.store))
      .sort((a, b) => a.time - b.time);
  }

  /** Reads the file, and enters the recordings that it lacks: those of an older release, or whose playbill was killed. */
  catchUp(pace: Pace = UNPACED): Promise<void> {
    return (this.catchingUp = this.catchingUp
      .catch(() => {})
      .then(async () => {
        this.entries = this.read();
        const known = new Set(this.entries.map(({ recording }) => recording));
        const missing = namesIn(this.store)
          .flatMap((folder) => namesIn(join(this.store, folder)).map((name) => `${folder}/${name}`))
          .filter((recording) => !known.has(recording))
          .map((recording) => join(this.store, recording))
          .filter((path) => path !== this.current && isInOwnStore(path, this.store))
          .map((path) => ({ path, time: asNumber(readSmallFile(path, FILES.manifest).time) ?? 0 }))
          .filter(({ path, time }) => !isRunning(path, time))
          .sort((a, b) => a.time - b.time);
        const project = new Project();
        for (const [index, { path }] of missing.entries()) {
          const runs = this.mayMatter(path) ? await runsIn(path, project) : [];
          if (runs) this.enter(path, runs);
          await pace(index / missing.length);
        }
      }));
  }

  /** Enters a recording's runs. One that is kept outside the store can pay debts, but its own are not remembered. */
  enter(path: string, runs: readonly Run[]): void {
    const isKept = isInOwnStore(path, this.store);
    const entry = {
      recording: isKept ? relative(this.store, path) : undefined,
      debts: [],
      payments: [],
    } as Required<Entry>;
    this.entries.push(entry);
    for (const run of runs) {
      const deployment = deploymentOf(run);
      if (deployment === null) continue;
      entry.payments.push(...paymentsBy(run, this.openFor(deployment)).map((each) => ({ ...each, deployment })));
      if (isKept) entry.debts.push(...debtsLeftBy(run).map((each) => ({ ...each, deployment })));
    }
    try {
      if (isKept || entry.payments.length > 0) this.write(entry);
    } catch {
      // The disk may be full. The next playbill then reads the recording itself.
    }
  }

  async consult(runs: readonly Run[], pace?: Pace): Promise<void> {
    const own = runs.filter((run) => deploymentOf(run) !== null && this.isOwn(run));
    if (own.length === 0) return;
    await this.catchUp(pace);
    const open = groupBy(this.open(), ({ deployment }) => deployment);
    for (const run of own) {
      const deployment = deploymentOf(run) ?? '';
      // The command's own recording is entered only when playbill ends, and one that is made with --out never is.
      const isCurrent = run.source.name === this.current && endingOf(run).isOver();
      const fresh = isCurrent ? unpaid(debtsLeftBy(run), this.payments().get(deployment) ?? []) : [];
      const debts = [...(open.get(deployment) ?? []), ...fresh];
      if (!run.record || JSON.stringify(debts) === JSON.stringify(run.record.debts)) continue;
      run.record.debts = debts;
      run.update({});
    }
  }

  settle(run: Run, key: string, hosts: readonly string[]): void {
    this.write({ payments: [{ deployment: deploymentOf(run) ?? '', key, hosts, time: Date.now() }] });
  }

  private isOwn({ record, source }: Run): boolean {
    return record?.invocation.isTrusted === true || source.name === this.current;
  }

  private payments(): Map<string, Payment[]> {
    return groupBy(
      this.entries.flatMap(({ payments = [] }) => payments),
      ({ deployment }) => deployment,
    );
  }

  private openFor(deployment: string): Debt[] {
    return this.open().filter((debt) => debt.deployment === deployment);
  }

  /** To read every recording of an older release would take minutes. Runs that passed matter only while a debt is open. */
  private mayMatter(path: string): boolean {
    const runs = asObjects(readSmallFile(path, FILES.list).runs);
    const real = runs.filter(({ check }) => check !== true);
    if (runs.length === 0 || real.some(({ status }) => status !== 'ok')) return true;
    const names = real.map(({ playbook }) => `${asString(playbook)?.split('/').at(-1)}"`);
    return this.open().some(({ deployment }) => names.some((name) => deployment.includes(name)));
  }

  private read(): Entry[] {
    if (!isPrivate(this.file)) return [];
    // A line that a full disk cut short is passed over, and its recording is entered again.
    return readFileSync(this.file, 'utf8')
      .split('\n')
      .map((line) => tryParseJson(line) as (Entry & { version?: number }) | undefined)
      .flatMap((entry) => (entry?.version === FORMAT.version ? entry : []));
  }

  private write(entry: Entry): void {
    appendFileSync(this.file, `\n${JSON.stringify({ version: FORMAT.version, ...entry })}`, { mode: 0o600 });
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // There is no store yet, or this is a stray file in it.
    return [];
  }
}

/** A run that is going on may yet run its handlers. `time` is when it started, in epoch seconds. */
function isRunning(recording: string, time: number): boolean {
  const [end, age] = [readSmallFile(recording, FILES.end), Date.now() / 1000 - time];
  const keeper = asNumber(end.pid);
  if (keeper === null) return end.status === undefined && age < STARTING_SECONDS;
  try {
    // After a reboot, the id is another process's.
    return age < uptime() && process.kill(keeper, 0);
  } catch {
    return false;
  }
}

/** Null if the recording cannot be read now. The playbook is needed only to find the tasks that depend on a change. */
async function runsIn(recording: string, project: Project): Promise<readonly Run[] | null> {
  const loader = new Loader([recording], false, project);
  try {
    await loader.load();
    for (const run of loader.store.runs.slice()) await run.fetch?.();
    await loader.finish();
    return loader.store.runs;
  } catch (error) {
    if (error instanceof UserError) return /no Ansible run/.test(error.message) ? [] : null;
    throw error;
  }
}
