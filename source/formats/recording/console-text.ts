import { chunksOf, withoutRanges, type Bytes, type ByteRange } from '../../input/bytes.ts';
import { Lines } from '../../input/lines.ts';
import { SECRET } from '../../store/record.ts';
import type { Run } from '../../store/run.ts';
import type { RawLog } from '../../store/source.ts';
import { Store } from '../../store/store.ts';
import type { Task } from '../../store/task.ts';
import { align } from '../../util/align.ts';
import { LIMITS, UserError } from '../../util/limits.ts';
import { readText, TextReader } from '../text/reader.ts';
import type { RecordingFile } from './recording-file.ts';

/** How much of a long line is kept. Matching it to an event needs only its task, its host and its status. */
const KEPT_BYTES = 10_000;

/** The console output that a recording stores beside its events. Its lines can be of any length. */
export class ConsoleText {
  readonly log: Lines;
  /** The byte ranges to skip: all of each long line after its first `KEPT_BYTES`. */
  private readonly cuts: ByteRange[] = [];

  constructor(private readonly file: RecordingFile) {
    this.log = new Lines(
      file.bytes,
      undefined,
      () => true,
      (_number, start, end) => this.cuts.push({ start: start + KEPT_BYTES, end }),
    );
  }

  async readMore(): Promise<void> {
    for await (const chunk of this.file.more()) this.log.feed(chunk);
  }

  /**
   * Matches the text with the recorded runs, to give their tasks and results line numbers. Runs that only the text has,
   * such as an ad-hoc command in the same script, are added to `store`. Returns all the runs in order.
   */
  async join(name: string, recorded: readonly Run[], store: Store): Promise<Run[]> {
    const { file, cuts, log } = this;
    const size = cuts.reduce((left, { start, end }) => left - (end - start), file.size);
    const printed = await printedRuns(name, withoutRanges(file.bytes, cuts), size);
    return inOrder(printed, recorded, (first, end) => {
      const before = new Set(store.runs);
      readText(name, textBetween(log, first, end), store);
      return store.runs.filter((each) => !before.has(each));
    });
  }
}

/** Merges the recorded runs with the printed ones. `readLines` reads the runs that only the text has. */
function inOrder(
  printed: readonly Run[],
  recorded: readonly Run[],
  readLines: (first: number, end: number) => Run[],
): Run[] {
  const partners = new Map<Run, Run>();
  let next = 0;
  for (const run of recorded) {
    const index = printed.findIndex((each, at) => at >= next && isSameRun(run, each));
    const partner = printed[index];
    if (!partner) continue;
    partners.set(partner, run);
    copyLines(partner, run);
    next = index + 1;
  }
  // If a recorded run was not found in the text, any other printed run could be a duplicate of it.
  if (partners.size < recorded.length) return [...recorded];
  const playNames = new Set(recorded.flatMap(({ plays }) => plays.map((play) => play.name)));
  return printed.flatMap((run, index) => {
    const partner = partners.get(run);
    if (partner) return [partner];
    if (!run.isAdHoc && run.plays.some((play) => play.name === null || playNames.has(play.name))) return [];
    return readLines(run.line ?? 1, printed[index + 1]?.line ?? Infinity);
  });
}

async function printedRuns(name: string, bytes: Bytes, size: number): Promise<readonly Run[]> {
  const store = new Store();
  const reader = new TextReader({ name, bytes, writtenAt: Date.now }, store, () => false);
  try {
    for await (const chunk of chunksOf(bytes, size)) reader.feed(chunk);
    reader.finish();
  } catch (error) {
    // The events are still usable when the text exceeds the limits for a log.
    if (!(error instanceof UserError)) throw error;
  }
  return store.runs;
}

function isSameRun(recorded: Run, printed: Run): boolean {
  const [own, other] = [recorded.plays[0]?.name, printed.plays[0]?.name];
  return !printed.isAdHoc && (own === other || (Boolean(other) && Boolean(own?.includes(SECRET))));
}

function copyLines(printed: Run, recorded: Run): void {
  recorded.update({ line: printed.line });
  for (const [own, other] of align([recorded.plays, printed.plays], ({ name }) => name ?? '')) {
    if (!own || !other) continue;
    own.update({ line: other.line });
    for (const [task, shown] of align([own.tasks, other.tasks], ({ name }) => name ?? ''))
      if (task && shown) copyLinesOfTask(shown, task);
  }
}

function copyLinesOfTask(shown: Task, task: Task): void {
  const { entries } = shown.run;
  const results = new Map(shown.results().map((result) => [shown.run.hostName(result), result]));
  task.update({ line: shown.line });
  task.reachLine(shown.lastLine);
  for (const result of task.results()) {
    const same = results.get(task.run.hostName(result)) ?? 0;
    const line = entries.line(same);
    if (line === null) continue;
    task.setLine(result, line);
    task.setLastLine(result, entries.lastLine(same));
  }
}

/** The text from line `first` up to, but not including, line `end`. */
function textBetween(log: RawLog, first: number, end: number): string {
  const start = log.blockOf(first);
  const blocks = Array.from({ length: log.blockOf(end) - start + 1 }, (_, index) => log.block(start + index));
  const firstLine = blocks[0]?.firstLine ?? first;
  // A long line is always the last of its block. If it exceeds the limit, it is read as a result that is cut off.
  const texts = blocks.map(({ bytes }) =>
    bytes.length > LIMITS.lineBytes
      ? `${bytes.toString('utf8', 0, bytes.lastIndexOf('\n', -2) + KEPT_BYTES)}\n`
      : bytes,
  );
  const lines = texts.join('').split('\n');
  return `${lines.slice(first - firstLine, end - firstLine).join('\n')}\n`;
}
