import { countChanges } from '../analysis/changes/changed-entries.ts';
import { findChanges } from '../analysis/changes/changes.ts';
import { describeAmount } from '../analysis/changes/words.ts';
import { groupFailures, type FailureGroup } from '../analysis/failure-groups.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { totalOf, worstOf, type Scope } from '../analysis/scope.ts';
import { describeTime, slowestFirst } from '../analysis/timings.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { checkRecap, describeGaps, describeHidden } from '../diagnosis/recap-check.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import { isFailure } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { UNPACED } from '../util/pace.ts';
import { atOnce } from '../util/incremental.ts';
import { plural, someOf } from '../util/words.ts';
import { atLine, errorsContent, failureContent } from './failures.ts';
import { toFixContent, wouldChangeContent } from './next-steps.ts';
import { roomFor, type Draft, type ReportContent, type Words } from './content.ts';
import { lastOfDeployments, owedContent, resumedContent } from './owed.ts';
import { rerunContent, statesContent, unfinishedContent } from './recovery.ts';
import { caveatsContent, jobsContent, runTitle } from './run-title.ts';

const USUAL_ROOM = {
  /**
   * With more runs than this, only a few are shown in full: the last run that failed, and the deciding runs of its job
   * and of the last job. The others get their outcome and their first cause.
   */
  runs: 2,
  causes: 8,
  toleratedCauses: 2,
  itemCauses: 2,
  causeLines: 4,
  toleratedLines: 1,
  errorLines: 14,
  hosts: 3,
  stoppedHosts: 10,
  matchingTasks: 20,
  mismatches: 3,
};
type SummaryRoom = typeof USUAL_ROOM;

const SLOWEST_TASKS = 3;

/** One run's part of the report. */
interface Section {
  scope: Scope;
  isFull: boolean;
  isLastOfDeployment: boolean;
  real: FailureGroup[];
  tolerated: FailureGroup[];
}

export const summary = (store: Store, scopes: Scope[], showsAll: boolean): Draft =>
  draftOf(store, scopes, showsAll, null);

/** The summary that `playbill run` prints at its end. What to do next, or what a dry run would change, comes first. */
export async function closingSummary(store: Store, scopes: Scope[]): Promise<Draft> {
  const leads = new Map<Scope, ReportContent>();
  for (const scope of scopes) {
    const isDry = scope.run.isCheckMode && (statusOf(scope.run) === 'ok' || countChanges(scope).tasks > 0);
    const changes = isDry ? wouldChangeContent(scope, await findChanges(scope, UNPACED)) : [];
    leads.set(scope, [...toFixContent(store, scope), ...changes]);
  }
  return draftOf(store, scopes, false, leads);
}

function draftOf(store: Store, scopes: Scope[], showsAll: boolean, leads: Map<Scope, ReportContent> | null): Draft {
  const room = roomFor(USUAL_ROOM, showsAll);
  const lastFailed = scopes.findLast(({ run }) => statusOf(run) === 'failed');
  const runs = scopes.map(({ run }) => run);
  const leading = [lastFailed, scopes.at(-1)].flatMap((scope) => (scope ? jobOf(store, scope.run).deciding : []));
  const last = lastOfDeployments(scopes);
  const sections = scopes.map((scope): Section => {
    const groups = atOnce(groupFailures(scope));
    return {
      scope,
      isFull: scopes.length <= room.runs || scope === lastFailed || leading.includes(scope.run),
      isLastOfDeployment: last.has(scope.run),
      real: groups.filter(({ outcome }) => isFailure(outcome)),
      tolerated: groups.filter(({ outcome }) => !isFailure(outcome)),
    };
  });
  // Ignored and rescued failures are left out if there is no room for every real one.
  const dropsRealCause = sections.some((section) =>
    section.isFull ? section.real.length > room.causes : realCauses(section).length > 1,
  );
  const fullRoom = dropsRealCause ? { ...room, toleratedCauses: 0 } : room;
  const parts = sections.flatMap((section): Draft =>
    section.isFull ? inFull(store, section, fullRoom, leads?.get(section.scope)) : inBrief(store, section),
  );
  return [...jobsContent(store, runs), ...parts];
}

const realCauses = ({ scope, real }: Section) => [
  ...fatalErrors(scope.run).map(({ text }) => text),
  ...real.map(({ cause }) => cause),
];

function leftOut(count: number): ReportContent {
  return count > 0 ? [{ kind: 'line', words: [`${plural(count, 'more cause')}; --all shows every one.`] }] : [];
}

