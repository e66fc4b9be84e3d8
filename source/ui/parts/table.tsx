import type { ReactNode } from 'react';
import { isRowCommand, type Action, type Target } from '../../state/actions.ts';
import { bodySize } from '../../state/notices.ts';
import { clamp, scrollTo } from '../../state/scroll.ts';
import type { Size, TableView } from '../../state/state.ts';
import type { Paragraph, TonedText } from '../../state/tone.ts';
import { useDispatch, useExplorer } from '../hooks/use-explorer.ts';
import { useKeyActions } from '../hooks/use-key-actions.ts';
import { Footer, markHint, type Hint } from './footer.tsx';
import { foundRows } from './found-rows.ts';
import { Line } from './line.tsx';
import { List } from './list.tsx';
import { Matched } from './matched.tsx';
import { Pane, type Tabs } from './pane.tsx';
import { Paragraphs } from './paragraphs.tsx';
import { Prompt } from './prompt.tsx';
import { StyledLine } from './styled-line.tsx';

const FOLD_MARK_WIDTH = 2;

/** The id of a fold, and the index of the row that heads it. */
export interface Fold {
  id: number;
  head: number;
}

interface Props<Row> {
  view: TableView;
  title: string;
  /** The view's tabs, if it has several. They are shown before the title. */
  tabs?: Tabs;
  rows: readonly Row[];
  renderRow: (row: Row, width: number) => ReactNode;
  /** The text that `/` matches a row against. A finder, which does its own search, uses it to underline letters. */
  textOf: (row: Row) => string;
  renderChart?: (row: Row) => ReactNode;
  /** The text to show when there are no rows. */
  empty: string;
  /** The actions of Enter on a row. `openLabel` is the footer's name for them. */
  onOpen: (row: Row) => Action[];
  openLabel?: string;
  /** What `r`, `y`, `d` and `v` act on. A table with a prompt does not need this, since letters are typed there. */
  targetOf?: (row: Row) => Target;
  /** The fold that a row heads or belongs to, in a table whose rows fold. */
  foldOf?: (row: Row) => Fold | null;
  /** The selected row in full, shown below the list in at least `detailShare` of the height. */
  detailsOf?: (row: Row) => Paragraph[];
  /** An alternative to `detailsOf`, for details that are more than paragraphs. */
  renderDetails?: (row: Row, size: Size) => ReactNode;
  detailShare?: number;
  /** A hint on where to see the details that do not fit. The default names Enter. */
  more?: string;
  /** Notes below the details. If not everything fits, the details are cut first. */
  notesOf?: (row: Row) => Paragraph[];
  /** Paragraphs below the details, shown only if there is room. */
  extras?: Paragraph[];
  /** The names of the orders that `o` steps through. */
  orders?: readonly string[];
  /** A line of text above the heading. */
  summary?: TonedText;
  heading?: ReactNode;
  headingChart?: ReactNode;
  /** The label in front of the typed query, in a table that has one. */
  promptLabel?: string;
  hints?: Hint[];
  /** Gives a key a meaning in this table alone. Return undefined for the usual meaning. */
  onKey?: (action: Action, row: Row) => Action[] | undefined;
}

