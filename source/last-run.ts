import { checkRecap } from './diagnosis/recap-check.ts';
import { caveatsOf } from './diagnosis/verdict.ts';
import { readTail } from './formats/text/tail.ts';
import type { Input } from './input/input.ts';
import type { Run } from './store/run.ts';
import type { Store } from './store/store.ts';
import type { SniffedInput } from './unpack/sniff.ts';
import { UserError } from './util/limits.ts';

/**
 * A store with only the last run of a log, read from the file's end. The explorer shows it until the whole log has been
 * read in order, and nothing else uses it. Null wherever the end alone may mislead.
 */
export async function readLastRun(
  { name, file, head }: SniffedInput,
  read: (stretch: Input) => Promise<Store>,
): Promise<Store | null> {
  // Unpacking has changed the first bytes of a file that is compressed or wrapped, and its end cannot be read alone.
  if (!file?.read(0, head.length).equals(head)) return null;
  const tail = await readTail(name, file, file.size, read).catch((error: unknown) => {
    // The reading in order meets any real fault too, and knows its line.
    if (error instanceof UserError) return null;
    throw error;
  });
  if (!tail || !fitsRecap(tail.run) || citesLines(tail.run)) return null;
  for (const earlier of tail.store.runs.slice(0, -1)) tail.store.removeRun(earlier);
  return tail.store;
}

/** Ansible can be set to hide ok and skipped results. Any other difference may mean that part of the run is missing. */
function fitsRecap(run: Run): boolean {
  const gaps = checkRecap(run)?.mismatches.flatMap((mismatch) => Object.entries(mismatch.gaps)) ?? [];
  return gaps.every(([counter, gap]) => gap > 0 && (counter === 'ok' || counter === 'skipped'));
}

/** A caveat must be shown with its run, and this one would give a wrong number, since the lines above are not counted yet. */
const citesLines = (run: Run) => caveatsOf(run).some((text) => /\bline \d/i.test(text));
