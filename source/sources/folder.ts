import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { sortNaturally } from '../util/natural-order.ts';
import { isMangled, NOT_UTF8 } from './file/file-name.ts';

/** One name in a folder. `problem` says why it is not worth opening. */
export interface FolderEntry {
  path: string;
  size: number;
  problem: string | null;
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Opening it will fail too, and say why.
    return false;
  }
}

/** A folder's own entries, oldest first as far as their names tell. */
export function listFolder(folder: string): FolderEntry[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  const seen = new Map<string, string>();
  // Links come last, so that `latest.log` is the one that is passed over.
  const linksLast = sortNaturally(entries, ({ name }) => name).sort(
    (a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()),
  );
  const described = linksLast.map(({ name }) => describe(join(folder, name), seen));
  const names = new Set(entries.map(({ name }) => name));
  return sortNaturally(described, ({ path }) => ageKey(basename(path), names));
}

function describe(path: string, seen: Map<string, string>): FolderEntry {
  const skipped = (problem: string) => ({ path, size: 0, problem });
  if (isMangled(path)) return skipped(NOT_UTF8);
  try {
    const stats = statSync(path, { bigint: true });
    if (!stats.isFile() && !stats.isDirectory()) return skipped('is not an ordinary file');
    const twin = seen.get(`${stats.dev} ${stats.ino}`);
    if (twin !== undefined) return skipped(`is the same file as ${twin}`);
    seen.set(`${stats.dev} ${stats.ino}`, path);
    return { path, size: Number(stats.size), problem: null };
  } catch {
    // Opening it will fail too, and say why.
    return { path, size: 0, problem: null };
  }
}

/** logrotate counts backwards: run.log.2.gz is older than run.log.1, and run.log itself is the newest. */
function ageKey(fullName: string, names: ReadonlySet<string>): string {
  const name = fullName.replace(/\.gz$/, '');
  const [, base = '', count] = /^(.+)\.(\d{1,3})$/.exec(name) ?? [];
  // With no sign of rotation, build.1 comes before build.2.
  if (/\.[a-z]+$/i.test(base) || names.has(base)) return `${base} ${1000 - Number(count)}`;
  // With dateext, the old ones are run.log-20260301. Any such ending sorts before a tilde.
  return `${name}~`;
}
