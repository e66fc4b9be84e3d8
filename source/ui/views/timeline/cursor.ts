import { lengthOf, type Bar, type Lane } from '../../../analysis/timeline/model.ts';
import type { Moment } from '../../../state/state.ts';
import { lastAtMost } from '../../../util/bisect.ts';

/** The bar in which a lane held the run up most, or else its longest bar. */
const costliest = ({ bars }: Lane) =>
  bars.reduce((most, bar) => ((bar.late - most.late || lengthOf(bar) - lengthOf(most)) > 0 ? bar : most));

export const barAt = ({ bars }: Lane, time: number): Bar =>
  bars[lastAtMost(bars, time, ({ start }) => start)] ?? bars[0];

/**
 * The bar under the cursor in a lane. From host to host the cursor stays on its task, or else near its time. Until the
 * user moves it, the cursor is on the lane's costliest bar.
 */
export function barUnder(lane: Lane, moment: Moment | null): Bar {
  if (!moment) return costliest(lane);
  const isPlay = lane.bars[0].entry === 0;
  return lane.bars.find(({ task }) => task === moment.task) ?? (isPlay ? costliest(lane) : barAt(lane, moment.at));
}

/** The bar of the lane's next or previous task. A host can have several bars for one include, which are skipped. */
export function neighbourOf({ bars }: Lane, bar: Bar, direction: 1 | -1): Bar {
  let index = bars.indexOf(bar);
  while (bars[index]?.task === bar.task) index += direction;
  return bars[index] ?? bar;
}

export const momentOf = (bar: Bar, at = (bar.start + bar.end) / 2): Moment => ({ task: bar.task, at });
