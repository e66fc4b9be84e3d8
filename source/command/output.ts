import { fstatSync, writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { explained } from '../input/system-error.ts';
import { UserError } from '../util/limits.ts';
import type { Pace } from '../util/pace.ts';
import { printable } from '../util/printable.ts';
import { crashReport } from './crash-report.ts';

const EXIT = { refused: 2, crashed: 70 };
const PROGRESS_MILLISECONDS = 200;

/** Writes a report to standard output. */
export async function write(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  try {
    if (!fstatSync(1).isFile()) return await pipeline(pieces, process.stdout, { end: false });
    // On a full disk a write can be partial, and process.stdout would silently drop the rest.
    for await (const piece of pieces) writeFileSync(1, piece);
  } catch (error) {
    const fault = outputFault(error as Error);
    if (fault) throw fault;
  }
}

/** Turns an error in printing into one for the user. Returns null if the reader only closed the pipe. */
export function outputFault(error: NodeJS.ErrnoException | null): unknown {
  // A reader such as `head` may close the pipe early, which is not an error.
  if (error?.code === 'EPIPE') return null;
  return error?.syscall === 'write' ? explained(error, 'cannot write to standard output') : error;
}

/** Prints remarks on standard error, where they cannot spoil a report such as JSON or CSV. */
export function note(texts: readonly string[]): void {
  for (const text of texts) process.stderr.write(`playbill: ${printable(text)}\n`);
}

/** Tells the user of an error, and returns the exit status that goes with it. */
export function printError(error: unknown): number {
  if (error instanceof UserError) {
    note([error.message]);
    return EXIT.refused;
  }
  process.stderr.write(crashReport(error));
  return EXIT.crashed;
}

/** Runs `work`, and shows its progress on standard error if that is a terminal. */
export async function withProgress<Result>(label: string, work: (pace: Pace) => Promise<Result>): Promise<Result> {
  let shownAt = performance.now();
  let isShown = false;
  const show = (text: string) => process.stderr.write(`\r\x1b[K${text}`);
  try {
    return await work((fraction) => {
      if (!process.stderr.isTTY || performance.now() - shownAt < PROGRESS_MILLISECONDS) return;
      [shownAt, isShown] = [performance.now(), true];
      show(`${label}: ${Math.floor(fraction * 100)}%`);
    });
  } finally {
    if (isShown) show('');
  }
}
