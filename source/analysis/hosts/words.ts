import {
  endingOf,
  HOST_STATES,
  type HostEnding,
  type HostState,
  type MissedPlay,
} from '../../diagnosis/ending/ending.ts';
import type { Run } from '../../store/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { jqPath } from '../../util/json-value.ts';
import { listed, type Sentence } from '../../util/sentence.ts';
import { grouped, plural, someOf } from '../../util/words.ts';
import { nameOf } from '../outcome-words.ts';
import { describeReason, placeOfStop } from '../unfinished-groups.ts';
import type { Trait } from './in-common.ts';

// Wording shared by the hosts view and the reports.

export const stateWord = (state: HostState): string => state.replace('-', ' ');

/** Counts the hosts in each state, such as "1 failed, 1 stopped, 5 not reached, 2 finished". */
export function describeStates(hosts: readonly Pick<HostEnding, 'state'>[]): string {
  const byState = groupBy(hosts, ({ state }) => state);
  return HOST_STATES.flatMap((state) => {
    const count = byState.get(state)?.length;
    return count ? `${grouped(count)} ${stateWord(state)}` : [];
  }).join(', ');
}

export const GAVE_UP = 'Ansible gave up here, so any later batch or play never started.';

const quoted = (name: string): Sentence => ['"', { name }, '"'];

const describeMissed = ({ name, batches, mayHaveOtherHosts }: MissedPlay): Sentence => [
  batches.length > 0 ? `${mayHaveOtherHosts ? 'any' : 'a'} later batch of ` : '',
  ...quoted(name),
];

/** Formats a task's name. The caller passes this in, because the screen and the reports write the role differently. */
type NameOfTask = typeof nameOf;

/**
 * Explains a host's state, in words that suit one host or many. Null for a host that finished, failed or was
 * unreachable.
 */
export function explainState(
  run: Run,
  { state, stop, missed, isNamed }: HostEnding,
  nameOfTask: NameOfTask = nameOf,
): Sentence | null {
  if (state === 'finished' || state === 'failed' || state === 'unreachable') return null;
  const unnamed = isNamed ? '' : ' The log never names the host, so a --limit may have left it out.';
  if (stop) {
    const [words, task] = placeOfStop(stop) ?? [];
    const lead = `${stop.isCertain ? 'Did not finish' : 'May not have finished'}: ${describeReason(stop.reason)}`;
    return [lead, ...(task ? [`; ${words} `, ...quoted(nameOfTask(task))] : []), '.'];
  }
  if (missed && state === 'not-reached')
    return ['Targeted by ', ...describeMissed(missed), `, which never started.${unnamed}`];
  if (missed) return ['Possibly targeted by ', ...describeMissed(missed), `, which the log does not show.${unnamed}`];
  if (endingOf(run).evidence === 'playbook' && !isNamed)
    return [`A play for this host started, but the host has no result in it.${unnamed}`];
  const reason = endingOf(run).wasCutShort() ? GAVE_UP : 'The log does not show that the run came to its end.';
  return [`${reason} It is not known whether more tasks were to run here.${unnamed}`];
}

const MOST_PLAYS = 5;

/** Caveats about a run's host states and lost handlers. */
export function remarksOnStates(run: Run): Sentence[] {
  const outsideLimit = endingOf(run).hostsOutsideLimit();
  const unstarted = endingOf(run).playsNotStarted() ?? [];
  const doubt = endingOf(run).lostHandlers()?.doubt;
  const remarks: Sentence[] = run.mismatches.map((name) => [{ name }]);
  if (unstarted.length > 0) {
    const rest = unstarted.length > MOST_PLAYS ? ` and ${unstarted.length - MOST_PLAYS} more` : '';
    const isOpen = unstarted.some(({ mayHaveOtherHosts }) => mayHaveOtherHosts);
    const open = isOpen ? ` Not all of their hosts are known${run.inventory ? '' : ' without the inventory'}.` : '';
    const plays = listed(unstarted.slice(0, MOST_PLAYS).map(describeMissed));
    remarks.push([endingOf(run).isOver() ? 'Never started: ' : 'Not in the log: ', ...plays, `${rest}.${open}`]);
  }
  if (outsideLimit.length > 0) {
    const lead = `The plays target ${plural(outsideLimit.length, 'host')} that the log never names, probably because of a --limit or another inventory: `;
    remarks.push([lead, { hosts: someOf(outsideLimit, 5) }, '.']);
  }
  return doubt ? [...remarks, ['playbill cannot be sure which handlers never ran: ', { name: doubt }, '.']] : remarks;
}

export const IN_COMMON = 'What these hosts share, unlike those that passed';

/** Describes a trait. For a field the sentence ends in "is", and the caller adds the value. */
export function describeTrait(trait: Trait, nameOfTask: NameOfTask = nameOf): Sentence {
  if (trait.kind === 'group') return ['they are in the group ', { name: trait.group }];
  const task = quoted(nameOfTask(trait.task));
  return trait.kind === 'status'
    ? [...task, ` was ${trait.outcome}`]
    : ['in ', ...task, ', ', { name: jqPath(trait.path) }, ' is'];
}
