import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isMacMetadata, type Folder, type FolderEntry, type Input } from '../../input/input.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import { isMangled, NOT_UTF8 } from './file-name.ts';
import { isInOwnStore } from './own-store.ts';

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Opening it will fail too, and say why.
    return false;
  }
}

export function diskFolder(folder: string, open: (path: string) => Input): Folder {
  function describe(path: string, seen = new Map<string, string>()): FolderEntry {
    const entry = { name: basename(path), path, size: 0, modified: 0, open: () => open(path) };
    if (isMangled(path)) return { ...entry, problem: NOT_UTF8 };
    try {
      const stats = statSync(path, { bigint: true });
      if (!stats.isFile() && !stats.isDirectory()) return { ...entry, problem: 'is not an ordinary file' };
      const original = seen.get(`${stats.dev} ${stats.ino}`);
      if (original !== undefined) return { ...entry, problem: `is the same file as ${original}` };
      seen.set(`${stats.dev} ${stats.ino}`, path);
      const inner = stats.isDirectory() ? diskFolder(path, open) : undefined;
      return { ...entry, size: Number(stats.size), modified: Number(stats.mtimeMs), folder: inner };
    } catch {
      // Opening it will fail too, and say why.
      return entry;
    }
  }

  function list(): FolderEntry[] {
    const seen = new Map<string, string>();
    // Symbolic links come last, so that a link such as `latest.log` is skipped as the duplicate, and not its target.
    return sortNaturally(readdirSync(folder, { withFileTypes: true }), ({ name }) => name)
      .filter(({ name }) => !isMacMetadata(name))
      .sort((a, b) => Number(a.isSymbolicLink()) - Number(b.isSymbolicLink()))
      .map(({ name }) => describe(join(folder, name), seen));
  }

  let entries: FolderEntry[] | undefined;
  return {
    name: folder,
    isInOwnStore: () => isInOwnStore(folder),
    entries: () => (entries ??= list()),
    entry: (name) => (existsSync(join(folder, name)) ? describe(join(folder, name)) : undefined),
    parent: () => diskFolder(dirname(resolve(folder)), open),
  };
}
