// Runs random playbooks with real Ansible, and checks playbill's answers against what Ansible did. docs/testing.md
// explains the method and the flags.
//   npm run judge -- [--seeds 300] [--rollouts 100] [--first 1] [--keep DIR] [--only-run] [BIN]...
// Each BIN is a folder that contains ansible-playbook. The default is Debian's, /usr/bin.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import pLimit from 'p-limit';
import { BUNDLE } from '../pty.ts';
import { BLIND_SPOTS, type BlindSpot } from './blind-spots.ts';
import { compare, hasUnclearedFailure, type Disagreement, type ReportedRun } from './compare.ts';
import { DEBIAN_BIN, runSeed, type AnsibleRun } from './ansible-run.ts';
import { compareRecovery, gradeAnswers, type ReportedHost } from './recovery.ts';
import { judgeResume } from './resume.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: 'string', default: '300' },
    rollouts: { type: 'string', default: '100' },
    first: { type: 'string', default: '1' },
    keep: { type: 'string' },
    'only-run': { type: 'boolean' },
  },
});
const bins = positionals.length > 0 ? positionals.map((bin) => resolve(bin)) : [DEBIAN_BIN];
const seeds = Array.from({ length: Number(flags.seeds) }, (_, index) => Number(flags.first) + index);
const root = resolve(flags.keep ?? mkdtempSync(join(tmpdir(), 'playbill-judge-')));
/** An empty folder to pass as `--project`, so that playbill finds no playbook. */
const noProject = join(root, 'empty');
mkdirSync(noProject, { recursive: true });

const counts = new Map<string, number>();
const count = (what: string) => counts.set(what, (counts.get(what) ?? 0) + 1);
let faults = 0;

const playbill = (...args: string[]) =>
  promisify(execFile)(process.execPath, [BUNDLE, ...args], { maxBuffer: Infinity });

async function report(...args: string[]) {
  const { stdout } = await playbill('--by-host', '--json', ...args);
  return JSON.parse(stdout) as { runs: ReportedRun[]; hosts: ReportedHost[] };
}

function noteFault(
  disagreement: Disagreement,
  { seed, setting, folder }: AnsibleRun,
  bin: string,
  given: string,
): void {
  faults++;
  console.log(`FAULT ${disagreement}: seed ${seed}, ${bin}, ${setting}, ${given}, in ${folder}`);
}

/** Runs one seed's playbook twice, first by itself and then under `playbill run`, and checks playbill on both. */
async function judge(seed: number, bin: string, number: number): Promise<void> {
  const bare = await runSeed(seed, bin, join(root, `${number}-${seed}`));
  count(bare.exitStatus === 0 ? 'Ansible passed' : 'Ansible failed');
  if (!flags['only-run']) await judgeLog(bare, bin);
  await judgePlaybillRun(bare, bin);
}

/** Checks a recording made by `playbill run`. Every answer must be right: blind spots and "unknown" are not allowed. */
async function judgePlaybillRun(bare: AnsibleRun, bin: string): Promise<void> {
  const given = 'playbill run';
  const folder = `${bare.folder}-run`;
  const ansibleRun = await runSeed(bare.seed, bin, folder, [process.execPath, BUNDLE, 'run', '--out', 'out']);
  const { exitStatus, retryHosts } = ansibleRun;
  const { runs, hosts } = await report('--project', noProject, join(folder, 'out'));
  // Ansible can exit with 0 even though it wrote a retry file, or counted a failure that was never cleared.
  const hasFailed = exitStatus !== 0 || retryHosts.length > 0 || hasUnclearedFailure(ansibleRun);
  if (hasFailed && exitStatus === 0) count(`${given}: a failure with exit status 0`);
  const disagreements = await compare(ansibleRun, runs, () => Promise.resolve(true), hasFailed);
  const [run] = runs;
  // Under the free strategy, two runs of one playbook can end differently. Their exit statuses are therefore compared
  // only if their retry files are equal.
  const isSameRun = retryHosts.join() === bare.retryHosts.join();
  if (!isSameRun) count(`${given}: Ansible took another course than without it`);
  if ((isSameRun && exitStatus !== bare.exitStatus) || run?.exit_status !== exitStatus)
    disagreements.push('exit status wrong');
  if (run) disagreements.push(...compareRecovery(ansibleRun, run, hosts, true, (what) => count(`${given}: ${what}`)));
  if (!run?.pending_handlers || run.recap_check?.agrees === false || hosts.some(({ state }) => state === 'unknown'))
    disagreements.push('not exact');
  if (disagreements.length === 0) count(`${given}: no disagreement`);
  for (const disagreement of disagreements) noteFault(disagreement, ansibleRun, bin, given);
}

