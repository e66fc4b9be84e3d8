import type { Run, RunStatus } from '../store/run.ts';

/** The ways in which a platform can end a run or leave it unfinished. Each key is shown beside the verdict. */
const ENDINGS = {
  cancelled: { status: 'incomplete', sentence: 'was cancelled' },
  'timed out': { status: 'failed', sentence: 'timed out' },
  errored: { status: 'failed', sentence: 'ended with an error' },
  'node lost': { status: 'failed', sentence: 'lost the connection to a node' },
  'disk full': { status: 'failed', sentence: 'was stopped for using too much disk' },
  'still running': { status: 'incomplete', sentence: 'is still running' },
  'not started': { status: 'incomplete', sentence: 'has not started yet' },
} as const satisfies Record<string, { status: RunStatus; sentence: string }>;

export type PlatformEnding = keyof typeof ENDINGS;

/** Records how a platform such as AWX, Zuul or ansible-runner says that a run ended, and in which task. */
export function noteEnding(run: Run, ending: PlatformEnding, explanation = ''): void {
  const { status, sentence } = ENDINGS[ending];
  const task = run.recap ? undefined : run.plays.at(-1)?.tasks.at(-1);
  const place = task?.name ? ` in the task "${task.name}"` : '';
  run.update({ ending, reported: status });
  run.addCaveat(`The job ${sentence}${place}. ${explanation}`.trim());
}
