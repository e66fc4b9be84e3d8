import { checkRecap } from './diagnosis/recap-check.ts';
import { caveatsOf } from './diagnosis/verdict.ts';
import { readTail } from './formats/text/tail.ts';
import type { Input } from './input/input.ts';
import type { Run } from './store/run.ts';
import type { Store } from './store/store.ts';
import type { SniffedInput } from './unpack/sniff.ts';
import { UserError } from './util/limits.ts';

/**
 * Reads only the last run of a log, from the file's end, into a store of its own. The explorer shows that store until
 * the whole log has been read in order, and nothing else uses it. Returns null if the end alone could mislead.
 */
export async function readLastRun(
  { name, file, head }: SniffedInput,
  read: (stretch: Input) => Promise<Store>,
): Promise<Store | null> {
  // If unpacking changed the first bytes, the file is compressed or wrapped, and its end cannot be read alone.
  if (!file?.read(0, head.length).equals(head)) return null;
  const tail = await readTail(name, file, file.size, read).catch((error: unknown) => {
    // Reading the whole file will meet any real error too, and can report it with the right line number.
    if (error instanceof UserError) return null;
    throw error;
  });
  if (!tail || !fitsRecap(tail.run) || citesLines(tail.run)) return null;
  for (const earlier of tail.store.runs.slice(0, -1)) tail.store.removeRun(earlier);
  return tail.store;
}

/**
 * Whether the results agree with the recap. Ansible can be set to hide ok and skipped results, but any other difference
 * may mean that part of the run is missing.
 */
function fitsRecap(run: Run): boolean {
  const gaps = checkRecap(run)?.mismatches.flatMap((mismatch) => Object.entries(mismatch.gaps)) ?? [];
  return gaps.every(([counter, gap]) => gap > 0 && (counter === 'ok' || counter === 'skipped'));
}

/**
 * Whether a caveat of the run gives a line number. Caveats must be shown with their run, and that number would be
 * wrong, since the lines above the run have not been counted yet.
 */
const citesLines = (run: Run) => caveatsOf(run).some((text) => /\bline \d/i.test(text));
