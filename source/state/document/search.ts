import { isContainer, membersOf, type Member } from '../../util/json-as-written.ts';
import type { Incremental } from '../../util/incremental.ts';
import { literalPattern, plural } from '../../util/words.ts';
import type { DocumentFormat, DocumentRow } from './branch-rows.ts';
import { ROWS_ON_REQUEST, roughRows, withChosen, type Document } from './document.ts';
import { scalarText } from './value-summary.ts';
import { childrenOf, hasChildren, jqOf, type Branch } from './node.ts';
import { cursorIndex, rowsOf, withCursorAt } from './rows.ts';

export interface SearchOutcome {
  document: Document;
  message?: string;
}

/** The nodes that must be open for the matches to show. `isWhole` is false if there are too many to show at once. */
export interface MatchingNodes {
  ids: string[];
  isWhole: boolean;
}

const VALUES_PER_STEP = 5000;

/** Whether a value contains a match. No nodes are made, since that would take seconds for a huge value. */
function* mayHold(members: Iterator<Member>, has: (text: string) => boolean): Incremental<boolean> {
  const open = [members];
  for (let count = 1, last; (last = open.at(-1)); count++) {
    const next = last.next();
    if (next.done) open.pop();
    else {
      const { key, value, written } = next.value;
      if (typeof key === 'string' && has(key)) return true;
      if (isContainer(value)) open.push(membersOf(value));
      else if (has(written ?? String(value))) return true;
    }
    if (count % VALUES_PER_STEP === 0) yield 0;
  }
  return false;
}

/** Finds the nodes that contain a match. This is the slow half of a search, so a job runs it. */
export function* findMatchingNodes({ roots, parsed }: Document, query: string): Incremental<MatchingNodes> {
  const pattern = literalPattern(query);
  const has = (text: string) => text.search(pattern) >= 0;
  const ids: string[] = [];
  let rows = 0;

  function* isWorthOpening({ id, value: own, children, range }: Branch): Incremental<boolean> {
    const value = parsed.get(id) ?? own;
    if (children) return true;
    return isContainer(value) ? yield* mayHold(membersOf(value, range?.from, range?.to), has) : has(String(value));
  }

  /** Returns whether the node has a match in its key, its value or its descendants. */
  function* visit(branch: Branch): Incremental<boolean> {
    if (branch.sameAs || rows > ROWS_ON_REQUEST) return false;
    let isWithin = has(branch.remark?.text ?? '');
    let ownRows = 0;
    if (!hasChildren(branch, parsed)) {
      isWithin ||= has(scalarText(branch) + (branch.excerpt?.continuation ?? ''));
      if (isWithin) ownRows = roughRows(branch);
    } else if (yield* isWorthOpening(branch)) {
      const children = childrenOf(branch, parsed);
      for (const child of children) {
        isWithin = (yield* visit(child)) || isWithin;
        if (child.range ?? child.excerpt) yield 0;
      }
      ownRows = children.length;
    }
    if (isWithin) {
      ids.push(branch.id);
      rows += ownRows;
    }
    return isWithin || (!branch.range && has(branch.key ?? ''));
  }

  for (const root of roots) yield* visit(root);
  return { ids, isWhole: rows <= ROWS_ON_REQUEST };
}

/** Unfolds the nodes that contain matches, and goes to the first match at or after the cursor. */
export function showMatches(before: Document, format: DocumentFormat, { ids, isWhole }: MatchingNodes): SearchOutcome {
  const { query = '', prefersData = false } = before.seeking ?? {};
  const document = { ...withChosen(before, ids, true), query, seeking: null };
  const rows = rowsOf(document, format);
  if (prefersData) {
    const matching = matchingRows(rows, query).flatMap((index) => rows[index] ?? []);
    const row = matching.find(({ branch }) => jqOf(branch)) ?? matching[0];
    return { document: row ? withCursorAt(document, row) : { ...before, seeking: null } };
  }
  const found = goToMatch(document, format, 1, cursorIndex(document, rows) - 1);
  return isWhole ? found : { ...found, message: `${found.message}, and more in the folded parts` };
}

/** Goes to the next or the previous match from the row `from`, wrapping around at the ends. */
export function goToMatch(document: Document, format: DocumentFormat, direction: 1 | -1, from: number): SearchOutcome {
  const rows = rowsOf(document, format);
  const matches = matchingRows(rows, document.query ?? '');
  const next =
    direction > 0
      ? (matches.find((index) => index > from) ?? matches[0])
      : (matches.findLast((index) => index < from) ?? matches.at(-1));
  if (next === undefined) return { document: { ...document, query: null }, message: 'Not found in this text.' };
  const message = `${matches.indexOf(next) + 1} of ${plural(matches.length, 'match')}`;
  return { document: withCursorAt(document, rows[next]), message };
}

function matchingRows(rows: readonly DocumentRow[], query: string): number[] {
  const pattern = literalPattern(query);
  return rows.flatMap(({ branch, lead, line, start, end }, index) => {
    // A match that starts in this row counts, though it may end in the next.
    const at = line.slice(start, end + query.length).search(pattern);
    const isInKey = start === 0 && !branch.sameAs && (lead[1]?.text ?? '').search(pattern) >= 0;
    return isInKey || (at >= 0 && start + at < end) ? [index] : [];
  });
}
