import { Flag, type Entry } from '../store/entries.ts';
import { SEVERITY, type Outcome } from '../store/outcome.ts';
import { splitRole, type Location, type Task } from '../store/task.ts';
import { perRevision, type Run } from '../store/run.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { namedHosts } from '../diagnosis/recap-check.ts';
import { didNothing, failedHosts, matchedNoHost, statusOf } from '../diagnosis/verdict.ts';
import { grouped, plural } from '../util/words.ts';
import { groupBy } from '../util/group-by.ts';
import { describeFilter, type Filter } from './filter.ts';
import type { Counts, Scope } from './scope.ts';

/** Each outcome as a word, so that no status is shown by colour alone. */
export const OUTCOME_WORDS: Record<Outcome, string> = {
  skipped: 'skipped',
  ok: 'ok',
  changed: 'changed',
  ignored: 'ignored',
  rescued: 'rescued',
  unreachable: 'UNREACH',
  failed: 'FAILED',
};

/** Each outcome as one character, for strips and grids. */
export const OUTCOME_MARKS: Record<Outcome, string> = {
  skipped: '-',
  ok: '.',
  changed: 'c',
  ignored: 'i',
  rescued: 'r',
  unreachable: 'U',
  failed: 'F',
};

export const MARKS_LEGEND = '. ok  c changed  - skipped  i ignored  r rescued  U unreachable  F failed';

/**
 * How many hosts a run has. With an inventory, this includes those that a failed run never reached, as the hosts view
 * does.
 */
export const hostCount = (run: Run): number =>
  run.inventory && statusOf(run) !== 'ok' ? endingOf(run).hosts().length : namedHosts(run).length;

/** "FAILED on 3 of 11 hosts": what became of a run, in a few words. */
export const describeOutcome = perRevision((run): string => {
  const status = statusOf(run);
  const [failed, hosts] = [failedHosts(run).length, hostCount(run)];
  const where = failed > 0 ? ` on ${grouped(failed)} of ${plural(hosts, 'host')}` : '';
  if (run.ending) return `${status.toUpperCase()}${where}, ${run.ending}`;
  if (status === 'incomplete' && run.unread.length > 0) return 'INCOMPLETE, partly unread';
  if (endingOf(run).failedByExitAlone())
    return `FAILED, ${run.exit?.status ? `exit status ${run.exit.status}` : 'says its wrapper'}`;
  if (status === 'incomplete') return run.recap || run.fetch ? 'INCOMPLETE' : 'INCOMPLETE, no recap';
  if (run.fetch) return status === 'ok' ? 'OK' : 'FAILED';
  if (didNothing(run)) return matchedNoHost(run) ? 'NO HOST MATCHED' : 'NO HOST RAN ANYTHING';
  if (status === 'ok' && failed > 0) return `OK once the failure${where} was cleared`;
  if (status === 'ok') return `OK on ${plural(hosts, 'host')}`;
  if (fatalErrors(run).length > 0) return `FAILED${where}, stopped by an error`;
  const unfinished = endingOf(run).unfinishedHosts();
  const wasAborted = unfinished.some(({ isCertain }) => isCertain) || run.plays.at(-1)?.wasAborted;
  return wasAborted ? `FAILED${where}, aborted` : `FAILED${where}`;
});

/** An outcome as a word, which says so if a rescue is only inferred. */
export function outcomeWord({ task: { run }, entry }: Location): string {
  const outcome = run.entries.outcome(entry);
  return outcome === 'rescued' && run.entries.has(run.entries.resultOf(entry), Flag.probable)
    ? 'probably rescued'
    : outcome;
}

/** Counts a run's ignored and rescued failures, such as "5 errors ignored" and "1 rescued". */
export const describeTolerated = perRevision((run): string[] => {
  const byWord = groupBy(run.failures(), outcomeWord);
  return ['ignored', 'rescued', 'probably rescued'].flatMap((word) => {
    const count = byWord.get(word)?.length;
    return count ? `${word === 'ignored' ? plural(count, 'error') : count} ${word}` : [];
  });
});

/** Counts the ignored and rescued failures of a play or a role, such as "2 ignored, 1 rescued". */
export const countTolerated = (counts: Counts): string =>
  (['ignored', 'rescued'] as const)
    .flatMap((outcome) => (counts[SEVERITY[outcome]] ? `${grouped(counts[SEVERITY[outcome]] ?? 0)} ${outcome}` : []))
    .join(', ');

/** A run's name: its playbook's file, or else its first play. */
export const nameOfRun = (run: Run): string =>
  playbookName(run) ?? (run.isAdHoc ? 'ad-hoc command' : (run.plays[0]?.name ?? ''));

export function playbookName({ playbook }: Run): string | null {
  // ansible-runner's events use this playbook name for an ad-hoc command.
  return playbook === '__adhoc_playbook__' ? 'ad-hoc command' : (playbook?.replace(/.*\//, '') ?? null);
}

/** The name of a task or a play, or a placeholder if the input has none. */
export const nameOf = ({ name }: { name: string | null }): string => name ?? '(unnamed)';

/** "Install Docker (base)": how the screen names a task of a role. Reports keep Ansible's "base : Install Docker". */
export function taskLabel(task: { name: string | null }): string {
  const { role, rest } = splitRole(nameOf(task));
  return role ? `${rest} (${role})` : rest;
}

/** Counts a loop's items, such as "3 items" or "1 of 3 items failed". Empty for a result that is not a loop. */
export function describeItems({ run: { entries } }: Task, result: Entry): string {
  const items = entries.items(result);
  if (items.length === 0) return '';
  const same = items.filter((item) => entries.status(item) === entries.status(result)).length;
  const count = plural(items.length, 'item');
  return same > 0 && same < items.length ? `${same} of ${count} ${entries.status(result)}` : count;
}

/** The message for an empty list. It blames the filters if there are any, and is `otherwise` if not. */
export function whyEmpty(scope: Scope, otherwise: string): string {
  if (!scope.isNarrowed) return otherwise;
  return `There is nothing to show for ${describeFilter(scope.filter).join(' and ')}. Press Esc to go back.`;
}

/** Adds the filters to a sentence which says that nothing was found. */
export function withFilter(nothing: string, filter: Filter): string {
  const parts = describeFilter(filter);
  return parts.length > 0 ? `${nothing} The filter for ${parts.join(' and ')} may hide something.` : nothing;
}

/** The label for a run's command. Only a recording proves what the command was, while a log just shows some text. */
export const labelOfCommand = ({ record }: Run): string => (record ? 'The command was' : 'The input shows');

/** The details of a run to show to the user, as labels and values. */
export function describeDetails(run: Run): [label: string, value: string][] {
  const facts = {
    'Part of': run.workflow?.name ?? null,
    'Its end': run.exit?.text ?? null,
    Started: run.started,
    Labels: run.labels,
    'Check mode': run.isCheckMode ? 'yes' : null,
  };
  const known = Object.entries(facts).filter((fact): fact is [string, string] => fact[1] !== null);
  const command: [string, string][] = run.command === null ? [] : [[labelOfCommand(run), run.command]];
  return [...command, ...run.details, ...known];
}