/**
 * Checks playbill on a log twice: first alone, then with its playbook and inventory. An answer that is right the first
 * time and wrong the second is always a fault, whatever blind spots the run has.
 */
async function judgeLog(ansibleRun: AnsibleRun, bin: string): Promise<void> {
  const { folder, log } = ansibleRun;
  const evidence = {
    'log alone': ['--project', noProject],
    'with project': ['--project', folder, '-i', join(folder, 'hosts.yml')],
  };
  let alone: Map<string, boolean> | undefined;
  for (const [given, args] of Object.entries(evidence)) {
    const { runs, hosts } = await report(...args, log);
    const isWhole = () =>
      playbill(...args, '--retry', log).then(
        () => true,
        (error: { code: number }) => error.code !== 3,
      );
    const disagreements = await compare(ansibleRun, runs, isWhole);
    if (runs[0])
      disagreements.push(
        ...compareRecovery(ansibleRun, runs[0], hosts, args.includes('-i'), (what) => count(`${given}: ${what}`)),
      );
    const grades = runs[0] ? gradeAnswers(ansibleRun, runs[0], hosts) : new Map<string, boolean>();
    if ([...grades].some(([question, isRight]) => !isRight && alone?.get(question)))
      disagreements.push('right from the log alone, wrong with the project');
    alone ??= grades;
    if (disagreements.length === 0) count(`${given}: no disagreement`);
    for (const disagreement of disagreements) {
      const blindSpot = BLIND_SPOTS.find((each) => excuses(each, disagreement, given) && each.isIn(ansibleRun));
      if (blindSpot) count(`${given}: blind spot "${blindSpot.name}": ${disagreement}`);
      else noteFault(disagreement, ansibleRun, bin, given);
    }
  }
}

const excuses = (blindSpot: BlindSpot, disagreement: Disagreement, given: string) =>
  blindSpot.excuses.includes(disagreement) && (given === 'log alone' || !blindSpot.isSettledByProject);

/** The next seed to try as a rollout, for each Ansible installation. */
const nextSeeds = new Map(bins.map((bin) => [bin, Number(flags.first)]));

/** Checks `--resume` on the next seed whose playbook fails. A playbook that passes has nothing to resume. */
async function judgeRollout(bin: string, number: number): Promise<void> {
  const seed = nextSeeds.get(bin) ?? 0;
  nextSeeds.set(bin, seed + 1);
  const folder = join(root, `${number}-${seed}-rollout`);
  const found = await judgeResume(seed, bin, folder, count);
  if (!found) return judgeRollout(bin, number);
  faults += found.length;
  for (const fault of found) console.log(`FAULT ${fault}: seed ${seed}, ${bin}, --resume, in ${folder}`);
}

const limit = pLimit(availableParallelism());
const rollouts = Array.from({ length: Number(flags.rollouts) }, () => bins.entries()).flatMap((each) => [...each]);
await limit.map(rollouts, ([index, bin]) => judgeRollout(bin, index + 1));
await Promise.all(seeds.flatMap((seed) => bins.map((bin, index) => limit(judge, seed, bin, index + 1))));
for (const [what, total] of [...counts].sort(([a], [b]) => a.localeCompare(b)))
  console.log(`${String(total).padStart(5)}  ${what}`);
console.log(`${seeds.length * bins.length} runs, ${rollouts.length} rollouts, ${faults} faults`);
if (faults > 0 || seeds.length + rollouts.length === 0) process.exitCode = 1;
else if (flags.keep === undefined) rmSync(root, { recursive: true });
