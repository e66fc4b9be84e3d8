import { pipeline } from 'node:stream/promises';
import { chosenRun, runsToCompare } from '../analysis/choice.ts';
import { compareRuns } from '../analysis/comparison.ts';
import { Scope } from '../analysis/scope.ts';
import type { Loader } from '../readers/loader.ts';
import { comparisonOutline } from '../report/comparison.ts';
import { jsonReport } from '../report/json.ts';
import { render } from '../report/render.ts';
import { summary } from '../report/summary.ts';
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
  const pieces =
    options.report === 'json'
      ? jsonReport(store, scopes, comparison)
      : [
          render(
            comparison ? comparisonOutline(store, comparison) : summary(store, scopes),
            options.report === 'markdown',
          ),
        ];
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
    await run.source.loadAll(results, (fraction) => show(`Fetching ${label}: ${Math.floor(fraction * 100)}%`));
  } finally {
    show('');
  }
}
