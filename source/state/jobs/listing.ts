import { compareRuns } from '../../analysis/comparison.ts';
import { groupFailures } from '../../analysis/failure-groups.ts';
import { groupWarnings } from '../../analysis/warnings.ts';
import { paced, type Pace } from '../../util/pace.ts';
import { inSlices } from '../../util/steps.ts';
import { listingKey, listingOf, scopeOf } from '../selectors.ts';
import type { Listing, RunState, View } from '../state.ts';
import type { Job } from './job.ts';

const LISTED: ReadonlySet<View['name']> = new Set(['failures', 'warnings', 'comparison']);

/** Makes the rows of the table that is open. Those of a growing input stay up until the next are whole. */
export const listRows: Job = (state) => {
  const { store } = state;
  const view = state.views.find(({ name }) => LISTED.has(name));
  if (!view || (view.name === 'comparison' && (view.before.fetch || view.after.fetch))) return null;
  const known = listingOf(state, view)?.revision ?? null;
  if (known === store.revision) return null;
  const key = listingKey(state, view);
  return {
    key: [...key, known],
    async run(report, signal) {
      const tell = (facts: Partial<Listing>) =>
        report({ type: 'listed', listing: { key, revision: null, progress: 0, ...facts } });
      const pace = paced(signal, (progress) => known === null && tell({ progress }));
      // The revision is taken before the work, so that what the input adds meanwhile brings another round.
      tell({ revision: store.revision, ...(await rowsOf(state, view, pace)) });
    },
  };
};

async function rowsOf(state: RunState, view: View, pace: Pace): Promise<Partial<Listing>> {
  if (view.name === 'failures') return { failures: await inSlices(groupFailures(scopeOf(state)), pace) };
  if (view.name !== 'comparison') return { warnings: await inSlices(groupWarnings(scopeOf(state)), pace) };
  return { changes: (await inSlices(compareRuns(view.before, view.after, state.filter), pace)).changes };
}
