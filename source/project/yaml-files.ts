import { closeSync, openSync, readdirSync, readSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { LIMITS } from '../util/limits.ts';
import { sliced } from '../util/pace.ts';
import { readSourceFile, textOf, YAML_FILE } from './files.ts';

/** Folders that hold no tasks, unless a role has such a name. `.ansible` is searched, since Galaxy installs there. */
const NO_TASKS = /^(?:\.(?!ansible$).*|node_modules|site-packages|(?:group_|host_)?vars|defaults|files|templates)$/;

/** A symbolic link is followed only if it has such a name or is in such a folder. Any other could lead anywhere. */
const SHARED_FOLDER = /^(?:roles|collections|ansible_collections)$/;

/** Plays and tasks are lists. Most other YAML, such as that of Kubernetes or of a CI system, starts with a key. */
const STARTS_WITH_KEY = /^(?:(?:--- *)?(?:#.*)?\r?\n)*[\w"']/;
const START_BYTES = 2000;

/**
 * Lists and searches the YAML files below a folder. That may be a home folder with thousands of them, so the file calls
 * are synchronous: handing each to Node's thread pool takes ten times as long as the call itself.
 */
export class YamlFiles {
  /** Whether a limit has kept some files out of a search. */
  isPartlyRead = false;
  private listing: Promise<string[]> | undefined;
  /** The listed paths that are regular files, and so are safe to open with no more checks. */
  private readonly regular = new Set<string>();
  /** The text of each file that has been searched. Empty for a file that cannot hold plays or tasks. */
  private readonly texts = new Map<string, string>();
  private scratch: Buffer | undefined;

  constructor(private readonly root: string) {}

  /** The paths of the YAML files, those nearest to the root first. */
  paths(): Promise<string[]> {
    return (this.listing ??= this.list());
  }

  /** The files among `paths` that may hold plays or tasks, and whose text passes `mayHold`. */
  async search(paths: string[], mayHold: (text: string) => boolean): Promise<string[]> {
    const pace = sliced();
    const found = [];
    let size = 0;
    for (const path of paths) {
      const text = this.texts.get(path) ?? (this.regular.has(path) ? this.readRegular(path) : await readLink(path));
      this.texts.set(path, text);
      if (text !== '' && mayHold(text)) found.push(path);
      if ((size += text.length) > LIMITS.projectBytes) break;
      await pace(0);
    }
    this.isPartlyRead ||= size > LIMITS.projectBytes;
    return found;
  }

  private async list(): Promise<string[]> {
    const pace = sliced();
    const paths: string[] = [];
    // The file system's root is never a project, so it is not searched.
    const folders = this.root === '/' ? [] : [this.root];
    const links: string[] = [];
    const visited = new Set<string>();
    let count = 0;
    // Links come last, so that a folder is listed under its own name if it has one in the project.
    for (let folder; (folder = folders.shift() ?? links.shift()); await pace(0)) {
      const parent = basename(folder);
      for (const entry of listOnce(folder, visited)) {
        if (++count > LIMITS.projectEntries) {
          this.isPartlyRead = true;
          return paths;
        }
        const { name } = entry;
        const path = `${folder}/${name}`;
        if (entry.isDirectory()) {
          if (parent === 'roles' || !NO_TASKS.test(name)) folders.push(path);
        } else if (YAML_FILE.test(name)) {
          paths.push(path);
          if (entry.isFile()) this.regular.add(path);
        } else if (entry.isSymbolicLink() && [parent, name].some((each) => SHARED_FOLDER.test(each))) links.push(path);
      }
    }
    return paths;
  }

  private readRegular(path: string): string {
    const bytes = readStart(path, (this.scratch ??= Buffer.allocUnsafe(LIMITS.sourceBytes + 1)));
    const isOther = bytes.length > LIMITS.sourceBytes || STARTS_WITH_KEY.test(bytes.toString('latin1', 0, START_BYTES));
    return isOther ? '' : textOf(bytes);
  }
}

const readLink = async (path: string) => (await readSourceFile(path).catch(() => null)) ?? '';

/** Lists a folder. Returns nothing if it cannot be read, or was already visited under another name. */
function listOnce(folder: string, visited: Set<string>) {
  try {
    const real = realpathSync.native(folder);
    if (visited.has(real)) return [];
    visited.add(real);
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Reads as much of a file as fits into `buffer`. Returns no bytes if the file cannot be read. */
function readStart(path: string, buffer: Buffer): Buffer {
  let fd;
  try {
    fd = openSync(path, 'r');
    return buffer.subarray(0, readSync(fd, buffer));
  } catch {
    return buffer.subarray(0, 0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
