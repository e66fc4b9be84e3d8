import type { Bar, Lane, Timeline } from '../../../analysis/timeline/model.ts';
import type { Action } from '../../../state/actions.ts';
import { clamp } from '../../../state/scroll.ts';
import type { QueryView } from '../../../state/state.ts';
import { SEVERITY } from '../../../store/outcome.ts';
import { barAt, momentOf, neighbourOf } from './cursor.ts';
import { mostZoom, type Viewport } from './viewport.ts';

/** How many presses of `[` or `]` it takes to cross the screen. */
const JUMPS = 12;

/** What is on the screen, and where the cursor is in it. */
interface Shown {
  view: QueryView;
  timeline: Timeline;
  lanes: readonly Lane[];
  lane: Lane;
  bar: Bar;
  at: number;
  zoom: number;
  viewport: Viewport;
}

/** Handles the timeline's own keys. Those that move sideways move in time, and `+` and `-` zoom. */
export function actInTimeline(action: Action, shown: Shown): Action[] | undefined {
  const { view, timeline, lane, bar, at, zoom, viewport } = shown;
  const go = (to: Bar, time?: number): Action[] => [{ type: 'moveInTime', moment: momentOf(to, time), zoom }];
  switch (action.type) {
    case 'fold':
      return go(neighbourOf(lane, bar, -1));
    case 'unfold':
      return go(neighbourOf(lane, bar, 1));
    case 'nextHost': {
      const step = (action.direction * viewport.cellLength * viewport.cells) / JUMPS;
      const time = clamp(at + step, 0, timeline.length);
      const there = barAt(lane, time);
      // If the jump lands in a gap after the current bar, go on to the lane's next task.
      return there === bar && time > bar.end ? go(neighbourOf(lane, bar, 1)) : go(there, time);
    }
    case 'foldAll':
    case 'unfoldAll': {
      const wanted = clamp(zoom + (action.type === 'foldAll' ? -1 : 1), 0, mostZoom(timeline.length, viewport.cells));
      return [{ type: 'moveInTime', moment: view.moment ? momentOf(bar, at) : momentOf(bar), zoom: wanted }];
    }
    case 'nextFailure': {
      const next = nextFailure(shown, action.direction);
      if (!next) return [{ type: 'say', message: 'No failure is on this timeline.' }];
      return [{ type: 'selectInTable', cursor: next.row, top: view.top }, ...go(next.bar, next.bar.end)];
    }
    default:
      return undefined;
  }
}

/** The next or the previous failure in the order of time, wrapping around at the ends. */
function nextFailure({ lanes, bar }: Shown, direction: 1 | -1): { row: number; bar: Bar } | undefined {
  const failures = lanes
    .flatMap(({ bars }, row) =>
      bars.filter(({ severity }) => severity >= SEVERITY.unreachable).map((each) => ({ row, bar: each })),
    )
    .sort((a, b) => a.bar.end - b.bar.end);
  const own = failures.findIndex((each) => each.bar === bar);
  if (own >= 0) return failures.at((own + direction) % failures.length);
  if (direction > 0) return failures.find((each) => each.bar.end >= bar.end) ?? failures[0];
  return failures.findLast((each) => each.bar.end < bar.end) ?? failures.at(-1);
}
