import { describeFilter } from '../../analysis/filter.ts';
import { surveyOf } from '../../state/selectors.ts';
import type { Survey, SurveyView } from '../../state/state.ts';
import { describeProgress } from '../parts/labels.tsx';
import { useExplorer } from './use-explorer.ts';

/** The answer for a view, and what to say if it has no rows. `nothing` is for an answer that is whole and empty. */
export function useSurvey({ subject }: SurveyView, nothing: string): { survey: Survey | null; empty: string } {
  const state = useExplorer();
  const survey = surveyOf(state, subject);
  if (survey?.problem !== undefined) return { survey, empty: `Could not work this out: ${survey.problem}` };
  const filters = describeFilter(state.filter).join(' and ');
  if (survey && survey.revision !== null)
    return { survey, empty: filters ? `${nothing} It is narrowed to ${filters}.` : nothing };
  if (state.input.phase === 'reading')
    return { survey, empty: `Reading the input… ${describeProgress(state.input.progress)}` };
  return { survey, empty: `Reading the results… ${describeProgress(survey?.progress ?? null)}` };
}
