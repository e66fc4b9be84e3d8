import { findChanges } from '../../analysis/changes/changes.ts';
import { findField } from '../../analysis/field/tables.ts';
import { fetchAll, findHistory } from '../../analysis/history/history.ts';
import type { Subject } from '../../analysis/subject.ts';
import { messageOf } from '../../util/limits.ts';
import { paced, type Pace } from '../../util/pace.ts';
import { scopeOf, surveyOf } from '../selectors.ts';
import type { RunState, Survey } from '../state.ts';
import { openSubject } from '../views.ts';
import type { Job } from './job.ts';

/** Answers the subject of the view that is open. A live run's last answer stays up until the next is whole. */
export const survey: Job = (state) => {
  const { run, filter, store } = state;
  const subject = openSubject(state);
  if (!subject || state.input.phase === 'reading') return null;
  const isOfAllRuns = subject.kind === 'history';
  const known = surveyOf(state, subject)?.revision ?? null;
  if (known === store.revision || (run.fetch && !isOfAllRuns)) return null;
  return {
    key: [subject, isOfAllRuns || run, filter, known],
    async run(report, signal) {
      const tell = (facts: Partial<Survey>) =>
        report({ type: 'surveyed', survey: { subject, run, filter, revision: null, progress: 0, ...facts } });
      const pace = paced(signal, (progress) => known === null && tell({ progress }));
      try {
        tell(await answer(state, subject, pace));
      } catch (error) {
        tell({ revision: store.revision, problem: messageOf(error) });
      }
    },
  };
};

async function answer(state: RunState, subject: Subject, pace: Pace): Promise<Partial<Survey>> {
  const { store, filter } = state;
  // The revision is taken before the work, so that what a live input adds meanwhile brings another round.
  switch (subject.kind) {
    case 'changes':
      return { revision: store.revision, changes: await findChanges(scopeOf(state), pace) };
    case 'field':
      return { revision: store.revision, tables: await findField(scopeOf(state), subject.query, pace) };
    case 'history': {
      const runs = store.runs.slice(0, subject.lastRun ?? Infinity);
      await fetchAll(runs, pace);
      return { revision: store.revision, history: await findHistory(runs, filter, pace) };
    }
  }
}
