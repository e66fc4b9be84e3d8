import type { ReactNode } from 'react';
import { nameOfRun } from '../../analysis/outcome-words.ts';
import { describeArguments } from '../../analysis/run-arguments.ts';
import type { Action } from '../../state/actions.ts';
import { outcomeSoFar } from '../../state/content/outcome.ts';
import { matchingRuns, textOfRun } from '../../state/menu-choices.ts';
import { isOutcomeKnown } from '../../state/selectors.ts';
import type { MenuView } from '../../state/state.ts';
import type { Run } from '../../store/run.ts';
import { minuteOf } from '../../util/time.ts';
import { duration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { WithAside } from '../parts/labels.tsx';
import { Menu } from '../parts/menu.tsx';
import { Span } from '../parts/span.tsx';

const OUTCOME_WIDTH = 24;

/**
 * Shortens an outcome such as "FAILED on 1 of 4 hosts, aborted". With `isBrief`, only "FAILED" is left. Otherwise the
 * part after the comma goes if the whole does not fit its column.
 */
function shortened(outcome: string, isBrief: boolean): string {
  if (isBrief) return outcome.replace(/(?:,| on | once ).*/, '');
  return outcome.length > OUTCOME_WIDTH ? outcome.replace(/,.*/, '') : outcome;
}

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
    const file = hasSeveralInputs && !run.record && run.source.name.slice(sharedLength);
    return [duration(run.duration), file, place, run.labels].filter(Boolean).join('  ');
  };
  // The row is for telling runs apart, so the outcome is shortened when other facts need the room.
  const isBrief = isList || (state.size.width < 120 && all.some((run) => describeArguments(run) !== ''));
  const renderRow = (index: number, width: number) => {
    const run = runs[index];
    if (!run) return null;
    const lead = `${store.numberOf(run)} `.padStart(String(all.length).length + 1) + dateOf(run).padEnd(dateWidth);
    const { text, tone } = outcomeSoFar({ ...state, run });
    // A run that is not over keeps all its words, since they may tell of a failure.
    const words = isOutcomeKnown({ ...state, run }) ? shortened(text, isBrief) : text;
    const outcome = `${words.padEnd(isBrief ? 'FAILED '.length : OUTCOME_WIDTH)} `.slice(0, width - lead.length);
    const name = [nameOfRun(run), describeArguments(run)].filter(Boolean).join(' ');
    return (
      <>
        <Span tone="dim">{lead}</Span>
        <Span tone={tone}>{outcome}</Span>
        <WithAside text={name} aside={`  ${factsOf(run)}`} width={width - lead.length - outcome.length} />
      </>
    );
  };
  const onSelect = (index: number): Action[] => (runs[index] ? [{ type: 'showRun', run: runs[index] }] : []);
  return (
    <Menu
      view={view}
      title="Choose a run, or type to search the list"
      count={runs.length}
      renderRow={renderRow}
      textOf={(index) => (runs[index] ? textOfRun(store, runs[index]) : '')}
      onSelect={onSelect}
      hints={[runs.length > 0 && ['open', 'open']]}
    />
  );
}
