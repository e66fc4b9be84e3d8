import { mayBeSameDeployment } from '../../../analysis/hosts/fleet.ts';
import { taskLabel } from '../../../analysis/outcome-words.ts';
import { adviceOn, owedAt, type Owed } from '../../../analysis/owed.ts';
import { fleetQuery, hostsQuery } from '../../../analysis/queries.ts';
import type { RunState } from '../../../state/state.ts';
import { labelledText, type Paragraph } from '../../../state/tone.ts';
import { groupBy } from '../../../util/group-by.ts';
import { plain } from '../../../util/sentence.ts';
import type { Hint } from '../../parts/footer.tsx';
import type { Tabs } from '../../parts/pane.tsx';

// What the two tabs of the hosts view share.

const NAMES = ['This run', 'All runs'] as const;

/** The tabs of the hosts view. There are none unless other runs of the deployment are open or left something undone. */
export function hostTabs({ store, run }: RunState, current: (typeof NAMES)[number]): Tabs | undefined {
  const hasOthers =
    current === 'All runs' ||
    store.runs.some((other) => other !== run && mayBeSameDeployment(other, run)) ||
    owedAt(store, run).some(({ key, since }) => key !== null && since !== null);
  const query = current === 'This run' ? fleetQuery : hostsQuery;
  return hasOthers ? { names: NAMES, current, next: { type: 'toggleTable', query } } : undefined;
}

export const settleHint = (owed: readonly Owed[] = []): Hint =>
  owed.some(({ key }) => key !== null) && ['settle', 'mark as dealt with'];

export function owedDetails(all: readonly Owed[]): Paragraph[] {
  return [...groupBy(all, ({ kind }) => kind)].map(([kind, own]) => {
    const names = own.map((owed) => taskLabel(owed) + (owed.source === null ? '' : ` (${owed.source})`)).join(', ');
    const reasons = new Set(own.flatMap(({ why }) => (why ? plain(why) : [])));
    const text = [`${names}.`, ...reasons, adviceOn(own[0])].join(' ');
    return labelledText(kind === 'handler' ? 'Handlers that never ran' : 'To check by hand', 'failed', text);
  });
}
