import { Box } from 'ink';
import { use, type ReactNode } from 'react';
import type { DocumentFormat, DocumentRow } from '../../state/document/branch-rows.ts';
import type { Document } from '../../state/document/document.ts';
import { isFieldId } from '../../state/document/node.ts';
import { cursorIndex, rowsOf } from '../../state/document/rows.ts';
import { scrollTo } from '../../state/scroll.ts';
import type { PaneName } from '../../state/state.ts';
import { markRanges, type TonedText } from '../../state/tone.ts';
import { literalPattern, plural } from '../../util/words.ts';
import { useDispatch, useExplorer } from '../hooks/use-explorer.ts';
import { useMouse } from '../hooks/use-mouse.ts';
import { PaneContext } from './pane.tsx';
import { fitPieces, markMatches, StyledLine } from './styled-line.tsx';

/** Draws a document: JSON and text, with nodes that fold. `pane` is the pane that holds it, and is absent in a view. */
export function Tree({ document, pane }: { document: Document; pane?: PaneName }): ReactNode {
  const { wraps } = useExplorer();
  const dispatch = useDispatch();
  const { width, height, isFocused } = use(PaneContext);
  const rows = rowsOf(document, { width, height, wraps });
  // A cursor on a field shows even without the focus, since `[` and `]` follow that field from the other panes.
  const isCursorShown = isFocused || isFieldId(document.cursor.id);
  const cursor = cursorIndex(document, rows);
  const top = scrollTo(cursor, document.top, rows.length, height);
  const pattern = document.query === null ? null : literalPattern(document.query);
  const boxRef = useMouse(({ kind, y }) =>
    dispatch(kind === 'click' ? { type: 'clickText', index: top + y } : { type: 'move', movement: kind, pane }),
  );
  return (
    <Box ref={boxRef} flexDirection="column" flexShrink={0} height={height}>
      {rows.slice(top, top + height).map((row, offset) => {
        const hasCursor = isCursorShown && top + offset === cursor;
        return (
          <StyledLine
            key={offset}
            width={width}
            pieces={piecesOf(row, width, hasCursor, pattern)}
            isHighlighted={hasCursor && isFocused}
          />
        );
      })}
    </Box>
  );
}

function piecesOf(row: DocumentRow, width: number, hasCursor: boolean, pattern: RegExp | null): TonedText[] {
  const pieces: TonedText[] = [
    hasCursor ? { text: '›', tone: 'accent' } : { text: ' ', tone: 'plain' },
    ...row.lead.flatMap((piece) => markMatches(piece, pattern)),
    ...textOf(row, pattern),
    ...(row.trail ?? []),
  ];
  if (!row.hiddenRows) return pieces;
  const more = ` … ${plural(row.hiddenRows, 'more line')}`;
  return [...fitPieces(pieces, width - more.length - 1), { text: more, tone: 'dim' }];
}

/** While the user searches, the matches are marked in place of a diff's changed words. */
function textOf({ line, start, end, tone, changed }: DocumentRow, pattern: RegExp | null): TonedText[] {
  if (pattern || !changed) return markMatches({ text: line, tone }, pattern, start, end);
  const ranges = changed.map(([from, to]): [number, number] => [from - start, to - start]);
  return markRanges(line.slice(start, end), tone, ranges, tone === 'added' ? 'addedWord' : 'removedWord');
}

/** The start of a document, with no cursor. If not all of it fits, the last line shows `more`. */
export function TreeStart({ document, more }: { document: Document; more: string }): ReactNode {
  const { width, height } = use(PaneContext);
  const rows = rowsOf(document, { width, height, wraps: true });
  const lines = rows.slice(0, height).map((row) => piecesOf(row, width, false, null));
  if (rows.length > height) lines[height - 1] = [{ text: ` … ${more}`, tone: 'dim' }];
  return lines.map((pieces, index) => <StyledLine key={index} width={width} pieces={pieces} />);
}

/** Text for a title, such as " · 68 more lines", if the document does not fit. The form "3/11" is kept for lists. */
export function describePosition(document: Document, format: DocumentFormat): string {
  const { height } = format;
  const rows = rowsOf(document, format);
  if (height === 0 || rows.length <= height) return '';
  const below = rows.length - height - scrollTo(cursorIndex(document, rows), document.top, rows.length, height);
  return below > 0 ? ` · ${plural(below, 'more line')}` : ' · end';
}
