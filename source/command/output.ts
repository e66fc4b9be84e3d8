import { pipeline } from 'node:stream/promises';
import type { Pace } from '../util/pace.ts';
import { printable } from '../util/printable.ts';

const PROGRESS_MILLISECONDS = 200;

/** The report itself goes to standard output. */
export async function write(pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
  await pipeline(pieces, process.stdout, { end: false }).catch((error: unknown) => {
    // `| head` has seen enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  });
}

/** What a report's form has no place for goes to standard error. */
export function note(texts: readonly string[]): void {
  for (const text of texts) process.stderr.write(`playbill: ${printable(text)}\n`);
}

/** Shows how far long work has come, where standard error is a terminal. */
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
