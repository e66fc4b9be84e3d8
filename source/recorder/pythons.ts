import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

/**
 * The Pythons that may run the keeper, in the order in which to try them. The system's own comes first on Linux, because
 * that of a version manager can be slow to start. It comes last on a Mac, where it may be only a stub that opens a dialog
 * and offers to install the developer tools.
 */
export function pythons(path = process.env.PATH ?? '', platform = process.platform, system = '/usr/bin'): string[] {
  // A relative folder on PATH would let a checkout supply the program.
  const others = path.split(':').filter((folder) => isAbsolute(folder) && join(folder, '.') !== system);
  const folders = platform === 'darwin' ? [...others, system] : [system, ...others];
  return [...new Set(folders.map((folder) => join(folder, 'python3')))].filter((program) => existsSync(program));
}
