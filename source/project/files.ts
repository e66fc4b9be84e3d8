import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { LIMITS, megabytes, UserError } from '../util/limits.ts';

// All of playbill's access to a project. A path may come from a log, so only some kinds of file are ever opened.

export const YAML_FILE = /\.ya?ml$/i;
const SOURCE_FILE = /\.(?:ya?ml|j2|jinja2?)$/i;

/** Folders that hold no tasks, unless they are a role's name. `.ansible` is where Galaxy installs. */
const NO_TASKS = /^(?:\.(?!ansible$).*|node_modules|site-packages|(?:group_|host_)?vars|defaults|files|templates)$/;

/** Links to these folders and into them are followed. Any other could lead anywhere. */
const SHARED_FOLDER = /^(?:roles|collections|ansible_collections)$/;

export interface FileList {
  paths: string[];
  /** False if a limit ended the search. */
  isWhole: boolean;
}

/** The YAML files below `root`, the nearest first. */
export async function listYamlFiles(root: string): Promise<FileList> {
  const paths: string[] = [];
  const folders = [root];
  const links: string[] = [];
  const visited = new Set<string>();
  let count = 0;
  // Links come last, so that a folder is listed under its own name if it has one in the project.
  while (folders.length + links.length > 0) {
    const batch = folders.length > 0 ? folders.splice(0, 32) : links.splice(0, 1);
    for (const { folder, real, entries } of await Promise.all(batch.map(listFolder))) {
      if (visited.has(real)) continue;
      visited.add(real);
      const parent = basename(folder);
      for (const entry of entries) {
        if (++count > LIMITS.projectEntries) return { paths, isWhole: false };
        const { name } = entry;
        if (entry.isDirectory()) {
          if (parent === 'roles' || !NO_TASKS.test(name)) folders.push(join(folder, name));
        } else if (YAML_FILE.test(name)) paths.push(join(folder, name));
        else if (entry.isSymbolicLink() && [parent, name].some((each) => SHARED_FOLDER.test(each)))
          links.push(join(folder, name));
      }
    }
  }
  return { paths, isWhole: true };
}

async function listFolder(folder: string) {
  try {
    return { folder, real: await realpath(folder), entries: await readdir(folder, { withFileTypes: true }) };
  } catch {
    return { folder, real: folder, entries: [] };
  }
}

/** Null if there is no such file. One that is there but may not be opened is refused, with the reason. */
export async function readSourceFile(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null);
  if (real === null) return null;
  if (!SOURCE_FILE.test(real)) throw new UserError('it is not a YAML file or a template');
  return readSmallFile(real);
}

/** Null unless it is a readable `.cfg` file. Its text is never shown, since it can hold tokens. */
export async function readConfigFile(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => '');
  return real.endsWith('.cfg') ? readSmallFile(real).catch(() => null) : null;
}

/** Anyone can write a recording, so outside the project it may name only a file that is called as an inventory is. */
export async function mayReadInventory(path: string, root: string, isTrusted: boolean): Promise<boolean> {
  const [real, realRoot] = await Promise.all([realpath(path), realpath(root)]);
  const status = await stat(real);
  const isOwn = isTrusted || real.startsWith(`${realRoot}/`);
  return status.isDirectory()
    ? isOwn
    : status.isFile() && (isOwn || /\.(?:ya?ml|ini|json)$|\/(?:hosts|inventory)$/.test(real));
}

/** For a path that the project itself gives, and no log. */
export async function readSmallFile(real: string): Promise<string> {
  const status = await stat(real);
  if (!status.isFile()) throw new UserError('it is not a regular file');
  refuseLargeSource(status.size);
  return textOf(await readFile(real));
}

/** PowerShell's `>` writes UTF-16, and YAML takes any kind of line end. */
export const textOf = (bytes: Buffer): string =>
  new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes).replace(/\r\n?/g, '\n');

export const isEncrypted = (text: string): boolean => text.startsWith('$ANSIBLE_VAULT;');

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => null))?.isDirectory() ?? false;

/** By name, the paths of what is in a folder, in order. A folder that is not there is empty. */
export async function pathsIn(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder).catch((): string[] => []);
  return new Map(names.sort().map((name) => [name, join(folder, name)]));
}

export function refuseLargeSource(bytes: number): void {
  if (bytes > LIMITS.sourceBytes)
    throw new UserError(`it is larger than ${megabytes(LIMITS.sourceBytes)}, which is the limit`);
}
