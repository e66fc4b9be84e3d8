import { fetchBodies } from '../analysis/bodies.ts';
import { chosenJob, runAt } from '../analysis/choice.ts';
import { whyNoField } from '../analysis/field/words.ts';
import { describeOutcome } from '../analysis/outcome-words.ts';
import { adviceOn, owedAt } from '../analysis/owed.ts';
import {
  canName,
  gapsInLimit,
  leftOutOfLimit,
  mayMissHosts,
  rerunOf,
  widerLimit,
  type Rerun,
} from '../analysis/rerun.ts';
import { Scope } from '../analysis/scope.ts';
import { describeEachSkipped } from '../analysis/skipped-files.ts';
import type { JobVerdict } from '../diagnosis/jobs.ts';
import { patternOf } from '../diagnosis/limit.ts';
import { caveatsOf, didNothing, statusOf } from '../diagnosis/verdict.ts';
import type { Loader } from '../load.ts';
import { describeEmptyCells, fieldCsv, resultsCsv } from '../report/csv.ts';
import { jsonReport } from '../report/json.ts';
import { MASK_NOTICE, Masker } from '../report/masking/masker.ts';
import { render } from '../report/render.ts';
import { filterContent, skippedContent } from '../report/run-title.ts';
import { withSources } from '../report/sources.ts';
import { summary } from '../report/summary.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { plain } from '../util/sentence.ts';
import { someOf } from '../util/words.ts';
import { answer, ask } from './answer.ts';
import type { Options } from './options.ts';
import { note, withProgress, write } from './output.ts';

/** Reads all input, and writes one report to standard output. */
export async function print(loader: Loader, options: Options): Promise<void> {
  const { store } = loader;
  const { query, showsAll } = options;
  const scopes = await readAll(loader, options, async () => {
    const chosen = options.run === null ? store.runs : [runAt(store, options.run)];
    const all = (query?.runs?.(store) ?? chosen).map((run) => new Scope(run, options.filter));
    for (const scope of all)
      await fetchWhatIsNeeded(scope, `run ${store.numberOf(scope.run)}`, options.report === 'json');
    return all;
  });

  const masker = options.masks ? new Masker() : null;
  await masker?.learnFromRuns(scopes.map(({ run }) => run));
  if (options.report === 'csv') return printCsv(store, scopes, options, masker);
  if (options.report === 'junit') {
    // The JUnit report is imported only here, because it brings in an XML library.
    await write((await import('../report/junit.ts')).junitReport(store, scopes, masker));
    return note(masker?.count ? [MASK_NOTICE] : []);
  }
  const found = query && (await answer(query, store, scopes, showsAll));
  if (options.report === 'json') return write(jsonReport(store, scopes, found?.json(), masker));
  const body = found?.draft() ?? summary(store, scopes, showsAll);
  const draft = [...filterContent(options.filter), ...body, ...skippedContent(store, showsAll)];
  const content = await withSources(draft, options.project, showsAll);
  await write([render(content, options.report === 'markdown', masker)]);
}

/**
 * Reads the input, the project and the ledger. `fetch` downloads the runs that a server has only listed. It is called
 * before the project is read, so that those runs are matched to their playbooks too.
 */
async function readAll<Value>(
  loader: Loader,
  { report, ledger }: Options,
  fetch: () => Promise<Value>,
): Promise<Value> {
  await withProgress('Reading', (pace) => {
    loader.subscribe(() => loader.state === 'reading' && loader.progress !== null && void pace(loader.progress));
    return loader.load();
  });
  // The summary and the Markdown report name the skipped files in their own text.
  if (report !== 'summary' && report !== 'markdown')
    note(describeEachSkipped(loader.store).map((text) => `skipped ${text}`));
  const fetched = await fetch();
  await withProgress('Reading the project', (pace) => loader.finish(pace));
  await withProgress('Reading earlier recordings', (pace) => ledger.consult(loader.store.runs, pace));
  return fetched;
}

