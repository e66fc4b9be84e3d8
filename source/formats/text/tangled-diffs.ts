import type { Attachment } from '../../store/entries.ts';
import type { Handle } from '../../store/source.ts';
import type { Location } from '../../store/task.ts';
import { escapeRegExp } from '../../util/words.ts';

// A worker sends an item's diff and the item's own line as two messages. With several workers, the log can therefore
// have two diffs followed by two lines, which would read as one item with both diffs and one with none.

export interface Assignment {
  location: Location;
  diffs: Attachment[];
  /** False if the diffs were matched to the item only by their order. */
  isSure: boolean;
}

interface DiffGroup {
  diffs: Attachment[];
  text: string;
}

const diffsOf = ({ task, entry }: Location) => task.run.entries.attached(entry).filter(({ kind }) => kind === 'diff');
const hostOf = ({ task, entry }: Location) => task.run.hostName(entry);
const labelOf = ({ task, entry }: Location) => task.run.entries.label(entry) ?? '';

/** Shares out the diffs again if an earlier item took the last one's. `items` all changed, and the last has no diff. */
export function untangleDiffs(items: readonly Location[], textOf: (handle: Handle) => string): Assignment[] {
  const start = items.findLastIndex((item) => diffsOf(item).length > 1);
  const tangled = start < 0 ? [] : items.slice(start);
  const hosts = tangled.map(hostOf);
  const diffs = tangled.flatMap(diffsOf);
  const size = diffs.length / tangled.length;
  // One worker's messages keep their order, so a host's own earlier item cannot have taken its diff.
  if (!Number.isInteger(size) || hosts.indexOf(hosts.at(-1) ?? '') < hosts.length - 1) return [];

  const shares = tangled.map((_, index): DiffGroup => {
    const own = diffs.slice(index * size, (index + 1) * size);
    return { diffs: own, text: own.map(({ handle }) => textOf(handle)).join('\n') };
  });
  return assign(tangled, shares);
}

function assign(items: Location[], shares: DiffGroup[]): Assignment[] {
  const sure: Assignment[] = [];
  let [openItems, openShares] = [items, shares];
  // A diff belongs to an item if it is the only one to name that item's host or label, and names no other item's.
  for (const nameOf of [hostOf, labelOf]) {
    for (const item of openItems) {
      const [share, ...others] = openShares.filter(({ text }) => mentions(text, nameOf(item)));
      const isAlsoAbout = (other: Location) => other !== item && mentions(share?.text ?? '', nameOf(other));
      if (!share || others.length > 0 || openItems.some(isAlsoAbout)) continue;
      sure.push({ location: item, diffs: share.diffs, isSure: true });
      openItems = openItems.filter((each) => each !== item);
      openShares = openShares.filter((each) => each !== share);
    }
  }
  // If the remaining diffs are equal, it does not matter who gets which. `+++ after` can differ by a temporary path.
  const isSure = new Set(openShares.map(({ text }) => text.replace(/^\+\+\+ after.*/gm, ''))).size <= 1;
  return [
    ...sure,
    ...openItems.map((location, index) => ({ location, diffs: openShares[index]?.diffs ?? [], isSure })),
  ];
}

/** Whether a diff has `name` as a whole word. The `@@` lines are left out, since their numbers could match a label. */
function mentions(text: string, name: string): boolean {
  if (name === '' || !text.includes(name)) return false;
  const word = new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(name.slice(0, 500))}(?![A-Za-z\\d])`);
  return word.test(text.replace(/^@@ .*/gm, ''));
}
