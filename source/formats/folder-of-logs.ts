import { asUserError, faultOf } from '../input/faults.ts';
import type { Folder, FolderEntry } from '../input/input.ts';
import { UserError } from '../util/limits.ts';
import { sortNaturally } from '../util/natural-order.ts';
import { plural } from '../util/words.ts';
import type { Loading } from './format.ts';

/** Reads each entry of a folder separately, and sorts the runs by time. `holdsRuns` picks the inner folders to read. */
export async function readFolderOfLogs(
  folder: Folder,
  loading: Loading,
  holdsRuns: (inner: Folder) => boolean,
): Promise<void> {
  const { store } = loading;
  const runsBefore = store.runs.length;
  if (loading.follows) throw new UserError('is a directory, and --follow takes one file');
  const names = new Set(folder.entries().map(({ name }) => name));
  const entries = sortNaturally(folder.entries(), ({ name }) => ageKey(name, names));
  const total = entries.reduce((sum, { size }) => sum + size, 1);

  /**
   * Reads one entry, and returns the reason if it gave no run. An entry that fails after giving some runs throws
   * instead, because skipping the rest would mislead.
   */
  async function tryToRead(entry: FolderEntry): Promise<string | null> {
    const before = store.runs.length;
    try {
      if (entry.folder && !folder.isInArchive && !holdsRuns(entry.folder)) return 'is a folder';
      await (entry.folder ? loading.readFolder(entry.folder) : loading.readInput(entry.open()));
      return null;
    } catch (error) {
      const fault = faultOf(error, entry.path);
      if (fault === null || store.runs.length > before) throw asUserError(error, entry.name);
      return fault;
    }
  }

  const { origin } = store;
  store.origin = folder.isOneJob ? { ...origin, workflow: { name: null } } : { ...origin, isInSeries: true };
  let done = 0;
  for (const entry of entries) {
    if (loading.isStopped) return;
    // On disk, a size of 0 can also mean that it is not known.
    const problem = entry.problem ?? (folder.isInArchive && !entry.folder && entry.size === 0 ? 'is empty' : null);
    const reason = problem ?? (await loading.inPart(done / total, entry.size / total, () => tryToRead(entry)));
    if (reason !== null) store.skipped.push({ path: entry.path, reason });
    done += entry.size;
  }
  store.origin = origin;
  if (store.runs.length === runsBefore) {
    const first = entries.length > 0 && store.skipped.at(-entries.length);
    const example = first ? ` among ${plural(entries.length, 'entry')} (${first.path}: ${first.reason})` : '';
    throw new UserError(`${folder.isInArchive ? 'has' : 'is a directory with'} no Ansible log${example}`);
  }
  // The runs of saved AWX pages have no start time until their pages are put together.
  loading.settle();
  store.sortRuns(runsBefore);
}

/**
 * A key that sorts rotated logs oldest first. logrotate counts backwards: run.log.2.gz is older than run.log.1, and
 * run.log is the newest.
 */
function ageKey(fullName: string, names: ReadonlySet<string>): string {
  const name = fullName.replace(/\.gz$/, '');
  const [, base = '', count] = /^(.+)\.(\d{1,3})$/.exec(name) ?? [];
  // Names that do not look rotated keep their order, so build.1 comes before build.2.
  if (/\.[a-z]+$/i.test(base) || names.has(base)) return `${base} ${1000 - Number(count)}`;
  // With dateext, older logs have names such as run.log-20260301. The tilde sorts run.log after all of those.
  return `${name}~`;
}
