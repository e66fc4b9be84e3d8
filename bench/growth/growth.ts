// Makes each dimension of an input ten times larger, and reports what grows most. docs/performance.md has the method.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { grouped } from '../../source/util/words.ts';
import type { Cost } from './clock.ts';
import { DIMENSIONS, type Dimension } from './inputs.ts';
import type { Measures } from './probe.ts';

type Report = (name: string, value: number, unit: string, most?: number, remark?: string) => void;

const MOST_GROWTH = 12;
const MOST_WAIT_MILLISECONDS = 200;

/** Less than this is mostly noise, such as one collection of garbage, and counts as this much. */
const FLOOR = { milliseconds: 50, megabytes: 20 };

/** The benchmark's sections, one for each dimension. */
export function growth(folder: string, report: Report): Record<string, () => void> {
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

/** The measures of a tenth of the size, and of the whole. */
function measure(dimension: Dimension, parent: string): [Measures, Measures] {
  const folder = mkdtempSync(join(parent, 'growth-'));
  const [results, project] = [join(folder, 'results.json'), join(folder, 'project')];
  const [small, large] = [join(folder, 'small'), join(folder, 'large')];
  mkdirSync(project);
  dimension.write(small, dimension.size / 10);
  dimension.write(large, dimension.size);
  const { status, stderr } = spawnSync(process.execPath, [buildProbe(folder), results, project, small, large], {
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: Infinity,
  });
  if (status !== 0) throw new Error(`the probe failed: ${stderr.toString().slice(-5000)}`);
  const measures = JSON.parse(readFileSync(results, 'utf8')) as [Measures, Measures];
  rmSync(folder, { recursive: true });
  return measures;
}

function reportGrowth([small, large]: [Measures, Measures], report: Report): void {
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
