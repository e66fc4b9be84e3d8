import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS, megabytes, UserError } from '../util/limits.ts';

// Opens a project's files by their paths. A path may come from a log, so only some kinds of file are ever opened.

export const YAML_FILE = /\.ya?ml$/i;
const SOURCE_FILE = /\.(?:ya?ml|j2|jinja2?)$/i;

/** Reads a YAML file or a template, or returns null if it does not exist. Throws a UserError for any other file. */
export async function readSourceFile(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null);
  if (real === null) return null;
  if (!SOURCE_FILE.test(real)) throw new UserError('it is not a YAML file or a template');
  return readSmallFile(real);
}

/** Reads a `.cfg` file, or returns null if it is not one or cannot be read. Never show the text: it can hold tokens. */
export async function readConfigFile(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => '');
  return real.endsWith('.cfg') ? readSmallFile(real).catch(() => null) : null;
}

/**
 * Whether an inventory that a recording names may be opened. Anyone can write a recording, so unless it is trusted, a
 * path outside the project must be a file that is named like an inventory.
 */
export async function mayReadInventory(path: string, root: string, isTrusted: boolean): Promise<boolean> {
  const [real, realRoot] = await Promise.all([realpath(path), realpath(root)]);
  const status = await stat(real);
  const isOwn = isTrusted || real.startsWith(`${realRoot}/`);
  return status.isDirectory()
    ? isOwn
    : status.isFile() && (isOwn || /\.(?:ya?ml|ini|json)$|\/(?:hosts|inventory)$/.test(real));
}

/** Reads a file of any type. Use this only for a path that the project itself gives, never for one from a log. */
export async function readSmallFile(real: string): Promise<string> {
  const status = await stat(real);
  if (!status.isFile()) throw new UserError('it is not a regular file');
  refuseLargeSource(status.size);
  return textOf(await readFile(real));
}

/** Decodes a file and normalises its line ends. PowerShell's `>` writes UTF-16, and YAML allows any line end. */
export const textOf = (bytes: Buffer): string =>
  new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes).replace(/\r\n?/g, '\n');

export const isEncrypted = (text: string): boolean => text.startsWith('$ANSIBLE_VAULT;');

export const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => null))?.isDirectory() ?? false;

/** The paths of a folder's entries, by name and in sorted order. Empty if the folder cannot be read. */
export async function pathsIn(folder: string): Promise<Map<string, string>> {
  const names = await readdir(folder).catch((): string[] => []);
  return new Map(names.sort().map((name) => [name, join(folder, name)]));
}

export function refuseLargeSource(bytes: number): void {
  if (bytes > LIMITS.sourceBytes)
    throw new UserError(`it is larger than ${megabytes(LIMITS.sourceBytes)}, which is the limit`);
}
