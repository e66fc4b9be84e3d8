import { Fragment, type ReactNode } from 'react';
import { describeTolerated, playbookName } from '../../analysis/outcome-words.ts';
import { describePosition, elapsed, timeLeft } from '../../analysis/progress.ts';
import { jobOf } from '../../diagnosis/jobs.ts';
import { checkRecap } from '../../diagnosis/recap-check.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import { outcomeSoFar } from '../../state/content/outcome.ts';
import { keyOf } from '../../state/keys.ts';
import { noticesOf } from '../../state/notices.ts';
import { isOutcomeKnown, isUnderWay, runningTask } from '../../state/selectors.ts';
import type { RunState } from '../../state/state.ts';
import type { TonedText } from '../../state/tone.ts';
import { minuteOf } from '../../util/time.ts';
import { cutStart } from '../../util/width.ts';
import { duration, plural, wholeDuration } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { fittingParts } from './fit.ts';
import { describeProgress } from './labels.tsx';
import { Line } from './line.tsx';
import { NoticeLine } from './notice-line.tsx';
import { shownText, Span } from './span.tsx';

/** The run's outcome, then the most urgent notices. */
export function Header(): ReactNode {
  const state = useExplorer();
  const { width } = state.size;
  const { shown, more } = noticesOf(state);
  return (
    <>
      <Line>
        {fittingParts(headlineOf(state), width).map(({ text, tone }, index) => (
          <Fragment key={index}>
            {index === 0 ? ' ' : '  '}
            <Span tone={tone} maxWidth={width - 1}>
              {text}
            </Span>
          </Fragment>
        ))}
      </Line>
      {shown.map((notice) => (
        <NoticeLine key={notice.kind} notice={notice} more={notice === shown.at(-1) ? more : 0} width={width} />
      ))}
    </>
  );
}

/** One part of the header's first line. In a narrow window, parts with a higher rank are dropped first. */
type Part = TonedText & { rank: number };

function headlineOf(state: RunState): Part[] {
  const { run, store, input, size } = state;
  const fileName = shownText(run.source.name.replace(/\/+$/, '').replace(/.*\//, ''));
  const check = isOutcomeKnown(state) && input.phase !== 'reading' ? checkRecap(run) : null;
  return [
    // A recording's name only repeats its date, so the playbook's name is shown instead.
    {
      rank: 4,
      tone: 'strong',
      text: run.record && run.playbook ? '' : cutStart(fileName, Math.max(24, Math.floor(size.width / 4))),
    },
    { rank: 2, tone: 'plain', text: store.runs.length > 1 ? `run ${store.numberOf(run)}/${store.runs.length}` : '' },
    { rank: run.record ? 4 : 7, tone: run.record ? 'strong' : 'dim', text: playbookName(run) ?? '' },
    { rank: 0, ...outcomeSoFar(state) },
    { rank: 1, tone: 'key', text: input.phase === 'reading' ? describeProgress(input.progress) : '' },
    { rank: 2, tone: 'warning', text: run.isCheckMode ? 'check mode' : '' },
    { rank: store.runs.length > 1 ? 4 : 6, tone: 'plain', text: run.started === null ? '' : minuteOf(run.started) },
    isUnderWay(state)
      ? { rank: 1, tone: 'plain', text: describeClock(state) }
      : { rank: 6, tone: 'plain', text: duration(run.duration) },
    ...progressOf(state),
    { rank: 5, tone: 'dim', text: describeTolerated(run).join(', ') },
    { rank: 1, tone: 'warning', text: describeLaterRuns(state) },
    {
      rank: 3,
      tone: 'warning',
      text:
        check?.mismatches.length && !check.isHidden ? `recap differs: ${check.brief} (press ${keyOf('details')})` : '',
    },
  ];
}

function describeClock({ run, input }: RunState): string {
  const seconds = elapsed(run, input.time, input.writer !== null || run.record !== null);
  return seconds === null ? '' : wholeDuration(Math.floor(seconds));
}

/** How far a recorded run has got, and the time left as estimated from earlier runs. */
function progressOf(state: RunState): Part[] {
  const task = runningTask(state);
  if (!task) return [];
  const left = timeLeft(task, state.start.earlier?.runs ?? [], state.input.time);
  return [
    { rank: 2, tone: 'plain', text: describePosition(task).join(' · ') },
    { rank: 3, tone: 'plain', text: left === null ? '' : `about ${wholeDuration(Math.ceil(left))} left` },
  ];
}

/**
 * A warning about the other runs, such as "2 later runs failed". Without it, the user could take the run on the screen
 * for the final outcome.
 */
function describeLaterRuns({ store, run }: RunState): string {
  const job = jobOf(store, run);
  const stands = job.unresolved.includes(run);
  if (!stands && job.status !== 'ok') return `the job did not pass: see run ${store.numberOf(job.deciding)}`;
  if (!stands && statusOf(run) !== 'ok') return 'passed when run again';
  const later = store.runs.slice(store.numberOf(run));
  const failed = later.filter((other) => statusOf(other) === 'failed').length;
  if (failed > 0) return `${plural(failed, 'later run')} failed`;
  if (!stands) return job.runs.some((other) => statusOf(other) !== 'ok') ? 'an earlier attempt failed' : '';
  // Later runs of the same job do not count, since their passing is no sign that this failure was fixed.
  const own = new Set(job.runs);
  const passed = later.filter((other) => statusOf(other) === 'ok' && !own.has(other)).length;
  return passed > 0 ? `${plural(passed, 'later run')} passed` : '';
}
