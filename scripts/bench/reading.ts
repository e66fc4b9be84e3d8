// Scenarios that measure how long a log takes to open, and how quickly keys are answered in it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BUNDLE, type Pty } from '../pty.ts';
import { against, type Scenario } from './compare.ts';
import { yearOfRuns } from './fleet-inputs.ts';
import { fleetLog, homeFolder, jsonLinesLog, zipOfEmptyFiles } from './inputs.ts';
import * as measure from './measure.ts';
import { LAST_CAUSE, verboseLog } from './verbose-input.ts';

const ms = (name: string, value: number) => ({ name, value, unit: 'ms' });
const mb = (name: string, value: number) => ({ name, value, unit: 'MB' });

interface Report {
  runs: { plays: { tasks: { results: { cause: string }[] }[] }[] }[];
}

/** The start of the cause of a log's failure, short enough to fit on one row of the screen. */
function causeOf(path: string): string {
  const json = execFileSync(process.execPath, [BUNDLE, '--json', '--status', 'failed', path], { maxBuffer: Infinity });
  const cause = (JSON.parse(String(json)) as Report).runs.at(-1)?.plays[0]?.tasks[0]?.results[0]?.cause;
  if (!cause) throw new Error(`${path} has no failure to show`);
  return cause.slice(0, 28);
}

/** Times the keys that move up from the failure through the tasks of its play, and down again. */
async function walkTasks(pty: Pty) {
  await measure.press(pty, '2=G');
  const steps = Math.min(30, Number(/2 Tasks (\d+)/.exec(pty.screen)?.[1]) - 1);
  return measure.timeKeys(pty, 'k'.repeat(steps) + 'j'.repeat(steps));
}

/** The scenarios that use `sample`, which must be the log of a failed run. */
export function withSample(sample: string): Scenario[] {
  const [title, cause] = [basename(sample), causeOf(sample)];
  return [
    {
      name: 'start',
      rounds: 9,
      prepare: (folder) => async (build) => {
        const node = await measure.timeNode(build);
        const warm = await measure.timeScreen(build, [sample], cause);
        const cold = await measure.timeScreen(
          { ...build, cache: mkdtempSync(join(folder, 'cache-')) },
          [sample],
          cause,
        );
        return [
          { ...ms(`${title}: the cause on screen`, warm), ratio: against(warm, node, '`node -e 0`'), target: 9 },
          { ...ms('The same with no code cache', cold), ratio: against(cold, node, '`node -e 0`'), target: 15 },
        ];
      },
    },
    {
      name: 'keys',
      rounds: 2,
      prepare: () => (build) =>
        measure.explore(build, [sample], cause, async (pty) => {
          const { time, bytes } = await walkTasks(pty);
          return [
            { ...ms('From a key to its frame', time), target: 40 },
            { name: 'Written for a key', value: bytes, unit: 'bytes', target: 1400 },
          ];
        }),
    },
    {
      name: 'home folder',
      rounds: 7,
      prepare: (folder) => {
        homeFolder(folder);
        return async (build) => {
          const [empty, { time }] = [
            await measure.summarise(build, sample),
            await measure.summarise(build, sample, folder),
          ];
          const ratio = against(time, empty.time, 'an empty folder');
          return [{ ...ms('`--summary` above 6,000 unrelated YAML files', time), ratio, target: 1.5 }];
        };
      },
    },
  ];
}

/** A scenario that times `--summary`, which reads the whole input, on the file that `write` makes. */
function summary(name: string, title: string, write: (path: string) => string, isText = true): Scenario {
  return {
    name,
    rounds: 2,
    prepare(folder) {
      const path = write(join(folder, 'input'));
      return async (build) => {
        const { time, megabytes } = await measure.summarise(build, path);
        const ratio = isText ? against(time, await measure.timeLnav(build, path), 'lnav') : undefined;
        return [{ ...ms(`${title}: \`--summary\``, time), ratio }, mb('Its peak memory', megabytes)];
      };
    },
  };
}

export const LARGE_INPUTS: Scenario[] = [
  summary('archive', 'A zip of 200,000 empty files', zipOfEmptyFiles, false),
  summary('JSON lines', "A run below 10 MB of another program's JSON", jsonLinesLog),
  summary('fleet log', '2,000 tasks on 1,000 hosts, 61 MB', fleetLog),
  summary('huge log, report', '100 verbose runs, 208 MB', (path) => verboseLog(path, 100)),
  {
    name: 'huge log, explorer',
    rounds: 2,
    prepare(folder) {
      const path = verboseLog(join(folder, 'verbose.log'), 100);
      return async (build) => {
        const lnav = await measure.timeLnav(build, path);
        return measure.explore(build, [path], LAST_CAUSE, async (pty, cause) => {
          await pty.waitFor(measure.IS_READ);
          const keys = await walkTasks(pty);
          await measure.press(pty, '/\t');
          const search = await measure.timeUntil(pty, '\x1b[200~no such words\x1b[201~', 'No line matches');
          return [
            { ...ms("The last run's cause on screen", cause), ratio: against(cause, lnav, 'lnav'), target: 1 },
            { ...ms('From a key to its frame, once all is read', keys.time), target: 40 },
            { ...ms('A search of all output', search), target: 1000 },
            { ...mb("The explorer's peak memory", measure.peakMegabytes(pty)), target: 200 },
          ];
        });
      };
    },
  },
  {
    name: 'log_path file',
    rounds: 2,
    prepare(folder) {
      const path = yearOfRuns(join(folder, 'ansible.log'));
      return async (build) => {
        const lnav = await measure.timeLnav(build, path);
        return measure.explore(build, [path], /^.*2025-12-31[^]*no reply from/, async (pty, cause) => {
          await pty.waitFor(measure.IS_READ);
          const title = "A year's log_path file, 176 MB: the last run's cause on screen";
          return [
            { ...ms(title, cause), ratio: against(cause, lnav, 'lnav'), target: 1 },
            ms('From `T` to its history', await measure.timeUntil(pty, 'T', 'findings')),
          ];
        });
      };
    },
  },
  {
    name: '2 GB',
    rounds: 7,
    prepare(folder) {
      const [small, large] = [verboseLog(join(folder, 'small.log'), 100), verboseLog(join(folder, 'large.log'), 1000)];
      return async (build) => {
        const at200 = await measure.timeScreen(build, [small], LAST_CAUSE);
        const time = await measure.timeScreen(build, [large], LAST_CAUSE);
        const title = "1,000 verbose runs, 2 GB: the last run's cause on screen";
        // The two should take the same time, so a target of 1 would be missed by chance in every other run.
        return [{ ...ms(title, time), ratio: against(time, at200, '208 MB'), target: 1.1 }];
      };
    },
  },
];
