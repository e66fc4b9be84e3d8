// Makes each dimension of an input ten times larger, and reports what grows most. docs/performance.md has the method.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { median } from '../../source/util/median.ts';
import { grouped } from '../../source/util/words.ts';
import type { ReportFigure } from '../margins.ts';
import type { Cost } from './clock.ts';
import { DIMENSIONS, type Dimension } from './inputs.ts';
import type { Measures } from './probe.ts';

const ROUNDS = 3;
const MOST_GROWTH = 12;
const MOST_WAIT_MILLISECONDS = 200;

/** Less than this is mostly noise, such as one collection of garbage, and counts as this much. */
const FLOOR = { milliseconds: 50, megabytes: 20 };

/** The benchmark's sections, one for each dimension. */
export function growth(folder: string, report: ReportFigure): Record<string, () => void> {
  const sectionOf = (dimension: Dimension): [string, () => void] => [
    `growth to ${grouped(dimension.size)} ${dimension.name}`,
    () => reportGrowth(measure(dimension, folder), report),
  ];
  return Object.fromEntries(DIMENSIONS.map(sectionOf));
}

/** The probe is bundled as the program is, since React and TypeScript are both slower when run from their source. */
function buildProbe(folder: string): string {
  buildSync({
    entryPoints: [fileURLToPath(new URL('probe.ts', import.meta.url))],
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    // Ink imports these only when DEV is set, and splitting keeps it so.
    external: ['react-devtools-core', 'ws'],
    splitting: true,
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return join(folder, 'probe.mjs');
}

/** By round, the measures of a tenth of the size and of the whole. */
function measure(dimension: Dimension, parent: string): [Measures, Measures][] {
  const folder = mkdtempSync(join(parent, 'growth-'));
  const [results, project] = [join(folder, 'results.json'), join(folder, 'project')];
  const [small, large] = [join(folder, 'small'), join(folder, 'large')];
  mkdirSync(project);
  dimension.write(small, dimension.size / 10);
  dimension.write(large, dimension.size);
  const probe = buildProbe(folder);
  const rounds = Array.from({ length: ROUNDS }, () => {
    const { status, stderr } = spawnSync(process.execPath, [probe, results, project, small, large], {
      stdio: ['ignore', 'ignore', 'pipe'],
      maxBuffer: Infinity,
    });
    if (status !== 0) throw new Error(`the probe failed: ${stderr.toString().slice(-5000)}`);
    return JSON.parse(readFileSync(results, 'utf8')) as [Measures, Measures];
  });
  rmSync(folder, { recursive: true });
  return rounds;
}

/** Each figure's median, since one collection of garbage can double a short step. */
function mediansOf(rounds: Measures[]): Measures {
  const middle = (pick: (round: Measures) => number | undefined) =>
    median(rounds.map((round) => pick(round) ?? 0)) ?? 0;
  const cost = (pick: (round: Measures) => Cost | undefined): Cost => ({
    cpu: middle((round) => pick(round)?.cpu),
    pause: middle((round) => pick(round)?.pause),
  });
  const costs = (kind: 'keys' | 'reports') =>
    Object.fromEntries(Object.keys(rounds[0]?.[kind] ?? {}).map((name) => [name, cost((round) => round[kind][name])]));
  return {
    reading: cost((round) => round.reading),
    keys: costs('keys'),
    reports: costs('reports'),
    peakMegabytes: middle((round) => round.peakMegabytes),
  };
}

function reportGrowth(rounds: [Measures, Measures][], report: ReportFigure): void {
  const small = mediansOf(rounds.map(([first]) => first));
  const large = mediansOf(rounds.map(([, second]) => second));
  const reportWorst = (label: string, before: Record<string, Cost>, after: Record<string, Cost>) => {
    const steps = Object.entries(after).map(([name, { cpu }]) => {
      const was = before[name]?.cpu ?? 0;
      const remark = `${was.toFixed(0)} to ${cpu.toFixed(0)} ms  ${name}`;
      return { ratio: cpu / Math.max(was, FLOOR.milliseconds), remark };
    });
    const worst = steps.reduce((a, b) => (b.ratio > a.ratio ? b : a));
    report(label, worst.ratio, 'x', MOST_GROWTH, worst.remark);
  };
  reportWorst('reading', { '': small.reading }, { '': large.reading });
  reportWorst('the report that grows most', small.reports, large.reports);
  reportWorst('the key that grows most', small.keys, large.keys);

  const [was, is] = [small.peakMegabytes, large.peakMegabytes];
  const megabytes = `${was.toFixed(0)} to ${is.toFixed(0)} MB`;
  report('peak memory', is / Math.max(was, FLOOR.megabytes), 'x', MOST_GROWTH, megabytes);

  const [name, { pause }] = Object.entries(large.keys).reduce((a, b) => (b[1].pause > a[1].pause ? b : a));
  report('the longest wait for a frame', pause, 'ms', MOST_WAIT_MILLISECONDS, name);
  report('the longest wait while reading', large.reading.pause, 'ms', MOST_WAIT_MILLISECONDS);
}
