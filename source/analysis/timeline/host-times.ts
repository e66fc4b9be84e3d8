import { checkRecap } from '../../diagnosis/recap-check.ts';
import type { Entry } from '../../store/entries.ts';
import type { Play } from '../../store/play.ts';
import type { Run } from '../../store/run.ts';
import type { RawLog } from '../../store/source.ts';
import type { Task } from '../../store/task.ts';
import { memoLast } from '../../util/memo.ts';
import { elapsed, timeOf } from '../../util/prefix-time.ts';
import { millisecondsOf } from '../../util/time.ts';
import { milliseconds, type Interval } from './model.ts';

/** When each result began and ended. It must be asked in the order of the run. */
export interface HostTimes {
  evidence: 'hosts' | 'answers';
  of(task: Task, result: Entry): Interval | null;
}

/** Null if the input has no times for single hosts. */
export const hostTimesOf = (run: Run): HostTimes | null => recordedTimes(run) ?? answerTimes(run);

function recordedTimes(run: Run): HostTimes | null {
  const { entries } = run;
  const first = run.tasks().find(({ firstResult }) => entries.timing(firstResult));
  if (!first) return null;
  const startOf = (result: Entry) => millisecondsOf(entries.timing(result)?.started ?? '');
  const origin = first.results().reduce((least, result) => Math.min(least, startOf(result) || least), Infinity);
  return {
    evidence: 'hosts',
    of(_task, result) {
      const [start, seconds] = [Math.max(0, startOf(result) - origin), entries.timing(result)?.duration ?? null];
      return seconds === null || Number.isNaN(start)
        ? null
        : { start, end: start + milliseconds(Math.max(0, seconds)) };
    },
  };
}

/** Ansible prints a result as soon as it has it. If the log lacks some, the last to come may be among them. */
export function showsEachAnswer(run: Run): boolean {
  const check = checkRecap(run);
  return run.source.isText && (!check || check.agrees || check.isHidden === true);
}

/** For a loop, that of its last item or of its closing line. */
export const lineOfAnswer = ({ entries }: Run, result: Entry): number =>
  Math.max(entries.line(result) ?? 0, entries.line(entries.lastItem(result)) ?? 0);

/** log_path and most CI systems put a time before each line. */
function answerTimes(run: Run): HostTimes | null {
  const { entries, source } = run;
  if (!source.log || !showsEachAnswer(run)) return null;
  const timeOfLine = lineClock(source.log);
  const timeOfBanner = (line: number | null) => timeOfLine(line, PREFIX) ?? timeOfLine(line && line - 1, BUBBLE_PREFIX);
  const origin = timeOfBanner(run.tasks()[0]?.line ?? null);
  if (origin === null) return null;
  const bannerOf = memoLast((task: Task) => elapsed(origin, timeOfBanner(task.line)));
  const answersIn = memoLast((_play: Play) => new Map<number, number>());
  return {
    evidence: 'answers',
    of(task, result) {
      const [host, answers] = [entries.host(result), answersIn(task.play)];
      // Under the free strategy a host goes on as soon as it has answered, whatever the banners say.
      const start = (task.play.isFree ? answers.get(host) : undefined) ?? bannerOf(task);
      const end = elapsed(origin, timeOfLine(lineOfAnswer(run, result), PREFIX));
      if (start === null || end === null) return null;
      answers.set(host, end);
      return { start: milliseconds(Math.min(start, end)), end: milliseconds(end) };
    },
  };
}

/** What stands before a banner or a result. A time further on would be a task's output. */
const PREFIX = /^(.{0,200}?)(?:TASK \[|RUNNING HANDLER \[|(?:ok|changed|skipping|failed|fatal|included): )/;
/** With cowsay, log_path times only the top of the speech bubble, which is the line above the banner. */
const BUBBLE_PREFIX = /^(.{0,200}?) _{6}/;

function lineClock(log: RawLog): (line: number | null, prefix: RegExp) => number | null {
  const blockAt = memoLast((index: number) => {
    const { firstLine, bytes } = log.block(index);
    return { firstLine, lines: bytes.toString('latin1').split('\n') };
  });
  return (line, prefix) => {
    if (!line) return null;
    const { firstLine, lines } = blockAt(log.blockOf(line));
    return timeOf(prefix.exec(lines[line - firstLine] ?? '')?.[1] ?? '');
  };
}
