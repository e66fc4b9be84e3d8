import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { unpackBundled } from '../util/packed.ts';
import { PRIVATE } from './new-recording.ts';

/** The result of `readPythonFiles` at build time, as deflated JSON in base 64. Undefined when run from source. */
declare const PYTHON_FILES: string | undefined;

/** The text of each Python file, by its path below python/. */
type PythonFiles = Record<string, string>;

export function readPythonFiles(): PythonFiles {
  const folder = fileURLToPath(new URL('python', import.meta.url));
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.py'));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

/** Writes the keeper and the Ansible plugins into a folder, since Python and Ansible can load them only from files. */
export function unpackPython(home: string): void {
  const files =
    typeof PYTHON_FILES === 'string'
      ? (JSON.parse(String(unpackBundled(PYTHON_FILES))) as PythonFiles)
      : readPythonFiles();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), PRIVATE.folder);
    writeFileSync(join(home, path), text, PRIVATE.file);
  }
}
