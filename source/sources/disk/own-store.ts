import { createHash } from 'node:crypto';
import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';

// The user's own store is the folder in which `playbill run` saves recordings. It is unrelated to the `Store` class.

/** Where `playbill run` keeps its recordings. As the XDG rules require, a relative XDG_STATE_HOME is ignored. */
export function ownStore(state = process.env.XDG_STATE_HOME ?? ''): string {
  return join(isAbsolute(state) ? state : join(homedir(), '.local/state'), 'playbill', 'recordings');
}

/**
 * The file with the key that the plugin uses to digest extra variables. Without the key, a recording gives no way to
 * guess them.
 */
export const digestKeyFile = (): string => join(dirname(ownStore()), 'key');

/** The subfolder of the store for the recordings that were made in the working folder `folder`. */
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

/** Whether a recording is in the user's own store, and nobody else can have written it. */
export function isInOwnStore(path: string, own = ownStore()): boolean {
  try {
    const [recording, store] = [realpathSync.native(path), realpathSync.native(own)];
    return dirname(dirname(recording)) === store && [recording, dirname(recording), store].every(isPrivate);
  } catch {
    return false;
  }
}
