import { timelineQuery, timingsQuery } from '../../analysis/queries.ts';
import type { Tabs } from '../parts/pane.tsx';

/** The timings and the timeline are two tabs of one view. */
export const timeTabs = (current: 'Timings' | 'Timeline'): Tabs => ({
  names: ['Timings', 'Timeline'],
  current,
  next: { type: 'toggleTable', query: current === 'Timings' ? timelineQuery : timingsQuery },
});
