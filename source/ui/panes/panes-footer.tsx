import type { ReactNode } from 'react';
import { totalOf } from '../../analysis/scope.ts';
import { taskList } from '../../state/panes/lists.ts';
import { isCommandRunning, scopeOf, selectedJoined, selectedLocation, showsSource } from '../../state/selectors.ts';
import type { RunState } from '../../state/state.ts';
import { nextUndo } from '../../state/undo.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Footer, markHint, type Hint } from '../parts/footer.tsx';

const CORE: Hint[] = [
  ['nextPane', 'pane'],
  ['find', 'find'],
  ['hostFilter', 'host'],
  ['statusFilter', 'status'],
  ['collapse', 'collapse'],
  ['failures', 'failures'],
  ['help', 'help'],
];

export function PanesFooter(): ReactNode {
  const state = useExplorer();
  const isRunning = isCommandRunning(state);
  return (
    <Footer
      core={CORE}
      hints={[
        isRunning && ['quit', 'interrupt'],
        state.input.writer === 'pipe' && ['lend', 'answer a prompt'],
        ...hintsOfRow(state),
        ['commands', 'menu'],
      ]}
      trailing={[
        (nextUndo(state)?.kind === 'jump' || state.panes.isZoomed) && ['back', 'back'],
        ['close', isRunning ? 'console' : 'quit'],
      ]}
    />
  );
}

function foldHint(state: RunState): Hint {
  const { items, cursor } = taskList(state);
  const row = state.panes.focus === 'tasks' ? items[cursor] : undefined;
  if (!row || (row.depth === 0 && row.isOpen === undefined)) return false;
  return ['toggle', row.isOpen === false ? 'unfold' : 'fold'];
}

/** The footer's hints for the selected row, with the most useful first. */
function hintsOfRow(state: RunState): Hint[] {
  const isResult = selectedLocation(state) !== null;
  const task = selectedJoined(state);
  const hasSeveralResults = task !== null && totalOf(scopeOf(state).counts(task)) > 1;
  const edit: Hint = showsSource(state) && ['edit', 'edit'];
  const json: Hint = isResult && ['json', state.result.isJson ? 'tree' : 'JSON'];
  const rest: Hint[] = [isResult && markHint(state), ['rawLog', 'raw log']];
  if (state.panes.focus !== 'result') {
    const group: Hint = hasSeveralResults && ['group', state.hostList.isGrouped ? 'ungroup' : 'group same results'];
    return [foldHint(state), edit, json, group, ...rest];
  }
  return [
    json,
    isResult && ['findField', 'go to field'],
    hasSeveralResults && [['previousHost', 'nextHost'], 'other host'],
    state.result.isJson ? ['copyResult', 'copy'] : ['copyValue', 'copy'],
    edit,
    hasSeveralResults && ['field', 'field on all hosts'],
    ['zoom', 'zoom'],
    ...rest,
  ];
}
