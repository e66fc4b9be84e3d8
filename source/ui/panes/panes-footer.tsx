import type { ReactNode } from 'react';
import { totalOf } from '../../analysis/scope.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import { taskList } from '../../state/panes/lists.ts';
import { isCommandRunning, scopeOf, selectedJoined, selectedLocation, showsSource } from '../../state/selectors.ts';
import type { RunState } from '../../state/state.ts';
import { SEVERITY } from '../../store/outcome.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Footer, type Hint } from '../parts/footer.tsx';

export function PanesFooter(): ReactNode {
  const state = useExplorer();
  const { input, isFollowing } = state;
  return (
    <Footer
      hints={hintsOf(state)}
      lasting={[
        isForReview(state) ? ['changes', 'changes'] : ['failures', 'failures'],
        input.phase === 'live' && !isFollowing && ['follow', 'follow'],
        input.writer === 'pipe' && ['lend', 'answer a prompt'],
        ['commands', 'menu'],
        ['help', 'help'],
        isCommandRunning(state) && ['quit', 'interrupt'],
        ['close', isCommandRunning(state) ? 'plain output' : 'quit'],
      ]}
    />
  );
}

/** With nothing broken, what changed is the next question. */
function isForReview(state: RunState): boolean {
  const scope = scopeOf(state);
  const hasChanges = () => scope.plays().some((play) => scope.play(play).counts[SEVERITY.changed]);
  return statusOf(state.run) === 'ok' && hasChanges();
}

function foldHint(state: RunState): Hint {
  const { items, cursor } = taskList(state);
  const row = state.panes.focus === 'tasks' ? items[cursor] : undefined;
  if (!row || (row.depth === 0 && row.isOpen === undefined)) return false;
  return ['toggle', row.isOpen === false ? 'unfold' : 'fold'];
}

/** What the selection can do, the most useful first. */
function hintsOf(state: RunState): Hint[] {
  const location = selectedLocation(state);
  const task = selectedJoined(state);
  const hasSeveralResults = task !== null && totalOf(scopeOf(state).counts(task)) > 1;
  const group: Hint = hasSeveralResults && ['group', state.hostList.isGrouped ? 'ungroup' : 'group'];
  const mark: Hint = location !== null && ['mark', state.marked ? 'compare' : 'diff'];
  const edit: Hint = showsSource(state) && ['edit', 'edit'];
  const open: Hint = ['open', 'open'];
  const find: Hint = ['find', 'search'];
  const hostFilter: Hint = ['hostFilter', 'host'];
  const rawLog: Hint = ['rawLog', 'raw log'];
  const history: Hint = state.store.runs.length > 2 && ['history', 'history'];
  const timeline: Hint = state.run.duration !== null && ['timeline', 'timeline'];
  const moves: Hint[] = [
    ['nextPane', 'pane'],
    ['nextFailure', 'next failure'],
  ];
  switch (state.panes.focus) {
    case 'result':
      return [
        location !== null && ['findField', 'field'],
        hasSeveralResults && [['previousHost', 'nextHost'], 'host'],
        location !== null && ['json', state.result.isJson ? 'tree' : 'JSON'],
        state.result.isJson ? ['copyResult', 'copy'] : ['copyValue', 'copy'],
        ['open', 'fold'],
        edit,
        find,
        hasSeveralResults && ['field', 'all hosts'],
        mark,
        ['zoom', 'zoom'],
        rawLog,
        ...moves,
      ];
    case 'hosts':
      return [edit || open, find, history, timeline, group, mark, edit && open, hostFilter, ...moves, rawLog];
    default:
      return [
        foldHint(state) || edit || open,
        find,
        history,
        timeline,
        hostFilter,
        group,
        edit && open,
        ...moves,
        rawLog,
      ];
  }
}
