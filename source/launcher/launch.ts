// What Node runs. The program is text in here, because only a script that we compile ourselves can be given V8's code cache.
import { Script } from 'node:vm';
import { CodeCache, type Use } from './code-cache.ts';

/** The build adds this function. Its body is the program in a comment, which Node skips sooner than a string. */
declare function holdProgram(): void;
declare const require: NodeJS.Require;

/** Its body is cli.tsx. */
type Program = (load: NodeJS.Require, importMeta: ImportMeta, saveCode: (use: Use) => void) => Promise<void>;

const source = String(holdProgram).slice('function holdProgram() {/*'.length, -'*/}'.length).replaceAll('*~~/', '*/');
const cache = new CodeCache(source);
const { script, madeBy } = compile();
let saved = madeBy;

function compile(): { script: Script; madeBy: Use | undefined } {
  const found = cache.read();
  const compiled = new Script(source, { filename: 'playbill', cachedData: found?.code });
  return { script: compiled, madeBy: compiled.cachedDataRejected ? undefined : found?.use };
}

/** The explorer runs most of what a report does and much more, so its code replaces a report's, and never the reverse. */
function saveCode(use: Use): void {
  if (saved === use || saved === 'explorer') return;
  saved = use;
  cache.write(use, () => script.createCachedData());
}

await (script.runInThisContext() as Program)(require, import.meta, saveCode);
