import { inputLine, lineOf } from '../analysis/bodies.ts';
import { groupFailures, type FailureGroup } from '../analysis/failure-groups.ts';
import { describeFilter } from '../analysis/filter.ts';
import { describeOutcome, describeTolerated, hostLabel, nameOf, playbookName } from '../analysis/outcome-words.ts';
import { totalOf, worstOf, type Scope } from '../analysis/scope.ts';
import { describeTime, slowestFirst } from '../analysis/timings.ts';
import { isFailure } from '../store/outcome.ts';
import { checkRecap, describeGaps } from '../diagnosis/recap-check.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { failedHosts, statusOf } from '../diagnosis/verdict.ts';
import { duration, plural, someOf } from '../util/words.ts';
import type { Outline, Words } from './outline.ts';

const MOST = {
  causes: 5,
  toleratedCauses: 2,
  causeLines: 4,
  errorLines: 14,
  hosts: 3,
  slowTasks: 3,
  matchingTasks: 20,
  mismatches: 3,
};

/** With more runs than this, all but the last and the last that failed get their outcome and first cause alone. */
const MOST_RUNS_IN_FULL = 2;

export function summary(store: Store, scopes: Scope[]): Outline {
  const lastFailed = scopes.findLast(({ run }) => statusOf(run) === 'failed');
  const filters = scopes[0] ? describeFilter(scopes[0].filter) : [];
  const outline = scopes.flatMap((scope): Outline => {
    const title = { kind: 'title', words: runTitle(store, scope.run) } as const;
    const isFull = scopes.length <= MOST_RUNS_IN_FULL || scope === lastFailed || scope === scopes.at(-1);
    if (isFull)
      return [
        title,
        ...caveats(scope.run),
        ...failures(scope),
        ...matching(scope),
        ...slowest(scope),
        ...recap(scope.run),
      ];
    const cause = scope.run.error?.text ?? groupFailures(scope).find(({ outcome }) => isFailure(outcome))?.cause;
    const quote: Outline = cause === undefined ? [] : [{ kind: 'quote', text: cause, mostLines: 1 }];
    return [{ ...title, kind: 'line' }, ...caveats(scope.run), ...quote];
  });
  return filters.length > 0
    ? [{ kind: 'line', words: ['Narrowed to ', { log: filters.join(', ') }] }, ...outline]
    : outline;
}

export function runTitle(store: Store, run: Run): Words {
  const playbook = playbookName(run);
  const facts = [describeOutcome(run), duration(run.duration), ...describeTolerated(run)].filter(Boolean);
  return [
    { log: run.source.name },
    store.runs.length > 1 ? `, run ${store.numberOf(run)} of ${store.runs.length}` : '',
    ...(playbook ? [', ', { log: playbook }] : []),
    `: ${facts.join(', ')}`,
  ];
}

const caveats = (run: Run): Outline => [...run.caveats].map((caveat) => ({ kind: 'item', words: [{ log: caveat }] }));

export const atLine = (run: Run, line: number | null): string =>
  inputLine(run, line) === null ? '' : `, line ${line}`;

function failures(scope: Scope): Outline {
  const { run } = scope;
  const groups = groupFailures(scope);
  const real = groups.filter(({ outcome }) => isFailure(outcome));
  const tolerated = groups.slice(real.length);
  const shown = [...real.slice(0, MOST.causes), ...tolerated.slice(0, MOST.toleratedCauses)];
  const outline = shown.flatMap((group) => failureGroup(run, group));
  if (run.error) {
    const heading = `Stopped by an error${atLine(run, run.error.line)}`;
    outline.unshift(
      { kind: 'heading', words: [heading] },
      { kind: 'quote', text: run.error.text, mostLines: MOST.errorLines },
    );
  }
  if (groups.length > shown.length) {
    outline.push({
      kind: 'line',
      words: [`${plural(groups.length - shown.length, 'more cause')}: narrow with --host or --status, or use --json.`],
    });
  }
  const hosts = failedHosts(run).filter((host) => host && (scope.filter.hosts?.matches(host) ?? true));
  if (hosts.length > 0)
    outline.push({
      kind: 'heading',
      words: ['To run the failed hosts again: ', { log: `--limit ${shellWord(hosts.join(','))}` }],
    });
  return outline;
}

function failureGroup(run: Run, { outcome, cause, first, spots, hosts, tasks }: FailureGroup): Outline {
  const more = tasks.length > 1 ? ` and ${plural(tasks.length - 1, 'more task')}` : '';
  const isReal = isFailure(outcome);
  const heading: Words = [
    `${isReal ? outcome.toUpperCase() : outcome} on ${plural(hosts.length, 'host')}: `,
    { log: nameOf(first.task) },
    more,
  ];
  const places = spots
    .slice(0, isReal ? MOST.hosts : 1)
    .map(({ entry }): Words => [{ log: hostLabel(run.hostName(entry)) }, atLine(run, lineOf(run, entry))]);
  if (spots.length > places.length) places.at(-1)?.push(`, and ${spots.length - places.length} more`);
  return [
    { kind: 'heading', words: heading },
    ...places.map((words) => ({ kind: 'item', words }) as const),
    { kind: 'quote', text: cause, mostLines: isReal ? MOST.causeLines : 1 },
  ];
}

const shellWord = (text: string) => (/^[\w.,:@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

/** A filter asks for some tasks, whether or not they failed. */
function matching(scope: Scope): Outline {
  if (!scope.isNarrowed) return [];
  const tasks = scope.tasks();
  const isListed = scope.filter.search !== null || scope.filter.outcomes !== null;
  const items = tasks.slice(0, isListed ? MOST.matchingTasks : 0).map((task): Outline[number] => {
    const counts = scope.counts(task);
    const facts = ` (${worstOf(counts) ?? 'no result'}, ${plural(totalOf(counts), 'result')}${atLine(scope.run, task.line)})`;
    return { kind: 'item', words: [{ log: nameOf(task) }, facts] };
  });
  const rest = isListed && tasks.length > items.length ? `; the first ${items.length}` : '';
  return [{ kind: 'heading', words: [`${plural(tasks.length, 'task')} matched${rest}`] }, ...items];
}

function slowest(scope: Scope): Outline {
  const tasks = slowestFirst(scope).slice(0, MOST.slowTasks);
  const items = tasks.map((task): Outline[number] => ({
    kind: 'item',
    words: [{ log: nameOf(task) }, `: ${describeTime(task)}`],
  }));
  return items.length > 0 ? [{ kind: 'heading', words: ['Slowest tasks'] }, ...items] : [];
}

function recap(run: Run): Outline {
  const check = checkRecap(run);
  if (!check)
    return run.isAdHoc || run.error
      ? []
      : [{ kind: 'line', words: ['There is no recap to check the results against.'] }];
  if (check.mismatches.length === 0) return [{ kind: 'line', words: ["The results add up to Ansible's recap."] }];
  const gaps = check.mismatches.map((mismatch) => `${mismatch.host} (${describeGaps(mismatch)})`);
  return [
    { kind: 'heading', words: [`The results do not add up to Ansible's recap on ${plural(gaps.length, 'host')}`] },
    { kind: 'item', words: ['The recap has: ', { log: someOf(gaps, MOST.mismatches) }] },
    { kind: 'item', words: [`Likely reason: ${check.reason}.`] },
  ];
}
