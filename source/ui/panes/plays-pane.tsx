import { memo, type ReactNode } from 'react';
import { countTolerated, nameOf } from '../../analysis/outcome-words.ts';
import { overallOutcome, type Scope } from '../../analysis/scope.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import type { Slot } from '../../state/panes/layout.ts';
import { playList } from '../../state/panes/lists.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { JoinedPlay } from '../../store/joined.ts';
import { duration, plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from '../parts/fit.ts';
import { Status, STATUS_WIDTH } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { ListPane } from './list-pane.tsx';

export function PlaysPane({ slot }: { slot: Slot }): ReactNode {
  const state = useExplorer();
  const scope = scopeOf(state);
  const hasError = ({ batches }: JoinedPlay) =>
    fatalErrors(state.run).some(({ task }) => task && batches.includes(task.play));
  return (
    <ListPane
      name="plays"
      slot={slot}
      list={playList(state)}
      empty="No play started."
      renderRow={(play, width) => <PlayRow play={play} scope={scope} hasError={hasError(play)} width={width} />}
    />
  );
}

interface RowProps {
  play: JoinedPlay;
  scope: Scope;
  hasError: boolean;
  width: number;
}

const PlayRow = memo(function PlayRow({ play, scope, hasError, width }: RowProps) {
  const { counts, duration: seconds } = scope.play(play);
  const facts = [
    width >= 60 && countTolerated(counts),
    play.batches.length > 1 && plural(play.batches.length, 'batch'),
    duration(seconds),
  ];
  const { mainWidth, remark } = shareRow(width - STATUS_WIDTH, facts.filter(Boolean).join(', '));
  return (
    <>
      <Status status={hasError ? 'error' : overallOutcome(counts)} />
      <Span width={mainWidth}>{nameOf(play)}</Span>
      <Span tone="dim">{remark}</Span>
    </>
  );
});
