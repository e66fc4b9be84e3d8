import { inputLine, lineOf } from '../analysis/bodies.ts';
import { otherItemCauses, type FailureGroup } from '../analysis/failure-groups.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { ADD_TO_COMMAND, hostsToRerun, rerunOf } from '../analysis/rerun.ts';
import type { Scope } from '../analysis/scope.ts';
import {
  describeCertainty,
  describeReason,
  groupUnfinished,
  NEVER_STARTED,
  wasCutShort,
} from '../analysis/unfinished-groups.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { hintForMessage, hintText } from '../diagnosis/hints.ts';
import type { Locatable } from '../diagnosis/project/places.ts';
import { retryHosts } from '../diagnosis/unfinished.ts';
import { isFailure } from '../store/outcome.ts';
import { hostLabel, type Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Location } from '../store/task.ts';
import { plural, someOf } from '../util/words.ts';
import type { Draft, Outline, Room, Words } from './outline.ts';

// The parts of a report that tell what went wrong in one run.

export type FailureRoom = Room<
  'hosts' | 'stoppedHosts' | 'causeLines' | 'toleratedLines' | 'errorLines' | 'itemCauses'
>;

export const atLine = (run: Run, line: number | null): string =>
  inputLine(run, line) === null ? '' : `, log line ${line}`;

/** What stands under a cause: what it usually means, and where it is written. */
export function helpOutline(of: Locatable): Draft {
  const hint = 'entry' in of ? of.task.run.entries.hint(of.entry) : hintForMessage(of.text);
  const hints: Draft = hint === null ? [] : [{ kind: 'item', words: [hintText(hint)] }];
  return [...hints, { kind: 'source', of }];
}

export function errorsOutline(run: Run, mostLines: number): Draft {
  return fatalErrors(run).flatMap((error): Draft => [
    { kind: 'heading', words: [`Stopped by an error${atLine(run, error.line)}`] },
    { kind: 'quote', text: error.text, mostLines },
    ...helpOutline(error),
  ]);
}

export function failureOutline(group: FailureGroup, room: FailureRoom): Draft {
  const { outcome, cause, first, locations, hosts, tasks } = group;
  const isReal = isFailure(outcome);
  const mostLines = isReal ? room.causeLines : room.toleratedLines;
  const heading: Words = [
    `${isReal ? outcome.toUpperCase() : outcome} on ${plural(hosts.length, 'host')}: `,
    { name: nameOf(first.task) },
    tasks.length > 1 ? ` and ${plural(tasks.length - 1, 'more task')}` : '',
  ];
  const mostHosts = isReal ? room.hosts : Math.min(room.hosts, room.toleratedLines);
  const places = locations.slice(0, mostHosts).map((location) => placeOf(location, first));
  if (locations.length > places.length) places.at(-1)?.push(`, and ${locations.length - places.length} more`);
  return [
    { kind: 'heading', words: heading },
    ...places.map((words) => ({ kind: 'item', words }) as const),
    { kind: 'quote', text: cause, mostLines },
    // What was ignored or rescued needs no fix, so it gets these only where there is room for everything.
    ...(isReal || mostLines === Infinity ? helpOutline(first) : []),
    ...itemsOutline(group, isReal ? room.itemCauses : room.toleratedLines - 1, mostLines),
  ];
}

/** The task is named where it is not the one in the heading. */
function placeOf({ task, entry }: Location, first: Location): Words {
  const { run } = task;
  const inTask: Words = task.name === first.task.name ? [] : [', in ', { name: nameOf(task) }];
  return [{ hosts: hostLabel(run.hostName(entry)) }, atLine(run, lineOf(run, entry)), ...inTask];
}

/** A loop is grouped by its first failed item, and later ones may have failed for other reasons. */
function itemsOutline(group: FailureGroup, most: number, mostLines: number): Outline {
  const items = otherItemCauses(group);
  const outline = items.slice(0, most).flatMap(({ location, cause }): Outline => [
    { kind: 'item', words: ['Another item, on ', ...placeOf(location, group.first)] },
    { kind: 'quote', text: cause, mostLines },
  ]);
  if (items.length <= most) return outline;
  return [...outline, { kind: 'item', words: [`${plural(items.length - most, 'more cause')} in other items`] }];
}

/** The hosts that were stopped without failing, then what to run again. */
export function unfinishedOutline(store: Store, scope: Scope, room: FailureRoom): Outline {
  const { run } = scope;
  const isWanted = (host: string) => scope.hasHostNamed(host);
  const outline = groupUnfinished(run, isWanted).flatMap(({ hosts, isCertain, reason, lastTask }): Outline => [
    {
      kind: 'heading',
      words: [`${plural(hosts.length, 'host')} ${describeCertainty(isCertain)}: ${describeReason(reason)}`],
    },
    {
      kind: 'item',
      words: [
        { hosts: someOf(hosts, room.stoppedHosts) },
        ...(lastTask ? [isCertain ? ', stopped after ' : ', last seen in ', { name: nameOf(lastTask) }] : []),
      ],
    },
  ]);
  return [...outline, ...rerunOutline(run, hostsToRerun(store, run), isWanted)];
}

function rerunOutline(run: Run, open: string[], isWanted: (host: string) => boolean): Outline {
  const item = (...words: Words): Outline[number] => ({ kind: 'item', words });
  const { limit, command, gaps } = rerunOf(run, open.filter(isWanted));
  const madeGood = retryHosts(run).length - open.length;
  const later: Outline =
    madeGood > 0 ? [{ kind: 'line', words: [`A later run passed on ${plural(madeGood, 'host')} of these.`] }] : [];
  const gapItems = gaps.map((gap) => item({ log: gap }));
  if (limit === null) return [...later, ...gapItems, ...(wasCutShort(run) ? [item(NEVER_STARTED)] : [])];
  return [
    ...later,
    { kind: 'heading', words: ['To run these hosts again: ', { hosts: limit }] },
    item(ADD_TO_COMMAND, ...(command === null ? [] : [' The input shows: ', { log: command }])),
    ...gapItems,
    ...retryCautions(run).map((caution) => item(caution)),
  ];
}

/** What a run limited to the retry hosts would miss. */
export function retryCautions(run: Run): string[] {
  const unsure = groupUnfinished(run).flatMap(({ hosts, isCertain }) => (isCertain ? [] : hosts));
  return [
    ...(unsure.length > 0 ? [`This leaves out ${plural(unsure.length, 'host')} that may not have finished.`] : []),
    ...(wasCutShort(run) ? [`${NEVER_STARTED} Their hosts are not in this list.`] : []),
  ];
}
