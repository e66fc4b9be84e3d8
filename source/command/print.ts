import { pipeline } from 'node:stream/promises';
import { chosenRun, runsToCompare } from '../analysis/choice.ts';
import { compareRuns } from '../analysis/comparison.ts';
import { describeOutcome } from '../analysis/outcome-words.ts';
import { Scope } from '../analysis/scope.ts';
import { Project } from '../diagnosis/project/project.ts';
import { retryHosts } from '../diagnosis/unfinished.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import type { Loader } from '../readers/loader.ts';
import { comparisonOutline } from '../report/comparison.ts';
import { retryCautions } from '../report/failures.ts';
import { jsonReport } from '../report/json.ts';
import { Masker } from '../report/masker.ts';
import { render } from '../report/render.ts';
import { withSources } from '../report/sources.ts';
import { summary } from '../report/summary.ts';
import { printable } from '../util/printable.ts';
import type { Options } from './options.ts';

/** Reads all input, and writes one report to standard output. */
export async function print(loader: Loader, options: Options): Promise<void> {
  await loader.load();
  const { store } = loader;
  const pair = options.compares ? runsToCompare(store, options.run, loader.runsOfFirstInput) : undefined;
  const runs = pair ?? (options.run === null ? store.runs : [chosenRun(store, options.run)]);
  const scopes = runs.map((run) => new Scope(run, options.filter));
  for (const scope of scopes)
    await fetchWhatIsNeeded(scope, `run ${store.numberOf(scope.run)}`, options.report === 'json');

  const comparison = pair && compareRuns(...pair, options.filter);
  if (options.report === 'json') return write(jsonReport(store, scopes, comparison));
  const { showsAll } = options;
  const draft = comparison ? comparisonOutline(store, comparison, showsAll) : summary(store, scopes, showsAll);
  const outline = await withSources(draft, new Project(options.projectFolder), showsAll);
  const masker = options.masks ? new Masker() : null;
  if (outline.some(({ kind }) => kind === 'quote')) await masker?.learnFromRuns(runs);
  await write([render(outline, options.report === 'markdown', masker)]);
}

/** Writes the hosts to run again, and returns whether there are any. What the list may miss goes to standard error. */
export async function printRetryHosts(loader: Loader, { run: number, filter }: Options): Promise<boolean> {
  await loader.load();
  const run = chosenRun(loader.store, number);
  await run.fetch?.();
  const scope = new Scope(run, filter);
  const hosts = retryHosts(run).filter((host) => scope.hasHostNamed(host));
  await write(hosts.map((host) => `${printable(host)}\n`));
  const cautions = hosts.length > 0 ? retryCautions(run) : [];
  if (hosts.length === 0 && statusOf(run) !== 'ok') {
    cautions.push(`There is no host to name, but the run did not pass: ${describeOutcome(run)}.`);
  }
  for (const caution of cautions) process.stderr.write(`playbill: ${caution}\n`);
  return hosts.length > 0;
}

async function write(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  await pipeline(pieces, process.stdout, { end: false }).catch((error: unknown) => {
    // `| head` has seen enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  });
}

/** Only ARA leaves anything to fetch. */
async function fetchWhatIsNeeded(scope: Scope, label: string, needsBodies: boolean): Promise<void> {
  const { run } = scope;
  if (!run.source.loadAll) return;
  const show = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  try {
    show(`Fetching ${label}`);
    await run.fetch?.();
    const results = needsBodies ? scope.tasks().flatMap((task) => scope.results(task)) : [];
    await run.source.loadAll(results, (fraction) => void show(`Fetching ${label}: ${Math.floor(fraction * 100)}%`));
  } finally {
    show('');
  }
}
