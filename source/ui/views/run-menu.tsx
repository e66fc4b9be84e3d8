import type { ReactNode } from 'react';
import { describeOutcome, playbookName } from '../../analysis/outcome-words.ts';
import type { Action, Target } from '../../state/actions.ts';
import type { MenuView } from '../../state/state.ts';
import type { Run } from '../../store/run.ts';
import { duration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { toneOfRun, WithAside } from '../parts/labels.tsx';
import { Menu } from '../parts/menu.tsx';
import { Span } from '../parts/span.tsx';

const nameOfRun = (run: Run) => playbookName(run) ?? (run.isAdHoc ? 'ad-hoc command' : (run.plays[0]?.name ?? ''));

export function RunMenu({ view }: { view: MenuView }): ReactNode {
  const { runs } = useExplorer().store;
  const hasSeveralInputs = runs.some((run) => run.source.name !== runs[0]?.source.name);
  const factsOf = (run: Run) => {
    const start = run.started?.slice(0, 19) ?? (run.line && `line ${run.line}`);
    return [hasSeveralInputs && run.source.name, start, duration(run.duration), run.labels].filter(Boolean).join('  ');
  };
  const renderRow = (index: number, width: number) => {
    const run = runs[index];
    if (!run) return null;
    const number = `${index + 1} `.padStart(String(runs.length).length + 1);
    // An ARA run that is only listed has a short outcome, and many facts.
    const outcome = `${describeOutcome(run).padEnd(run.source.loadAll ? 10 : 24)} `.slice(0, width - number.length);
    return (
      <>
        <Span tone="dim">{number}</Span>
        <Span tone={toneOfRun(run)}>{outcome}</Span>
        <WithAside text={nameOfRun(run)} aside={`  ${factsOf(run)}`} width={width - number.length - outcome.length} />
      </>
    );
  };
  const onSelect = (index: number): Action[] => (runs[index] ? [{ type: 'showRun', run: runs[index] }] : []);
  const targetOf = (index: number): Target => {
    const run = runs[index];
    if (!run) return { spot: null, copy: null };
    const text = `${describeOutcome(run)}  ${nameOfRun(run)}  ${factsOf(run)}`;
    return { spot: null, place: { run, line: run.line }, copy: { text, what: 'this row' } };
  };
  return (
    <Menu
      view={view}
      title="Choose a run"
      count={runs.length}
      renderRow={renderRow}
      onSelect={onSelect}
      targetOf={targetOf}
      hints={[
        ['open', 'open'],
        ['rawLog', 'raw log'],
      ]}
    />
  );
}
