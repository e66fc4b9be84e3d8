// usage: npm run bench [-- [--against REF] [--only REGEX] [--growth | --finder] [LOG]]. See docs/performance.md.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { grouped } from '../../source/util/words.ts';
import { buildOf, describeCommit, lastRelease, thisBuild } from './builds.ts';
import { compare, isRegression, missesTarget, type Outcome } from './compare.ts';
import { finderAgainstFzf } from './finder.ts';
import { GROWTH } from './growth/growth.ts';
import { fillCodeCache } from './measure.ts';
import { LARGE_INPUTS, withSample } from './reading.ts';
import { RECORDING } from './recording.ts';
import { verboseLog } from './verbose-input.ts';
import { VIEWS } from './views.ts';

const REFERENCE = '../shared/corpus/reference/openshift-install.log';

const { values, positionals } = parseArgs({
  options: {
    against: { type: 'string' },
    only: { type: 'string', default: '' },
    growth: { type: 'boolean' },
    finder: { type: 'boolean' },
  },
  allowPositionals: true,
});

const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
const rounded = (value: number) => (value < 100 ? String(Number(value.toPrecision(3))) : grouped(Math.round(value)));

/** Prints an outcome as a row of the table in docs/performance.md. */
function print(outcome: Outcome): void {
  const { name, value, unit, before, change, ratio, target } = outcome;
  const percent = change === null ? '' : `${change < 1 ? '' : '+'}${Math.round((change - 1) * 100)}%`;
  const most = target === undefined ? '' : `${grouped(target)} ${ratio ? 'x' : unit}`;
  printRow(
    name,
    `${rounded(value)} ${unit}`,
    typeof before === 'string' ? before : `${rounded(before)} ${unit}`,
    isRegression(outcome) ? `**${percent}, worse**` : percent,
    ratio ? `${rounded(ratio.times)} x ${ratio.of}` : '',
    missesTarget(outcome) ? `**${most}, missed**` : most,
  );
}

/** Returns whether no figure is worse than the release's. */
async function compareWithRelease(folder: string): Promise<boolean> {
  const ref = values.against ?? lastRelease();
  console.log(`Node ${process.version} on ${cpus().length} x ${cpus()[0]?.model}, against ${describeCommit(ref)}\n`);
  const [now, release] = [thisBuild(folder), buildOf(ref, folder)];
  const given = positionals[0] ?? (existsSync(REFERENCE) ? REFERENCE : undefined);
  const sample = given === undefined ? verboseLog(join(folder, 'sample.log'), 1) : resolve(given);
  for (const build of [now, release]) await fillCodeCache(build, sample);

  const all = values.growth ? GROWTH : [...withSample(sample), ...VIEWS, ...RECORDING, ...LARGE_INPUTS];
  const scenarios = all.filter(({ name }) => new RegExp(values.only).test(name));
  if (scenarios.length === 0) throw new Error(`--only matches none of: ${all.map(({ name }) => name).join(', ')}`);
  printRow('Figure', 'Now', 'Last release', 'Change', 'Ratio', 'Target');
  console.log('|---|---|---|---|---|---|');
  const outcomes = [];
  for (const scenario of scenarios) {
    const inputs = mkdtempSync(join(folder, 'inputs-'));
    const own = await compare(scenario.prepare(inputs), scenario.rounds, now, release);
    own.forEach(print);
    outcomes.push(...own);
    rmSync(inputs, { recursive: true });
  }
  const [worse, missed] = [outcomes.filter(isRegression).length, outcomes.filter(missesTarget).length];
  const took = Math.round(process.uptime());
  console.log(
    `\nFigures: ${outcomes.length}. Worse than the release: ${worse}. Targets missed: ${missed}. Took ${took} s.`,
  );
  const [, load = 0] = loadavg();
  if (load > cpus().length)
    console.log(`The load was ${load.toFixed(1)}, so other programs have disturbed these figures.`);
  return worse === 0;
}

const folder = mkdtempSync(join(tmpdir(), 'playbill-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
// The inputs take gigabytes, and a signal would otherwise leave them behind.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
process.exitCode = (await (values.finder ? finderAgainstFzf() : compareWithRelease(folder))) ? 0 : 1;