async function printCsv(store: Store, scopes: Scope[], { query }: Options, masker: Masker | null): Promise<void> {
  if (query?.name === 'field') {
    const { path } = query.choice;
    const tables = (await ask(query, store, scopes)).flatMap(({ value }) => value);
    // A first pass lets the masker learn secrets from later rows before any row is written.
    if (masker) Array.from(fieldCsv(path, tables, masker.learner));
    await write(fieldCsv(path, tables, masker));
    note(tables.length === 0 && scopes[0] ? [whyNoField(scopes[0], path)] : describeEmptyCells(tables));
  } else await write(resultsCsv(scopes, masker));

  // Rows alone cannot tell that a run was cut short, or stopped by an error.
  for (const { run } of scopes) {
    const verdict = statusOf(run) === 'ok' ? [] : [`Run ${store.numberOf(run)} did not pass: ${describeOutcome(run)}.`];
    note([...verdict, ...caveatsOf(run).map((caveat) => masker?.text(caveat) ?? caveat)]);
  }
  if (scopes.length > 1) note([`The rows of ${scopes.length} runs follow one another; --run chooses one.`]);
  if (masker?.count) note([MASK_NOTICE]);
}

/**
 * Prints the hosts that need another run, and returns whether that list is whole, partial or empty. Warnings about what
 * the list may miss go to standard error.
 */
export async function printRetryHosts(loader: Loader, options: Options): Promise<'whole' | 'partial' | 'empty'> {
  const { store } = loader;
  await readAll(loader, options, async () => {
    for (const run of chosenJob(store, options.run).runs) await run.fetch?.();
  });
  const job = chosenJob(store, options.run);
  const parts = job.unresolved.map((run) => {
    const scope = new Scope(run, options.filter);
    return { run, hosts: job.hostsToRetry(run).filter((host) => scope.hasHostNamed(host)) };
  });
  const hosts = [...new Set(parts.flatMap((part) => part.hosts.filter((host) => canName(part.run, host))))].sort();
  await write(hosts.map((host) => `${patternOf(host)}\n`));

  const gaps = parts.flatMap((part) => gapsInLimit(part.run, part.hosts));
  const withHosts = parts.filter((part) => part.hosts.length > 0).map(({ run }) => run);
  const withNone = job.unresolved.filter((run) => job.hostsToRetry(run).length === 0);
  const numbers = someOf(
    withHosts.map((run) => String(store.numberOf(run))),
    10,
  );
  const unnamed = (run: Run) =>
    `There is no host to name, but ${job.runs.length > 1 ? `run ${store.numberOf(run)}` : 'the run'} did not pass: ${describeOutcome(run)}.`;
  note([...new Set([...gaps, ...cautionsOnRetry(store, job), ...withNone.map(unnamed)])]);
  if (withHosts.length > 1) note([`These are the hosts of runs ${numbers}; --run gives those of one.`]);
  if (didNothing(job.deciding)) note(caveatsOf(job.deciding));
  const isShort = gaps.length > 0 || job.unresolved.some((run) => mayMissHosts(store, run));
  if (isShort || (hosts.length > 0 && withNone.length > 0)) return 'partial';
  return hosts.length > 0 ? 'whole' : 'empty';
}

/** Warnings about what would be left undone by a run that is limited to the retry list. */
function cautionsOnRetry(store: Store, job: JobVerdict): string[] {
  const { runs, unresolved, deciding } = job;
  const owed = owedAt(store, runs.at(-1) ?? deciding);
  return [
    ...unresolved.flatMap((run) => leftOutOfLimit(store, run).map(plain)),
    ...unresolved.flatMap((run) => widerLimit(store, run) ?? []).map((limit) => `With the hosts not reached: ${limit}`),
    ...unresolved.flatMap((run) => describeEffects(rerunOf(run, job.hostsToRetry(run)))),
    ...owed.map(({ kind, name, hosts }) => `The ${kind} ${name} never ran on ${someOf(hosts, 5)}.`),
    ...owed.map(adviceOn),
  ];
}

const describeEffects = ({ limit, effects }: Rerun) =>
  effects.length > 0 ? [`To run again, use ${limit}`, ...effects] : [];

/** Downloads the parts of a run that a report needs and that are still on a server. Does nothing for local input. */
async function fetchWhatIsNeeded(scope: Scope, label: string, needsBodies: boolean): Promise<void> {
  const { run } = scope;
  if (!run.fetch && !run.source.loadAll) return;
  await withProgress(`Fetching ${label}`, async (pace) => {
    await run.fetch?.();
    await fetchBodies(run, needsBodies ? scope.tasks().flatMap((task) => scope.results(task)) : [], pace);
  });
}