/** A full-screen list, with details and a footer. The table adds the row under its cursor to each key's action. */
export function Table<Row>(props: Props<Row>): ReactNode {
  const { view, textOf, detailsOf, orders = [] } = props;
  const rows = foundRows(view, props.rows, textOf);
  const state = useExplorer();
  const dispatch = useDispatch();
  const { width, height: total } = bodySize(state);
  const cursor = clamp(view.cursor, 0, rows.length - 1);
  const row = rows[cursor];
  const { summary, heading } = rows.length > 0 ? props : {};
  const linesAbove = 1 + Number(view.typed !== null) + Number(Boolean(summary)) + Number(Boolean(heading));

  // A short list leaves its spare rows to the details.
  const spare = total - linesAbove - rows.length - Number(view.typed === null);
  const hasDetails = (detailsOf ?? props.renderDetails) !== undefined && row !== undefined && total >= 12;
  const detailHeight = hasDetails ? Math.max(3, Math.floor(total * (props.detailShare ?? 0)), spare) : 0;
  const height = total - detailHeight - linesAbove;
  const top = scrollTo(cursor, view.top, rows.length, height);
  const target = row === undefined ? undefined : props.targetOf?.(row);

  const fold = (at: number, wanted?: boolean): Action[] => {
    const { id, head } = (rows[at] !== undefined && props.foldOf?.(rows[at])) || {};
    if (id === undefined || head === undefined || view.isFindingRow) return [];
    return [{ type: 'foldInTable', id, isOpen: wanted ?? !view.unfolded.has(id), cursor: head }];
  };

  /** While the user is finding a row, Enter only selects it, so that all of the view's keys can then act on it. */
  const open = (chosen: Row): Action[] =>
    view.isFindingRow
      ? [{ type: 'closeView' }, { type: 'selectInTable', cursor: props.rows.indexOf(chosen), top: 0 }]
      : props.onOpen(chosen);

  useKeyActions((action) => {
    const own = row === undefined || view.isFindingRow ? undefined : props.onKey?.(action, row);
    if (own) return own;
    switch (action.type) {
      case 'move':
        return [{ type: 'moveInTable', movement: action.movement, count: rows.length, height }];
      case 'open':
        // A finder's rows can lag behind what was typed, so Enter goes on to the reducer even while there is no row.
        return row === undefined ? undefined : open(row);
      case 'nextPane':
        return props.tabs && !view.isFindingRow ? [props.tabs.next] : undefined;
      case 'toggle':
        return fold(cursor);
      case 'fold':
      case 'unfold':
        return fold(cursor, action.type === 'unfold');
      case 'nextOrder':
        return orders.length > 0 ? undefined : [];
      default:
        return isRowCommand(action) ? [{ ...action, target }] : undefined;
    }
  });

  const onClick = (index: number, column: number) => {
    const folding = column < FOLD_MARK_WIDTH ? fold(index) : [];
    if (folding.length === 0 && index === cursor && row !== undefined) dispatch(...open(row));
    else dispatch({ type: 'selectInTable', cursor: index, top }, ...folding);
  };

  const facts = [
    props.tabs && props.title,
    orders[view.order % orders.length],
    rows.length > 1 && `${cursor + 1}/${rows.length}`,
  ].filter(Boolean);
  const nextOrder = orders[(view.order + 1) % orders.length];
  const hints: Hint[] = [
    row !== undefined && ['open', props.openLabel ?? 'go there'],
    ...(props.hints ?? []),
    nextOrder !== undefined && ['order', `sort ${nextOrder}`],
    view.typed === null && rows.length > height && ['find', 'find'],
    target !== undefined && ['rawLog', 'raw log'],
    Boolean(target?.location) && markHint(state),
    Boolean(target?.copy) && ['copyValue', 'copy'],
    view.typed === null && ['hostFilter', 'host'],
  ];
  return (
    <>
      <Pane
        slot={{ width, height: total - detailHeight, border: 'rule' }}
        isFocused
        title={props.tabs ? '' : props.title}
        tabs={props.tabs}
        onTitleClick={() => props.tabs && dispatch(props.tabs.next)}
        detail={facts.map((fact) => ` · ${fact}`).join('')}
      >
        {view.typed !== null && <Prompt label={props.promptLabel ?? '/'} text={view.typed} width={width} />}
        {summary && <StyledLine pieces={[{ ...summary, text: `  ${summary.text}` }]} width={width} />}
        {heading && (
          <Line chart={props.headingChart}>
            {'  '}
            {heading}
          </Line>
        )}
        <List
          items={rows}
          cursor={cursor}
          top={top}
          height={height}
          renderRow={(each, rowWidth) => (
            <Matched text={view.typed ? textOf(each) : ''} query={view.typed}>
              {props.renderRow(each, rowWidth)}
            </Matched>
          )}
          renderChart={props.renderChart}
          empty={props.rows.length > 0 ? 'No row of this view matches.' : props.empty}
          onClick={onClick}
          onWheel={(movement) => dispatch({ type: 'moveInTable', movement, count: rows.length, height })}
        />
      </Pane>
      {hasDetails && (
        <Pane slot={{ width, height: detailHeight, border: 'rule' }} isFocused={false}>
          {props.renderDetails?.(row, { width, height: detailHeight - 1 })}
          {detailsOf && (
            <Paragraphs
              texts={detailsOf(row)}
              notes={props.notesOf?.(row)}
              extras={props.extras}
              size={{ width, height: detailHeight - 1 }}
              more={props.more ?? 'press Enter to see the rest'}
            />
          )}
        </Pane>
      )}
      <Footer hints={view.isFindingRow ? [row !== undefined && ['open', 'select the row']] : hints} />
    </>
  );
}

/** Makes the text that `y y` copies from a row's details. */
export const copyOf = (details: Paragraph[]): Target['copy'] => ({
  text: details
    .map(({ label, text }) => (label?.text ?? '') + text)
    .join('\n')
    .trim(),
  what: 'this row',
});
