import { setImmediate as nextTurn } from 'node:timers/promises';
import { CHUNK_BYTES, chunksOf, sliceOf, type Bytes } from '../../input/bytes.ts';
import { streamInput, type Input } from '../../input/input.ts';
import type { Run } from '../../store/run.ts';
import type { RawLog } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import { LOG_PATH_START } from './log-path.ts';

// Finds the stretch at the end of a huge log that holds all of its last run. The ordinary readers then read it.

const RECAP = 'PLAY RECAP';

/** How much is read above a recap, so that the reader has seen the log's prefixes and its active processes. */
const LEAD_BYTES = 1 << 16;

/** A process that has been silent for this much of a log_path file is taken to have ended. */
const SILENT_BYTES = 8_000_000;

/** The largest share of the file to try. A longer stretch would save too little to be worth reading twice. */
const MOST_SHARE = 1 / 4;

/** The store that was read from the end of a file, and its last run, which starts after a recap. */
export interface Tail {
  store: Store;
  run: Run;
}

/**
 * Reads ever longer stretches, each from just above a recap, until the last run is seen to start within one. Null if
 * none does. `read` gives the store of a stretch.
 */
export async function readTail(
  name: string,
  file: Bytes,
  size: number,
  read: (stretch: Input) => Promise<Store>,
): Promise<Tail | null> {
  const floor = Math.floor(size * (1 - MOST_SHARE));
  for (let before = size; before > floor;) {
    const recap = await lastIndexIn(file, RECAP, floor, before);
    const lineEnd = recap < 0 ? -1 : await lastIndexIn(file, '\n', floor, recap - LEAD_BYTES);
    if (lineEnd < 0) return null;
    const start = lineEnd + 1;
    const bytes = sliceOf(file, start, size);
    const store = await read({ ...streamInput(name, chunksOf(bytes, size - start)), bytes, progress: () => 0 });
    const run = store.runs.at(-1);
    const log = run?.source.isText && !run.source.hasDerivedLines ? run.source.log : null;
    if (!run || !log) return null;
    const line = run.line ?? 1;
    const isAfterRecap = followsRecap(line, log, log.lineAt(recap - start));
    if (isAfterRecap && opensLikeRun(run) && !(await resumesAfterSilence(line, log, file, start))) {
      run.source.skippedBytes = start;
      return { store, run };
    }
    // Each try is at least twice as long as the one before, so all of them cost at most twice the last.
    before = recap - (size - recap);
  }
  return null;
}

/** The lines of a block of the log, as far as `line`. */
function linesUpTo(line: number, log: RawLog): string[] {
  const { firstLine, bytes } = log.block(log.blockOf(line));
  return bytes.toString('latin1').split('\n', line - firstLine + 1);
}

/** Whether `line` is below a real recap. A recap that a task quotes has more in front of it than the usual prefix. */
function followsRecap(line: number, log: RawLog, recapLine: number): boolean {
  const [recap = '', first = ''] = [recapLine, line].map((each) => linesUpTo(each, log).at(-1));
  const formOf = (text: string) => text.replace(/\w+/g, 'w');
  return line > recapLine && formOf(first).startsWith(formOf(recap.slice(0, recap.lastIndexOf(RECAP))));
}

/** Whether a run has its start. If that was cut off, the first tasks have no PLAY banner above them. */
const opensLikeRun = ({ isAdHoc, plays }: Run) => isAdHoc || plays[0]?.name !== null;

/**
 * In a log_path file: whether the process that wrote `line` also wrote above the stretch, and nothing in between. What
 * looks like the start of its run may then be the middle.
 */
async function resumesAfterSilence(line: number, log: RawLog, file: Bytes, start: number): Promise<boolean> {
  const above = linesUpTo(line, log);
  const id = new RegExp(LOG_PATH_START).exec(above.pop() ?? '')?.[1];
  const mark = ` p=${id} u=`;
  if (id === undefined || above.some((text) => text.includes(mark))) return false;
  for (let index = log.blockOf(line) - 1; index >= 0; index--) if (log.block(index).bytes.includes(mark)) return false;
  return (await lastIndexIn(file, mark, Math.max(0, start - SILENT_BYTES), start)) >= 0;
}

/** Where `text` last starts between `from` and `to`, or -1. */
async function lastIndexIn(file: Bytes, text: string, from: number, to: number): Promise<number> {
  const scratch = Buffer.allocUnsafe(CHUNK_BYTES + text.length);
  for (let end = to; end > from; end -= CHUNK_BYTES) {
    const start = Math.max(from, end - CHUNK_BYTES);
    const index = file.read(start, end + text.length - 1, scratch).lastIndexOf(text);
    if (index >= 0) return start + index;
    await nextTurn();
  }
  return -1;
}
