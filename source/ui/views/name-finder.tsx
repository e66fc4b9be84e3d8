import { memo, type ReactNode } from 'react';
import type { NameMatch } from '../../analysis/name-search.ts';
import { nameOf, whyEmpty } from '../../analysis/outcome-words.ts';
import { worstOf, type Scope } from '../../analysis/scope.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { NameFinderView } from '../../state/state.ts';
import { splitRole } from '../../store/task.ts';
import { cut, widthOf } from '../../util/width.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { Status, STATUS_WIDTH } from '../parts/labels.tsx';
import { MatchContext } from '../parts/matched.tsx';
import { shownText, Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';
import { TreeStart } from '../parts/tree.tsx';

/** The fuzzy finder over the names of tasks, plays and hosts. The search itself is a job, in state/jobs/searches.ts. */
export function NameFinder({ view }: { view: NameFinderView }): ReactNode {
  const state = useExplorer();
  const { store, filter } = state;
  const noNames = `This run has no tasks.${store.runs.length > 1 ? ' Type to search the other runs.' : ''}`;
  return (
    <Table
      view={view}
      title="Find a task, play or host"
      rows={view.matches}
      textOf={({ name }) => name}
      renderRow={(match, width) => (
        <MatchRow
          match={match}
          scope={scopeOf({ run: match.run, filter })}
          otherRun={match.run === state.run ? null : store.numberOf(match.run)}
          width={width}
        />
      )}
      empty={`${whyEmpty(scopeOf(state), view.typed?.trim() ? 'No name matches.' : noNames)} Press Tab to search all output.`}
      onOpen={() => [{ type: 'open' }]}
      renderDetails={(match) =>
        view.preview?.match === match && (
          <TreeStart document={view.preview.document} more="press Enter to see the rest" />
        )
      }
      detailShare={0.3}
      hints={[Boolean(view.typed) && ['filterByQuery', 'filter the tasks'], ['nextPane', 'search all output']]}
    />
  );
}

interface RowProps {
  match: NameMatch;
  scope: Scope;
  /** The number of the match's run, if that is not the run on the screen. */
  otherRun: number | null;
  width: number;
}

const MatchRow = memo(function MatchRow({ match, scope, otherRun, width }: RowProps) {
  const runLabel = otherRun === null ? '' : ` run ${otherRun}`;
  const room = width - STATUS_WIDTH - runLabel.length;
  const whole = shownText(match.name);
  const { role, rest } = match.kind === 'task' ? splitRole(whole) : { role: null, rest: whole };
  // The role may be what was matched, so a long name gives it some room.
  const aside = role ? cut(` (${role})`, Math.max(Math.floor(room / 3), room - widthOf(rest))) : '';
  const name = cut(rest, room - widthOf(aside));
  const spare = room - widthOf(name + aside);
  const play =
    match.kind === 'task' && spare > 13 ? cut(shownText(nameOf(match.task.first.play)), Math.min(30, spare - 3)) : '';
  return (
    <>
      {match.kind === 'task' ? (
        <Status status={worstOf(scope.counts(match.task))} />
      ) : (
        <Span tone="key" width={STATUS_WIDTH}>
          {match.kind}
        </Span>
      )}
      <Span>{name}</Span>
      <Span tone="dim">{aside}</Span>
      {' '.repeat(Math.max(0, spare - widthOf(play)))}
      <MatchContext value={null}>
        <Span tone="dim">{play}</Span>
        <Span tone="key">{runLabel}</Span>
      </MatchContext>
    </>
  );
});
