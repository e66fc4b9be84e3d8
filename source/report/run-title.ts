import { describeFilter, type Filter } from '../analysis/filter.ts';
import { describeOutcome, describeTolerated, playbookName } from '../analysis/outcome-words.ts';
import { describeEachSkipped } from '../analysis/skipped-files.ts';
import { describeOwed, owedAt } from '../analysis/owed.ts';
import { jobOf, type JobVerdict } from '../diagnosis/jobs.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { caveatsOf, statusOf } from '../diagnosis/verdict.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { minuteOf } from '../util/time.ts';
import { duration, plural, someOf } from '../util/words.ts';
import { item, moreContent, type ReportContent, type Words } from './content.ts';

// The opening of every report: the filters, the run that it is about, and that run's outcome.

export function filterContent(filter: Filter): ReportContent {
  const parts = describeFilter(filter);
  return parts.length > 0 ? [{ kind: 'line', words: ['Narrowed to ', { name: parts.join(', ') }] }] : [];
}

const MOST_SKIPPED = 10;

export function skippedContent(store: Store, showsAll: boolean): ReportContent {
  const texts = describeEachSkipped(store);
  const most = showsAll ? Infinity : MOST_SKIPPED;
  if (texts.length === 0) return [];
  return [
    { kind: 'heading', words: [`Skipped ${plural(texts.length, 'file')}`] },
    ...texts.slice(0, most).map((text): ReportContent[number] => ({ kind: 'item', words: [{ name: text }] })),
    ...moreContent(texts.length, most),
  ];
}

export function runTitle(store: Store, run: Run): Words {
  const playbook = playbookName(run);
  const start = run.started && `started ${minuteOf(run.started)}`;
  const facts = [
    describeOutcome(run),
    run.record?.debts && describeOwed(owedAt(store, run)),
    duration(run.duration),
    ...describeTolerated(run),
    start,
  ].filter(Boolean);
  return [
    { name: run.source.name },
    store.runs.length > 1 ? `, run ${store.numberOf(run)} of ${store.runs.length}` : '',
    ...(playbook ? [', ', { name: playbook }] : []),
    `: ${facts.join(', ')}`,
  ];
}

/**
 * The verdict on the last job, whose last run may have passed though an earlier one did not. The verdicts on a
 * platform's earlier jobs follow.
 */
export function jobsContent(store: Store, runs: readonly Run[]): ReportContent {
  const ofPlatforms = runs.filter(({ workflow }) => workflow?.name);
  const jobs = new Set([...runs.slice(-1), ...ofPlatforms].map((run) => jobOf(store, run)));
  return [...jobs].flatMap((job) => (job.runs.length > 1 ? jobContent(store, job) : []));
}

function jobContent(store: Store, job: JobVerdict): ReportContent {
  const { runs, unresolved: standing, deciding, status } = job;
  const numbered = (some: readonly Run[]) =>
    `${some.length > 1 ? 'runs' : 'run'} ${someOf(
      some.map((run) => String(store.numberOf(run))),
      10,
    )}`;
  const inputs = new Set(runs.map(({ input }) => input)).size;
  const name = inputs > 1 ? plural(inputs, 'input') : { name: deciding.workflow?.name ?? deciding.source.name };
  const title = (verdict: string): ReportContent => [{ kind: 'title', words: [name, `: ${verdict}`] }];
  if (status !== 'ok')
    return title(`${status.toUpperCase()} in ${numbered(standing.filter((run) => statusOf(run) === status))}`);
  const retried = runs.filter((run) => statusOf(run) !== 'ok');
  if (retried.length === 0) return title(`OK in all of its ${runs.length} runs`);
  const cutShort = retried.filter(
    (run) =>
      endingOf(run).wasCutShort() &&
      (endingOf(run).mayHaveUnseenHosts() ||
        endingOf(run)
          .hosts()
          .some(({ state, isNamed }) => state === 'unknown' || !isNamed)),
  );
  const owed = describeOwed(owedAt(store, runs.at(-1) ?? deciding));
  const doubt = `Ansible gave up in ${numbered(cutShort)}. Check that a later run reached the hosts that had not started.`;
  return [
    ...title(`OK in the end; what did not pass in ${numbered(retried)} passed when it was run again`),
    ...(cutShort.length > 0 ? [item(doubt)] : []),
    ...(owed ? [item(`But ${owed}; see below.`)] : []),
  ];
}

export const caveatsContent = (run: Run): ReportContent =>
  caveatsOf(run).map((caveat) => ({ kind: 'item', words: [{ log: caveat }] }));

/**
 * The run's title, and a warning if it did not pass. For a report that is not about failures, but must not hide them.
 */
export function verdictContent(store: Store, run: Run): ReportContent {
  const warning: ReportContent = [
    {
      kind: 'line',
      words: ['The run did not pass, so this report may be incomplete. To see why, use --summary without a view.'],
    },
  ];
  return [
    { kind: 'title', words: runTitle(store, run) },
    ...caveatsContent(run),
    ...(statusOf(run) === 'ok' ? [] : warning),
  ];
}
