// Reads and writes the code cache's files. playbill runs their content, so it uses only files that no other user can
// have written.
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

/** How many cache files are kept. This is enough for a few builds or versions of Node that are used in turn. */
const MOST_FILES = 4;
const MOST_BYTES = 32 << 20;
const OUR_NAMES = /^code-[\da-f]+(?:\.\d+)?$/;

const isOurs = ({ uid }: fs.Stats) => uid === process.geteuid?.();
const isPrivate = (stats: fs.Stats) => isOurs(stats) && (stats.mode & 0o022) === 0;

/** Whether the user owns the folder that contains `path`. Under sudo, HOME may belong to another user. */
const isInOurFolder = (path: string) => isOurs(fs.statSync(dirname(path)));

function isPrivateFolder(path: string): boolean {
  const stats = fs.lstatSync(path);
  return stats.isDirectory() && isPrivate(stats) && isInOurFolder(path);
}

export function cacheFolder(): string {
  const chosen = process.env.XDG_CACHE_HOME ?? '';
  const base = isAbsolute(chosen) ? chosen : join(homedir(), '.cache');
  if (!isAbsolute(base)) throw new Error('there is no home folder');
  return join(base, 'playbill');
}

export function readPrivate(path: string): Buffer | undefined {
  if (!isPrivateFolder(dirname(path))) return undefined;
  // Opening a named pipe would otherwise wait for a writer.
  const file = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(file);
    return stats.isFile() && isPrivate(stats) && stats.size <= MOST_BYTES ? fs.readFileSync(file) : undefined;
  } finally {
    fs.closeSync(file);
  }
}

/** Writes a file atomically. `content` is not called if the file cannot be created. */
export function writePrivate(path: string, content: () => Buffer): void {
  const folder = dirname(path);
  for (const each of [dirname(folder), folder])
    if (!fs.existsSync(each) && isInOurFolder(each)) fs.mkdirSync(each, { mode: 0o700, recursive: true });
  if (!isPrivateFolder(folder)) return;
  const draft = `${path}.${process.pid}`;
  try {
    fs.writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
    fs.writeFileSync(draft, content(), { flag: 'r+' });
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  removeOldest(folder, path);
}

/** Deletes all but the newest cache files. Temporary files that a killed process left behind are treated the same. */
function removeOldest(folder: string, kept: string): void {
  const others = fs
    .readdirSync(folder)
    .filter((name) => OUR_NAMES.test(name))
    .map((name) => join(folder, name))
    .filter((path) => path !== kept)
    .map((path) => ({ path, written: fs.lstatSync(path).mtimeMs }))
    .sort((a, b) => b.written - a.written);
  for (const { path } of others.slice(MOST_FILES - 1)) fs.rmSync(path, { force: true });
}
