import { memo, type ReactNode } from 'react';
import { nameOf } from '../../analysis/outcome-words.ts';
import { worstOf, type Scope } from '../../analysis/scope.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import type { Slot } from '../../state/panes/layout.ts';
import { playList } from '../../state/panes/lists.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { Play } from '../../store/play.ts';
import { duration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareRow } from '../parts/fit.ts';
import { Status, STATUS_WIDTH } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { ListPane } from './list-pane.tsx';

export function PlaysPane({ slot }: { slot: Slot }): ReactNode {
  const state = useExplorer();
  const scope = scopeOf(state);
  const hasError = (play: Play) => fatalErrors(state.run).some(({ task }) => task?.play === play);
  return (
    <ListPane
      name="plays"
      slot={slot}
      list={playList(state)}
      empty="No play started."
      renderRow={(play, width) => (
        <PlayRow play={play} revision={play.revision} scope={scope} hasError={hasError(play)} width={width} />
      )}
    />
  );
}

interface RowProps {
  play: Play;
  /** A play changes in place, so this is what tells `memo` of it. */
  revision: number;
  scope: Scope;
  hasError: boolean;
  width: number;
}

const PlayRow = memo(function PlayRow({ play, scope, hasError, width }: RowProps) {
  const { counts, duration: seconds } = scope.play(play);
  const { mainWidth, remark } = shareRow(width - STATUS_WIDTH, duration(seconds));
  return (
    <>
      <Status status={hasError ? 'error' : worstOf(counts)} />
      <Span width={mainWidth}>{nameOf(play)}</Span>
      <Span tone="dim">{remark}</Span>
    </>
  );
});
