import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS, megabytes, UserError } from '../util/limits.ts';

// Opens a project's files by their paths. A path may come from a log, so only some kinds of file are ever opened.

export const YAML_FILE = /\.ya?ml$/i;
const SOURCE_FILE = /\.(?:ya?ml|j2|jinja2?)$/i;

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
