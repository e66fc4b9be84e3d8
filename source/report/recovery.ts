import { describeStates, remarksOnStates } from '../analysis/hosts/words.ts';
import { labelOfCommand, nameOf } from '../analysis/outcome-words.ts';
import {
  ADD_TO_COMMAND,
  describeRepeated,
  hostsToRerun,
  leftOutOfLimit,
  rerunOf,
  widerLimit,
} from '../analysis/rerun.ts';
import { isRemembered } from '../analysis/owed.ts';
import type { Scope } from '../analysis/scope.ts';
import { describeCertainty, describeReason, groupUnfinished, placeOfStop } from '../analysis/unfinished-groups.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { jobOf } from '../diagnosis/jobs.ts';
import { plannedPlayOf } from '../diagnosis/planned.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { grouped, plural } from '../util/words.ts';
import { hostWords, item, type ReportContent } from './content.ts';

// The parts of a report that tell what a run left undone, and what to run next.

/** The hosts that were stopped without failing. */
export function unfinishedContent(scope: Scope, mostHosts: number): ReportContent {
  return groupUnfinished(scope.run, (host) => scope.hasHostNamed(host)).flatMap((group): ReportContent => {
    const { hosts, isCertain, reason } = group;
    const [words, task] = placeOfStop(group) ?? [];
    return [
      {
        kind: 'heading',
        words: [`${plural(hosts.length, 'host')} ${describeCertainty(isCertain)}: ${describeReason(reason)}`],
      },
      item(hostWords(hosts, mostHosts), ...(task ? [`, ${words} `, { name: nameOf(task) }] : [])),
    ];
  });
}

/** The number of hosts in each state, if that adds anything to the run's outcome. */
export function statesContent(scope: Scope): ReportContent {
  const { run } = scope;
  if (statusOf(run) === 'ok' && !endingOf(run).playsNotStarted() && !run.inventory) return [];
  const hosts = endingOf(run)
    .hosts()
    .filter(({ host }) => scope.hasHostNamed(host));
  const isNews = hosts.some(({ state }) => state === 'stopped' || state === 'not-reached');
  const remarks = isNews || statusOf(run) !== 'ok' || run.inventory ? remarksContent(run) : [];
  // Without a heading, the remarks would seem to be about the cause above them.
  const title = hosts.length > 0 ? `Hosts: ${describeStates(hosts)}; --by-host lists them` : 'Hosts and plays';
  return isNews || remarks.length > 0 ? [{ kind: 'heading', words: [title] }, ...remarks] : [];
}

export const remarksContent = (run: Run): ReportContent => remarksOnStates(run).map((remark) => item(...remark));

const NO_PLAYBOOK =
  'playbill could not match this run to its playbook. Look for tasks with a condition such as `when: result is changed`, because a second run may skip them.';

/**
 * The advice for the user's own recording: run the same command with `--resume`. Only `y r` offers a narrower limit.
 */
function resumeContent(store: Store, run: Run): ReportContent {
  if (run.isCheckMode || !jobOf(store, run).unresolved.includes(run)) return [];
  return [
    { kind: 'heading', words: ['To finish: fix the cause, and start the same command with playbill run --resume'] },
    ...describeRepeated(run, null).map((log) => item({ log })),
    ...(run.plays.every((batch) => batch.tasks.length === 0 || plannedPlayOf(batch)?.script)
      ? []
      : [item(NO_PLAYBOOK)]),
  ];
}

export function rerunContent(store: Store, scope: Scope): ReportContent {
  const { run } = scope;
  if (isRemembered(run) && run.plays.length > 0) return resumeContent(store, run);
  const isWanted = (host: string) => scope.hasHostNamed(host);
  const open = hostsToRerun(store, run);
  const { limit, command, gaps, effects } = rerunOf(run, open.filter(isWanted));
  const wider = widerLimit(store, run, isWanted);
  const passedLater = endingOf(run).retryHosts().length - open.length;
  const content: ReportContent =
    passedLater > 0 ? [{ kind: 'line', words: [`${grouped(passedLater)} of these hosts passed in a later run.`] }] : [];
  const howToUse = item(ADD_TO_COMMAND, ...(command === null ? [] : [` ${labelOfCommand(run)}: `, { log: command }]));
  const sentences = [
    ...[...gaps, ...effects].map((log) => [{ log }]),
    ...(limit === null ? [] : leftOutOfLimit(store, run)),
  ];
  if (limit !== null)
    content.push({ kind: 'heading', words: ['To run these hosts again: ', { hosts: limit }] }, howToUse);
  content.push(...sentences.map((sentence) => item(...sentence)));
  if (wider === null) return content;
  const title = limit === null ? 'To run the hosts not reached: ' : 'To run the hosts not reached too: ';
  return [...content, { kind: 'heading', words: [title, { hosts: wider }] }, ...(limit === null ? [howToUse] : [])];
}
