import { checkRecap } from '../../diagnosis/recap-check.ts';
import type { Entry } from '../../store/entries.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { memoLast } from '../../util/memo.ts';
import { millisecondsOf } from '../../util/time.ts';
import { milliseconds, type Interval } from './model.ts';

/** Gives the start and end of each result. `of` must be called in the order of the run. */
export interface HostTimes {
  basis: 'hosts' | 'answers';
  of(task: Task, result: Entry): Interval | null;
}

/** The best source of times for each host in a run. Null if the input has none. */
export const hostTimesOf = (run: Run): HostTimes | null => recordedTimes(run) ?? answerTimes(run);

function recordedTimes(run: Run): HostTimes | null {
  const { entries } = run;
  const first = run.tasks().find(({ firstResult }) => entries.timing(firstResult));
  if (!first) return null;
  const startOf = (result: Entry) => millisecondsOf(entries.timing(result)?.started ?? '');
  const origin = first.results().reduce((least, result) => Math.min(least, startOf(result) || least), Infinity);
  return {
    basis: 'hosts',
    of(_task, result) {
      const [start, seconds] = [Math.max(0, startOf(result) - origin), entries.timing(result)?.duration ?? null];
      return seconds === null || Number.isNaN(start)
        ? null
        : { start, end: start + milliseconds(Math.max(0, seconds)) };
    },
  };
}

/**
 * Whether a text log has every result. Ansible prints each as it arrives, but if some are missing, the last may be one
 * of them.
 */
export function showsEachAnswer(run: Run): boolean {
  const check = checkRecap(run);
  return run.source.isText && (!check || check.agrees || check.isHidden === true);
}

/** The line at which a host finished a task. For a loop, this is the line of its last item or its closing line. */
export const lineOfAnswer = ({ entries }: Run, result: Entry): number =>
  Math.max(entries.line(result) ?? 0, entries.line(entries.lastItem(result)) ?? 0);

/** Takes the times from the timestamp that `log_path` and most CI systems put before each line. */
function answerTimes(run: Run): HostTimes | null {
  const { entries } = run;
  const tasks = run.tasks();
  const origin = tasks[0]?.startTime ?? null;
  // An ad-hoc command prints nothing when it starts.
  if (origin === null || run.isAdHoc || !showsEachAnswer(run) || wasPrintedLater(run, origin)) return null;
  const answersIn = memoLast((_play: Play) => new Map<number, number>());
  return {
    basis: 'answers',
    of({ play, startTime }, result) {
      const [host, answers] = [entries.host(result), answersIn(play)];
      // Under the free strategy a host goes on as soon as it has answered, whatever the banners say.
      const start = (play.isFree ? answers.get(host) : undefined) ?? (startTime === null ? null : startTime - origin);
      const end = entries.answerTime(result, origin);
      if (start === null || end === null || Math.min(start, end) < 0) return null;
      answers.set(host, end);
      return { start: Math.min(start, end), end };
    },
  };
}

/**
 * Whether the timestamps are from a job that printed a saved log, and not from the run itself. The sign is that the
 * durations from profile_tasks add up to far more than the timestamps span. The extra second allows for timestamps that
 * have no fractions.
 */
function wasPrintedLater(run: Run, origin: number): boolean {
  const tasks = run.tasks();
  const measured = tasks.reduce((sum, { duration }) => sum + milliseconds(duration ?? 0), 0);
  const last = tasks.findLast(({ firstResult }) => firstResult !== 0)?.results() ?? [];
  const shown = last.reduce((most, result) => Math.max(most, run.entries.answerTime(result, origin) ?? 0), 0);
  return measured > 2 * (shown + 1000);
}
