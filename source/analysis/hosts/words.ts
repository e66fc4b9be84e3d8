import { pendingHandlers } from '../../diagnosis/handlers.ts';
import {
  HOST_STATES,
  unnamedHosts,
  unstartedPlays,
  type HostState,
  type Standing,
} from '../../diagnosis/host-states.ts';
import { wasCutShort } from '../../diagnosis/unfinished.ts';
import type { PlannedPlay } from '../../store/plan.ts';
import type { Run } from '../../store/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { jqPath } from '../../util/json-value.ts';
import { grouped, plural, someOf } from '../../util/words.ts';
import { nameOf } from '../outcome-words.ts';
import { describeCertainty, describeReason, placeOfStop } from '../unfinished-groups.ts';
import type { Trait } from './in-common.ts';

// What the hosts view and the reports both say. These sentences hold names from the log and the playbook.

export const stateWord = (state: HostState): string => state.replace('-', ' ');

/** "1 failed, 1 stopped, 5 not reached, 2 finished". */
export function describeStates(hosts: readonly Standing[]): string {
  const byState = groupBy(hosts, ({ state }) => state);
  return HOST_STATES.flatMap((state) => {
    const count = byState.get(state)?.length;
    return count ? `${grouped(count)} ${stateWord(state)}` : [];
  }).join(', ');
}

export const NOT_AGAIN =
  'A second run will not notify a handler again, since the change has been made: run it yourself.';

export const GAVE_UP = 'Ansible gave up here, so any later batch or play never started.';

const describeMissed = ({ name, batches }: PlannedPlay) =>
  batches.length > 0 ? `a later batch of "${name}"` : `"${name}"`;

/** Why a host that did not fail stands where it does. Null for one that finished. */
export function explainState(run: Run, { state, stop, missed, isNamed }: Standing): string | null {
  if (state === 'finished' || state === 'failed' || state === 'unreachable') return null;
  const unnamed = isNamed ? '' : " The log never names it, so it may have been outside the run's --limit.";
  if (stop) {
    const [words, task] = placeOfStop(stop) ?? [];
    return `It ${describeCertainty(stop.isCertain)}: ${describeReason(stop.reason)}${task ? `; ${words} "${nameOf(task)}"` : ''}.`;
  }
  if (missed && state === 'not-reached') return `It is in ${describeMissed(missed)}, which never started.${unnamed}`;
  if (missed) return `It may be in ${describeMissed(missed)}, which the log does not show.${unnamed}`;
  if (run.plan && !isNamed) return `It is in a play that started, and has no result there.${unnamed}`;
  const reason = wasCutShort(run) ? GAVE_UP : 'The log does not show that the run came to its end.';
  return `${reason} Only the playbook tells whether more was to run on this host.${unnamed}`;
}

/** What qualifies the states and the pending handlers of a run. */
export function remarksOnStates(run: Run): string[] {
  const { outsideLimit } = unnamedHosts(run);
  const unstarted = unstartedPlays(run);
  const doubt = pendingHandlers(run)?.doubt;
  const isOpen = unstarted.some(({ mayHaveOtherHosts }) => mayHaveOtherHosts);
  return [
    ...run.misfits,
    unstarted.length > 0 &&
      `${run.recap ? 'Never started' : 'Not in the log'}: ${someOf(unstarted.map(describeMissed), 5)}.`,
    isOpen && `Not all of their hosts are known${run.inventory ? '' : '; the inventory (-i) may tell'}.`,
    outsideLimit.length > 0 &&
      `The log never names ${plural(outsideLimit.length, 'host')} of its plays, probably because of a --limit: ${someOf(outsideLimit, 5)}.`,
    doubt && `Which handlers never ran is not known for certain: ${doubt}.`,
  ].filter((remark) => typeof remark === 'string');
}

export const IN_COMMON = 'True of all these hosts, and of none that passed';

/** For a field, its value goes on from this. */
export function describeTrait(trait: Trait): string {
  if (trait.kind === 'group') return `they are in the group ${trait.group}`;
  const task = `"${nameOf(trait.task)}"`;
  return trait.kind === 'status' ? `${task} was ${trait.outcome}` : `in ${task}, ${jqPath(trait.path)} is`;
}
