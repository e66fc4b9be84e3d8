import type { ReactNode } from 'react';
import { noCounts, totalOf } from '../../analysis/scope.ts';
import { statusCountsQuery } from '../../analysis/queries.ts';
import type { Action } from '../../state/actions.ts';
import { matchingStatuses, nameOfStatus } from '../../state/menu-choices.ts';
import type { MenuView } from '../../state/state.ts';
import { SEVERITY } from '../../store/outcome.ts';
import { grouped } from '../../util/words.ts';
import { useQuery } from '../hooks/use-query.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Menu } from '../parts/menu.tsx';
import { Span } from '../parts/span.tsx';

export function StatusMenu({ view }: { view: MenuView }): ReactNode {
  const { filter } = useExplorer();
  const { value: counts = noCounts() } = useQuery(statusCountsQuery);
  const ticked = view.ticked ?? filter.outcomes;
  const choices = matchingStatuses(view.typed);
  const choiceAt = (index: number) => {
    const outcome = choices[index] ?? null;
    return {
      outcome,
      name: nameOfStatus(outcome),
      count: grouped(outcome ? (counts[SEVERITY[outcome]] ?? 0) : totalOf(counts)),
    };
  };
  const onSelect = (index: number): Action[] => {
    const { outcome } = choiceAt(index);
    const chosen = outcome && (view.ticked ?? new Set([outcome]));
    return [{ type: 'setFilter', change: { outcomes: chosen?.size ? chosen : null } }];
  };
  return (
    <Menu
      view={view}
      title="Filter by status"
      count={choices.length}
      renderRow={(index, width) => {
        const { outcome, name, count } = choiceAt(index);
        const box = outcome && ticked?.has(outcome) ? '[x] ' : '[ ] ';
        return (
          <>
            <Span width={4}>{outcome ? box : ''}</Span>
            <Span tone={outcome ?? 'plain'} width={12}>
              {name}
            </Span>
            <Span tone="dim" width={width - 16}>
              {count.padStart(10)}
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
        ['open', view.ticked ? 'apply' : 'only this'],
        ['toggle', 'tick several'],
      ]}
    />
  );
}
