import { describeOutcome } from '../../analysis/outcome-words.ts';
import { didNothing, failedHosts, statusOf } from '../../diagnosis/verdict.ts';
import type { Run, RunStatus } from '../../store/run.ts';
import { plural } from '../../util/words.ts';
import { isLastRunOnly } from '../last-run.ts';
import { isOutcomeKnown } from '../selectors.ts';
import type { RunState } from '../state.ts';
import type { Tone, TonedText } from '../tone.ts';

const RUN_TONES: Record<RunStatus, Tone> = { ok: 'ok', failed: 'failed', incomplete: 'warning' };

export const toneOfRun = (run: Run): Tone => (didNothing(run) ? 'warning' : RUN_TONES[statusOf(run)]);

/** The run's outcome for the header. Until the run's end has been read, this is a word such as RUNNING. */
export function outcomeSoFar(state: RunState): TonedText {
  const { run, input } = state;
  const lead = isLastRunOnly(state) ? 'last run ' : '';
  if (isOutcomeKnown(state)) return { text: lead + describeOutcome(run), tone: toneOfRun(run) };
  const failed = failedHosts(run).length;
  const word = input.phase === 'live' ? (run.ending?.toUpperCase() ?? 'RUNNING') : 'READING';
  return failed > 0
    ? { text: `${word}, failed on ${plural(failed, 'host')}`, tone: 'failed' }
    : { text: word, tone: 'accent' };
}