function inBrief(store: Store, section: Section): ReportContent {
  const { run } = section.scope;
  const causes = realCauses(section);
  return [
    { kind: 'line', words: runTitle(store, run) },
    ...caveatsContent(run),
    ...causes.slice(0, 1).map((text) => ({ kind: 'quote', text, mostLines: 1 }) as const),
    ...leftOut(causes.length - 1),
    ...owedContent(store, section.scope, USUAL_ROOM.stoppedHosts, section.isLastOfDeployment),
  ];
}

/** The full summary of one run. With a `lead`, that and the other things to do come before the causes. */
function inFull(store: Store, section: Section, room: SummaryRoom, lead?: ReportContent): Draft {
  const { scope, real, tolerated, isLastOfDeployment } = section;
  const { run } = scope;
  const shown = [...real.slice(0, room.causes), ...tolerated.slice(0, room.toleratedCauses)];
  const toDo = [
    ...resumedContent(scope, room.stoppedHosts),
    ...owedContent(store, scope, room.stoppedHosts, isLastOfDeployment),
    ...rerunContent(store, scope),
  ];
  return [
    { kind: 'title', words: runTitle(store, run) },
    ...caveatsContent(run),
    ...(lead ? [...lead, ...toDo] : []),
    ...errorsContent(run, room.errorLines),
    ...shown.flatMap((group) => failureContent(group, room)),
    ...leftOut(real.length + tolerated.length - shown.length),
    ...unfinishedContent(scope, room.stoppedHosts),
    ...statesContent(scope),
    ...(lead ? [] : toDo),
    ...matching(scope, room),
    ...slowest(scope),
    ...(lead && run.isCheckMode ? [] : changed(scope)),
    ...recap(run, room),
  ];
}

function changed(scope: Scope): ReportContent {
  const amount = countChanges(scope);
  return amount.tasks > 0
    ? [{ kind: 'line', words: [`${describeAmount(scope.run, amount)}. Use --changes to list them.`] }]
    : [];
}

/** Under a filter, the tasks that match, whether or not they failed. */
function matching(scope: Scope, room: SummaryRoom): ReportContent {
  if (!scope.isNarrowed) return [];
  const { run, filter } = scope;
  const hosts = [...run.hosts.all, ...(run.recap?.keys() ?? [])];
  if (filter.hosts && !hosts.some((host) => scope.hasHostNamed(host)))
    return [{ kind: 'heading', words: ['No host of this run matches ', { name: filter.hosts.text }] }];
  const tasks = scope.tasks();
  const isListed = scope.filter.search !== null || scope.filter.outcomes !== null;
  const items = tasks.slice(0, isListed ? room.matchingTasks : 0).map((task): ReportContent[number] => {
    const counts = scope.counts(task);
    const facts = ` (${worstOf(counts) ?? 'no result'}, ${plural(totalOf(counts), 'result')}${atLine(scope.run, task.first.line)})`;
    return { kind: 'item', words: [{ name: nameOf(task) }, facts] };
  });
  const rest = isListed && tasks.length > items.length ? `; showing the first ${items.length}` : '';
  return [{ kind: 'heading', words: [`${plural(tasks.length, 'task')} matched${rest}`] }, ...items];
}

function slowest(scope: Scope): ReportContent {
  const tasks = slowestFirst(scope).slice(0, SLOWEST_TASKS);
  const items = tasks.map((task): ReportContent[number] => ({
    kind: 'item',
    words: [{ name: nameOf(task) }, `: ${describeTime(task)}`],
  }));
  return items.length > 0 ? [{ kind: 'heading', words: ['Slowest tasks'] }, ...items] : [];
}

function recap(run: Run, room: SummaryRoom): ReportContent {
  const check = checkRecap(run);
  if (!check) {
    if (run.isAdHoc) return [];
    const task = run.plays.at(-1)?.tasks.at(-1);
    const ending: Words = task?.name ? ['The log ends in the task "', { name: task.name }, '".'] : [];
    const words =
      fatalErrors(run).length > 0
        ? ending
        : [...ending, `${ending.length > 0 ? ' ' : ''}There is no recap to check the results against.`];
    return words.length > 0 ? [{ kind: 'line', words }] : [];
  }
  if (check.agrees) return [{ kind: 'line', words: ["The results add up to Ansible's recap."] }];
  if (check.isHidden) return [{ kind: 'line', words: [describeHidden(check)] }];
  if (run.unread.length > 0) return [{ kind: 'line', words: [`The results cannot be checked: ${check.reason}.`] }];
  const gaps = check.mismatches.map((mismatch) => `${mismatch.host} (${describeGaps(mismatch)})`);
  return [
    { kind: 'heading', words: [`The results do not add up to Ansible's recap on ${plural(gaps.length, 'host')}`] },
    { kind: 'item', words: ['The recap has: ', { hosts: someOf(gaps, room.mismatches) }] },
    { kind: 'item', words: [`Likely reason: ${check.reason}.`] },
  ];
}
