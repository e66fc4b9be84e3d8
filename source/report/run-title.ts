import { describeFilter, type Filter } from '../analysis/filter.ts';
import { describeOutcome, describeTolerated, playbookName } from '../analysis/outcome-words.ts';
import { describeEachSkipped } from '../analysis/skipped-files.ts';
import { caveatsOf, statusOf } from '../diagnosis/verdict.ts';
import { decidingRun, runsOf } from '../diagnosis/workflows.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { minuteOf } from '../util/time.ts';
import { duration, plural } from '../util/words.ts';
import { moreOutline, type Outline, type Words } from './outline.ts';

// How every report opens: what it is narrowed to, which run it is about, and what became of that run.

export function filterOutline(filter: Filter): Outline {
  const parts = describeFilter(filter);
  return parts.length > 0 ? [{ kind: 'line', words: ['Narrowed to ', { name: parts.join(', ') }] }] : [];
}

const MOST_SKIPPED = 10;

export function skippedOutline(store: Store, showsAll: boolean): Outline {
  const texts = describeEachSkipped(store);
  const most = showsAll ? Infinity : MOST_SKIPPED;
  if (texts.length === 0) return [];
  return [
    { kind: 'heading', words: [`Skipped ${plural(texts.length, 'file')}`] },
    ...texts.slice(0, most).map((text): Outline[number] => ({ kind: 'item', words: [{ name: text }] })),
    ...moreOutline(texts.length, most),
  ];
}

export function runTitle(store: Store, run: Run): Words {
  const playbook = playbookName(run);
  const start = run.started && `started ${minuteOf(run.started)}`;
  const facts = [describeOutcome(run), duration(run.duration), ...describeTolerated(run), start].filter(Boolean);
  return [
    { name: run.source.name },
    store.runs.length > 1 ? `, run ${store.numberOf(run)} of ${store.runs.length}` : '',
    ...(playbook ? [', ', { name: playbook }] : []),
    `: ${facts.join(', ')}`,
  ];
}

/** The verdict on each workflow, since its last run may have passed though an earlier one did not. */
export function workflowsOutline(store: Store, runs: readonly Run[]): Outline {
  const firstRuns = [...groupBy(runs, (run) => run.workflow).values()].map(([first]) => first);
  return firstRuns.flatMap((run): Outline => {
    const all = run.workflow ? runsOf(store.runs, run.workflow) : [];
    if (!run.workflow || all.length < 2) return [];
    const deciding = decidingRun(all, run);
    const status = statusOf(deciding);
    const verdict =
      status === 'ok'
        ? `OK in all of its ${all.length} runs`
        : `${status.toUpperCase()} in run ${store.numberOf(deciding)}`;
    return [{ kind: 'title', words: [{ name: run.workflow.name }, `: ${verdict}`] }];
  });
}

export const caveatsOutline = (run: Run): Outline =>
  caveatsOf(run).map((caveat) => ({ kind: 'item', words: [{ log: caveat }] }));

/** For a report that is not about failures, and must not hide that there were any. */
export function verdictOutline(store: Store, run: Run): Outline {
  const warning: Outline = [
    { kind: 'line', words: ['The run did not pass, so this may be only a part. The plain summary tells why.'] },
  ];
  return [
    { kind: 'title', words: runTitle(store, run) },
    ...caveatsOutline(run),
    ...(statusOf(run) === 'ok' ? [] : warning),
  ];
}
