import type { ReactNode } from 'react';
import { noCounts, totalOf } from '../../analysis/scope.ts';
import { statusCountsQuery } from '../../analysis/queries.ts';
import type { Action } from '../../state/actions.ts';
import { matchingStatuses } from '../../state/menu-choices.ts';
import type { MenuView } from '../../state/state.ts';
import { SEVERITY } from '../../store/outcome.ts';
import { grouped } from '../../util/words.ts';
import { useQuery } from '../hooks/use-query.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Menu } from '../parts/menu.tsx';
import { Span } from '../parts/span.tsx';

const NAME_WIDTH = 22;

export function StatusMenu({ view }: { view: MenuView }): ReactNode {
  const { filter } = useExplorer();
  const { value: counts = noCounts() } = useQuery(statusCountsQuery);
  const ticked = view.ticked ?? filter.outcomes;
  const choices = matchingStatuses(view.typed);
  const choiceAt = (index: number) => {
    const { name = '', outcomes = [] } = choices[index] ?? {};
    const own = outcomes.length > 0 ? outcomes.map((outcome) => counts[SEVERITY[outcome]] ?? 0) : counts;
    return { name, outcomes, count: totalOf(own) };
  };
  const onSelect = (index: number): Action[] => {
    const { outcomes } = choiceAt(index);
    const chosen = outcomes.length > 0 ? (view.ticked ?? new Set(outcomes)) : null;
    return [{ type: 'closeView' }, { type: 'setFilter', change: { outcomes: chosen?.size ? chosen : null } }];
  };
  return (
    <Menu
      view={view}
      title="Filter by status"
      count={choices.length}
      renderRow={(index, width) => {
        const { name, outcomes, count } = choiceAt(index);
        const tickCount = outcomes.filter((outcome) => ticked?.has(outcome)).length;
        const box = tickCount === 0 ? '[ ]' : tickCount < outcomes.length ? '[-]' : '[x]';
        return (
          <>
            <Span width={4}>{outcomes.length > 0 ? box : ''}</Span>
            <Span tone={count > 0 ? (outcomes[0] ?? 'plain') : 'dim'} width={NAME_WIDTH}>
              {name}
            </Span>
            <Span tone="dim" width={width - NAME_WIDTH - 4}>
              {grouped(count).padStart(10)}
            </Span>
          </>
        );
      }}
      textOf={(index) => choiceAt(index).name}
      onSelect={onSelect}
      targetOf={(index) => ({
        location: null,
        copy: { text: `${choiceAt(index).name}: ${choiceAt(index).count}`, what: 'this row' },
      })}
      hints={[
        ['open', view.ticked ? 'apply' : 'show only this'],
        ['toggle', 'tick several'],
      ]}
    />
  );
}
