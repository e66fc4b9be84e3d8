// Makes each dimension of an input ten times larger, and reports what grows most. docs/performance.md has the method.
import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { grouped } from '../../../source/util/words.ts';
import type { Build } from '../builds.ts';
import { against, type Figure, type Scenario } from '../compare.ts';
import { run, SMALL_PARENT } from '../measure.ts';
import type { Cost } from './clock.ts';
import { DIMENSIONS } from './inputs.ts';
import type { Measures } from './probe.ts';

const MOST_GROWTH = 12;
const MOST_WAIT_MILLISECONDS = 200;

/** Smaller measurements are mostly noise, such as one garbage collection, so a ratio never divides by less. */
const FLOOR = { milliseconds: 50, megabytes: 20 };

export const GROWTH = DIMENSIONS.map((dimension): Scenario => {
  const name = `${grouped(dimension.size)} ${dimension.name}`;
  return {
    name,
    rounds: 2,
    prepare(folder) {
      const [results, project] = [join(folder, 'results.json'), join(folder, 'project')];
      const [small, large] = [join(folder, 'small'), join(folder, 'large')];
      mkdirSync(project);
      dimension.write(small, dimension.size / 10);
      dimension.write(large, dimension.size);
      return async (build) => {
        await run(build, [...SMALL_PARENT, process.execPath, probeOf(build, folder), results, project, small, large]);
        return figuresOf(name, ...(JSON.parse(readFileSync(results, 'utf8')) as [Measures, Measures]));
      };
    },
  };
});

/** Bundles the probe as the program is bundled, since React and TypeScript are both slower when run from source. */
function probeOf({ root }: Build, parent: string): string {
  const folder = mkdtempSync(join(parent, 'probe-'));
  buildSync({
    entryPoints: [join(root, 'scripts/bench/growth/probe.ts')],
    outdir: folder,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    // Ink imports these only when DEV is set, and `splitting` keeps those imports lazy.
    external: ['react-devtools-core', 'ws'],
    splitting: true,
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    define: { 'process.env.NODE_ENV': '"production"' },
  });
  return join(folder, 'probe.mjs');
}

function figuresOf(title: string, small: Measures, large: Measures): Figure[] {
  /** A figure whose value is the time of all steps together, and whose ratio is that of the step which grows most. */
  const ofSteps = (name: string, before: Record<string, Cost>, after: Record<string, Cost>): Figure => {
    const steps = Object.entries(after).map(([step, { cpu }]) => ({
      times: cpu / Math.max(before[step]?.cpu ?? 0, FLOOR.milliseconds),
      of: step ? `a tenth, in ${step}` : 'a tenth',
    }));
    const value = Object.values(after).reduce((sum, { cpu }) => sum + cpu, 0);
    return { name, value, unit: 'ms', ratio: steps.reduce((a, b) => (b.times > a.times ? b : a)), target: MOST_GROWTH };
  };
  const wait = Math.max(...[large.reading, ...Object.values(large.keys)].map(({ pause }) => pause));
  const memory = against(large.peakMegabytes, Math.max(small.peakMegabytes, FLOOR.megabytes), 'a tenth');
  return [
    ofSteps(`${title}: reading`, { '': small.reading }, { '': large.reading }),
    ofSteps('All reports', small.reports, large.reports),
    ofSteps('All keys', small.keys, large.keys),
    { name: 'Peak memory', value: large.peakMegabytes, unit: 'MB', ratio: memory, target: MOST_GROWTH },
    { name: 'The longest wait', value: wait, unit: 'ms', target: MOST_WAIT_MILLISECONDS },
  ];
}
