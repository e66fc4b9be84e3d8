import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';

/** Where `playbill run` keeps its recordings, by the XDG rules, which pass over a relative path. */
export function ownStore(state = process.env.XDG_STATE_HOME ?? ''): string {
  return join(isAbsolute(state) ? state : join(homedir(), '.local/state'), 'playbill', 'recordings');
}

/** Holds the key with which the plugin digests extra variables, so that a recording alone gives no way to guess them. */
export const digestKeyFile = (): string => join(dirname(ownStore()), 'key');

/** The part of the store that holds the recordings made in a folder. */
export function recordingsOf(folder: string, store = ownStore()): string {
  const digest = createHash('sha256').update(folder).digest('hex').slice(0, 12);
  return join(
    store,
    `${basename(folder)
      .replace(/[^\w-]/g, '_')
      .slice(0, 40)}-${digest}`,
  );
}

/** Whether a file or a folder exists, and only the user can write to it. */
export function isPrivate(path: string): boolean {
  try {
    const { uid, mode } = statSync(path);
    return uid === process.getuid?.() && !(mode & 0o022);
  } catch {
    return false;
  }
}

/** Whether a recording is there, and nobody else can have written it. */
export function isInOwnStore(path: string, own = ownStore()): boolean {
  try {
    const [recording, store] = [realpathSync.native(path), realpathSync.native(own)];
    return dirname(dirname(recording)) === store && [recording, dirname(recording), store].every(isPrivate);
  } catch {
    return false;
  }
}
