import { lineOf } from '../../analysis/bodies.ts';
import { offsetInLine } from '../../store/line-offsets.ts';
import type { Run } from '../../store/run.ts';
import type { Location } from '../../store/task.ts';
import { lastAtMost } from '../../util/bisect.ts';
import { literalPattern, plural } from '../../util/words.ts';
import type { FocusAction } from '../actions.ts';
import { viewSize } from '../notices.ts';
import { clamp, rowsMovedBy, type Movement } from '../scroll.ts';
import { say, type RawLogView, type RunState, type Size } from '../state.ts';
import { openView, topView, withTopView } from '../views.ts';
import { MOST_LINE_BYTES } from './log-lines.ts';
import { logLinesOf, visibleRows } from './rows.ts';

export const NO_SEARCH = 'There is no search yet. Press / to start one.';

export function openRawLog(state: RunState, run: Run, line: number | null, query: string | null = null): RunState {
  const { log } = run.source;
  if (!log?.lineCount)
    return say(state, 'This run has no raw log, because its input has only results and no console output.');
  const cursor = { line: 1, row: 0 };
  const view: RawLogView = {
    kind: 'rawLog',
    name: 'rawLog',
    log,
    cursor,
    offset: 0,
    wraps: true,
    column: 0,
    typed: query,
    seeking: null,
  };
  return openView(state, atLine(view, viewSize(state), clamp(line ?? 1, 1, log.lineCount)));
}

/** Opens the raw log at a result. In a JSON log, the result can start far into its line. */
export function openRawLogAt(state: RunState, { task, entry }: Location): RunState {
  const { run } = task;
  const own = entry ? lineOf(run, entry) : null;
  const opened = openRawLog(state, run, own ?? task.line);
  const [view, column] = [topView(opened), offsetInLine(run, run.entries.culprit(entry))];
  if (view?.kind !== 'rawLog') return opened;
  if (entry && own === null) return say(opened, 'Ansible printed no line for this result.');
  if (column === 0) return opened;
  const { line } = view.cursor;
  const { text, starts } = logLinesOf(view, viewSize(state)).line(line);
  if (column > MOST_LINE_BYTES / 2 && text.length > MOST_LINE_BYTES)
    return say(
      opened,
      `The result starts ${plural(column, 'character')} into this line, which is too long to show whole.`,
    );
  return withTopView(opened, { ...view, cursor: { line, row: lastAtMost(starts, column, (start) => start) } });
}

/** Puts the cursor on a line, a third of the way down the screen. After a search, it goes to the match's row. */
function atLine(view: RawLogView, size: Size, line: number): RawLogView {
  const offset = Math.floor(size.height / 3);
  if (view.typed === null) return { ...view, cursor: { line, row: 0 }, offset };
  const { text, starts } = logLinesOf(view, size).line(line);
  const at = text.search(literalPattern(view.typed));
  const row = Math.max(
    0,
    starts.findLastIndex((start) => start <= at),
  );
  const column = view.wraps || at < size.width / 2 ? 0 : at - Math.floor(size.width / 3);
  return { ...view, cursor: { line, row }, offset, column };
}

/** Applies an action to the raw log. Returns null if the action does not apply to it. */
export function reduceRawLog(state: RunState, view: RawLogView, action: FocusAction): RunState | null {
  const size = viewSize(state);
  const change = (fields: Partial<RawLogView>) => withTopView(state, { ...view, ...fields });
  const { findPrompt } = state;
  if (findPrompt !== null && (action.type === 'open' || action.type === 'back')) {
    if (action.type === 'back' || findPrompt === '') return { ...state, findPrompt: null };
    const searching = change({ typed: findPrompt, seeking: { from: view.cursor.line - 1, direction: 1 } });
    return { ...searching, findPrompt: null, matches: null };
  }
  switch (action.type) {
    case 'move':
      return change(moved(view, size, action.movement));
    case 'clickText': {
      const cursor = visibleRows(view, size).places[action.index];
      return cursor ? change({ cursor, offset: action.index }) : state;
    }
    case 'find':
      return { ...state, findPrompt: '' };
    case 'nextMatch':
      if (state.matches) return null;
      if (view.typed === null) return say(state, NO_SEARCH);
      return change({ seeking: { from: view.cursor.line, direction: action.direction } });
    case 'wrap':
      return change({ wraps: !view.wraps, column: 0 });
    case 'fold':
    case 'unfold': {
      const step = Math.floor(size.width / 2) * (action.type === 'fold' ? -1 : 1);
      return change({ column: view.wraps ? 0 : Math.max(0, view.column + step) });
    }
    default:
      return null;
  }
}

function moved(view: RawLogView, size: Size, movement: Movement): Partial<RawLogView> {
  const lines = logLinesOf(view, size);
  if (movement === 'top') return { cursor: { line: 1, row: 0 }, offset: 0 };
  if (movement === 'bottom') {
    return { cursor: lines.step({ line: view.log.lineCount, row: Infinity }, 0).place, offset: size.height - 1 };
  }
  const step = rowsMovedBy(movement, size.height);
  const { place, moved: rows } = lines.step(view.cursor, step);
  const { cursor: offset } = visibleRows(view, size);
  // A move of more than one row scrolls the text, and the cursor keeps its place on the screen.
  return { cursor: place, offset: Math.abs(step) > 1 ? offset : clamp(offset + rows, 0, size.height - 1) };
}

/** Shows the result of a search of the raw log. `line` is null if nothing matched. */
export function lineFound(state: RunState, searching: RawLogView, line: number | null): RunState {
  const { from = 0, direction = 1 } = searching.seeking ?? {};
  const view = { ...searching, seeking: null };
  if (line === null) return say(withTopView(state, view), 'Not found in the log.');
  const found = withTopView(state, atLine(view, viewSize(state), line));
  const wentRound = (line - from) * direction <= 0;
  return wentRound ? say(found, `The search started again from the ${direction > 0 ? 'top' : 'bottom'}.`) : found;
}
