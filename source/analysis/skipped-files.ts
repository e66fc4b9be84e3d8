import type { Store } from '../store/store.ts';
import { plural, someOf } from '../util/words.ts';

/** Each file of a folder that gave no run, with the reason. */
export const describeEachSkipped = ({ skipped }: Store): string[] =>
  skipped.map(({ path, reason }) => `${path}: ${reason}`);

/** Names the files that held no run, such as "Skipped 2 files: notes.txt, old". Null if there are none. */
export function describeSkipped({ skipped }: Store): string | null {
  const names = skipped.map(({ path }) => path.replace(/.*\//, ''));
  return names.length > 0 ? `Skipped ${plural(names.length, 'file')}: ${someOf(names, 5)}` : null;
}
