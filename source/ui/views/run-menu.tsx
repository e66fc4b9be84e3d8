import type { ReactNode } from 'react';
import { nameOfRun } from '../../analysis/outcome-words.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import type { Action } from '../../state/actions.ts';
import { outcomeSoFar } from '../../state/content/outcome.ts';
import { matchingRuns, textOfRun } from '../../state/menu-choices.ts';
import { isSettled } from '../../state/selectors.ts';
import type { MenuView } from '../../state/state.ts';
import type { Run } from '../../store/run.ts';
import { minuteOf } from '../../util/time.ts';
import { duration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { WithAside } from '../parts/labels.tsx';
import { Menu } from '../parts/menu.tsx';
import { Span } from '../parts/span.tsx';

export function RunMenu({ view }: { view: MenuView }): ReactNode {
  const state = useExplorer();
  const { store } = state;
  const all = store.runs;
  const runs = matchingRuns(store, view.typed);
  const hasSeveralInputs = all.some((run) => run.source.name !== all[0]?.source.name);
  const isList = all.some((run) => run.fetch !== null || run.source.loadAll !== undefined);
  const folder = all[0]?.source.name.replace(/[^/]*$/, '') ?? '';
  const sharedLength = all.every((run) => run.source.name.startsWith(folder)) ? folder.length : 0;
  const dateOf = ({ started }: Run) => (started === null ? '' : `${minuteOf(started)}  `);
  const dateWidth = runs.reduce((widest, run) => Math.max(widest, dateOf(run).length), 0);
  const factsOf = (run: Run) => {
    const place = run.started === null && run.line && `line ${run.line}`;
    return [hasSeveralInputs && run.source.name.slice(sharedLength), place, duration(run.duration), run.labels]
      .filter(Boolean)
      .join('  ');
  };
  const renderRow = (index: number, width: number) => {
    const run = runs[index];
    if (!run) return null;
    const lead = `${store.numberOf(run)} `.padStart(String(all.length).length + 1) + dateOf(run).padEnd(dateWidth);
    // A run that is only listed has a short outcome, and many facts.
    const { text, tone } = outcomeSoFar({ ...state, run });
    const words = isList && run.record && isSettled({ ...state, run }) ? statusOf(run).toUpperCase() : text;
    const outcome = `${words.padEnd(isList ? 10 : 24)} `.slice(0, width - lead.length);
    return (
      <>
        <Span tone="dim">{lead}</Span>
        <Span tone={tone}>{outcome}</Span>
        <WithAside text={nameOfRun(run)} aside={`  ${factsOf(run)}`} width={width - lead.length - outcome.length} />
      </>
    );
  };
  const onSelect = (index: number): Action[] => (runs[index] ? [{ type: 'showRun', run: runs[index] }] : []);
  return (
    <Menu
      view={view}
      title="Choose a run; type a number, a date, a name or an outcome"
      count={runs.length}
      renderRow={renderRow}
      textOf={(index) => (runs[index] ? textOfRun(store, runs[index]) : '')}
      onSelect={onSelect}
      hints={[runs.length > 0 && ['open', 'open']]}
    />
  );
}
