import { findChanges } from '../../analysis/changes/changes.ts';
import { findField } from '../../analysis/field/tables.ts';
import type { Subject } from '../../analysis/subject.ts';
import { messageOf } from '../../util/limits.ts';
import { paced, type Pace } from '../../util/pace.ts';
import { scopeOf, surveyOf } from '../selectors.ts';
import type { RunState, Survey } from '../state.ts';
import type { Job } from './job.ts';

/** Answers the subject of the view that is open. A live run's last answer stays up until the next is whole. */
export const survey: Job = (state) => {
  const { run, filter, store } = state;
  const subject = state.views.find((view) => 'subject' in view)?.subject;
  if (!subject || state.input.phase === 'reading' || run.fetch) return null;
  const known = surveyOf(state, subject);
  const { revision } = store;
  if (known?.revision === revision) return null;
  const asked: Survey = { subject, run, filter, revision: null, progress: 0 };
  return {
    key: [subject, run, filter, known?.revision ?? null],
    async run(report, signal) {
      const tell = (facts: Partial<Survey>) => report({ type: 'surveyed', survey: { ...asked, ...facts } });
      const isFirst = (known?.revision ?? null) === null;
      const pace = paced(signal, (progress) => isFirst && tell({ progress }));
      tell({
        revision,
        ...(await answer(state, subject, pace).catch((error: unknown) => ({ problem: messageOf(error) }))),
      });
    },
  };
};

async function answer(state: RunState, subject: Subject, pace: Pace): Promise<Partial<Survey>> {
  switch (subject.kind) {
    case 'changes':
      return { changes: await findChanges(scopeOf(state), pace) };
    case 'field':
      return { tables: await findField(scopeOf(state), subject.query, pace) };
  }
}
