import { literalPattern, plural } from '../../util/words.ts';
import { ROWS_ON_REQUEST, roughRows, type Document } from './document.ts';
import { childrenOf, hasChildren, jqOf, type Branch } from './node.ts';
import { cursorIndex, rowsOf, scalarText, withCursorAt, type DocumentRow, type DocumentFormat } from './rows.ts';

export interface SearchOutcome {
  document: Document;
  message: string;
}

/** Unfolds whatever holds the text, and goes to the first match from the cursor on. */
export function searchDocument(document: Document, format: DocumentFormat, query: string): SearchOutcome {
  const { opened, isWhole } = revealMatches(document, query);
  const from = cursorIndex(opened, rowsOf(opened, format)) - 1;
  const found = goToMatch(opened, format, 1, from);
  return isWhole ? found : { ...found, message: `${found.message}, and more in the folded parts` };
}

/** For a search of all output, whose hit is in the result's data and not in its heading. */
export function searchData(document: Document, format: DocumentFormat, query: string): Document {
  const { opened } = revealMatches(document, query);
  const rows = rowsOf(opened, format);
  const matching = matchingRows(rows, query).flatMap((index) => rows[index] ?? []);
  if (matching.length === 0) return document;
  return withCursorAt(opened, matching.find(({ branch }) => jqOf(branch)) ?? matching[0]);
}

/** The next match after row number `from`, or before it, going round the end. */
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

function revealMatches(document: Document, query: string): { opened: Document; isWhole: boolean } {
  const pattern = literalPattern(query);
  const has = (text: string) => text.search(pattern) >= 0;
  const isOpen = new Map(document.isOpen);
  let rows = 0;

  /** Returns whether the node has a match, in its key or within. */
  const reveal = (branch: Branch): boolean => {
    if (branch.sameAs || rows > ROWS_ON_REQUEST) return false;
    const isContainer = hasChildren(branch, document.parsed);
    // A long text need not be split into its parts to see that it has no match.
    const text = typeof branch.value === 'string' && !document.parsed.has(branch.id) ? branch.value : null;
    const children = isContainer && text !== null && !has(text) ? [] : childrenOf(branch, document.parsed);
    const isWithin = isContainer
      ? children.filter(reveal).length > 0
      : has(scalarText(branch.value) + (branch.runsOn ?? ''));
    if (isWithin) {
      isOpen.set(branch.id, true);
      rows += isContainer ? children.length : roughRows(branch);
    }
    return isWithin || (!branch.members && has(branch.key ?? ''));
  };
  document.roots.forEach(reveal);
  return { opened: { ...document, isOpen, query }, isWhole: rows <= ROWS_ON_REQUEST };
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
