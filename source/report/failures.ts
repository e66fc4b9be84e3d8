import { inputLine, lineOf } from '../analysis/bodies.ts';
import { otherItemCauses, type FailureGroup } from '../analysis/failure-groups.ts';
import { nameOf, outcomeWord } from '../analysis/outcome-words.ts';
import { adviceOnHandlers, losesHandler } from '../analysis/owed.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { hintForMessage, hintText } from '../diagnosis/hints.ts';
import type { Locatable } from '../project/places.ts';
import { isFailure } from '../store/outcome.ts';
import { hostLabel, type Run } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { plural } from '../util/words.ts';
import { item, type Draft, type ReportContent, type Room, type Words } from './content.ts';

// The parts of a report that tell what went wrong in one run.

export type FailureRoom = Room<'hosts' | 'causeLines' | 'toleratedLines' | 'errorLines' | 'itemCauses'>;

export const atLine = (run: Run, line: number | null): string =>
  inputLine(run, line) === null ? '' : `, log line ${line}`;

/** The lines below a cause: its hint, and placeholders for its source and its variables. */
export function helpContent(of: Locatable): Draft {
  const hint = 'entry' in of ? of.task.run.entries.hint(of.entry) : hintForMessage(of.text);
  const hints: Draft = hint === null ? [] : [{ kind: 'item', words: [hintText(hint)] }];
  return [...hints, { kind: 'source', of }, ...('entry' in of ? [{ kind: 'why', of } as const] : [])];
}

export function errorsContent(run: Run, mostLines: number): Draft {
  return fatalErrors(run).flatMap((error): Draft => [
    { kind: 'heading', words: [`Stopped by an error${atLine(run, error.line)}`] },
    { kind: 'quote', text: error.text, mostLines },
    ...helpContent(error),
  ]);
}

export function failureContent(group: FailureGroup, room: FailureRoom): Draft {
  const { outcome, cause, first, locations, hosts, tasks } = group;
  const isReal = isFailure(outcome);
  const mostLines = isReal ? room.causeLines : room.toleratedLines;
  const heading: Words = [
    `${isReal ? outcome.toUpperCase() : outcomeWord(first)} on ${plural(hosts.length, 'host')}: `,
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
    // An ignored or rescued failure needs no fix, so it gets a hint and a source only with `--all`.
    ...(isReal || mostLines === Infinity ? helpContent(first) : []),
    ...(isReal && losesHandler(first.task) ? [item(adviceOnHandlers(first.task.run))] : []),
    ...itemsContent(group, isReal ? room.itemCauses : room.toleratedLines - 1, mostLines),
  ];
}

/** A failure's host and log line, and its task if that is not the one in the heading. */
function placeOf({ task, entry }: Location, first: Location): Words {
  const { run } = task;
  const inTask: Words = task.name === first.task.name ? [] : [', in ', { name: nameOf(task) }];
  return [{ hosts: hostLabel(run.hostName(entry)) }, atLine(run, lineOf(run, entry)), ...inTask];
}

/** The causes of a loop's other failed items. A loop is grouped by its first failed item, and others may differ. */
function itemsContent(group: FailureGroup, most: number, mostLines: number): ReportContent {
  const items = otherItemCauses(group);
  const content = items.slice(0, most).flatMap(({ location, cause }): ReportContent => [
    { kind: 'item', words: ['Another loop item has a different cause, on ', ...placeOf(location, group.first)] },
    { kind: 'quote', text: cause, mostLines },
  ]);
  if (items.length <= most) return content;
  return [...content, { kind: 'item', words: [`${plural(items.length - most, 'more cause')} in other loop items`] }];
}
