// The code that Node runs first. The program itself is kept here as text, because V8's code cache can only be given to
// a script that we compile ourselves.
//
// This file must work as an ES module (playbill.mjs), as CommonJS (a copy named playbill) and as the script of a single
// executable. So it cannot use `require`, `import.meta` or a top-level `await`, and the build replaces its imports.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { CodeCache, type CacheUse } from './code-cache.ts';

/**
 * The build adds `holdProgram` and `holdSourceMap`. The body of each is a single comment that holds the text, because
 * Node skips a comment faster than it parses a string.
 */
declare function holdProgram(): void;
declare function holdSourceMap(): void;

/** What the launcher gives to the program, which knows it as `LAUNCHER`. */
export interface Launcher {
  /** The program's source map, deflated and in base 64. */
  packedSourceMap(): string;
  saveCode(use: CacheUse): void;
}

/** The bundled program is one function, with cli.tsx as its body. */
type Program = (load: NodeJS.Require, importMeta: { url: string }, launcher: Launcher) => Promise<void>;

const textIn = (holder: () => void) => String(holder).slice(`function ${holder.name}() {/*`.length, -'*/}'.length);

// The build wrote each `*/` in the program as `*~~/`, so that it would not end the comment.
const source = textIn(holdProgram).replaceAll('*~~/', '*/');
const cache = new CodeCache(source);
const { script, madeBy } = compile();
let saved = madeBy;

function compile(): { script: Script; madeBy: CacheUse | undefined } {
  const found = cache.read();
  const compiled = new Script(source, { filename: 'playbill', cachedData: found?.code });
  return { script: compiled, madeBy: compiled.cachedDataRejected ? undefined : found?.use };
}

/**
 * Writes the code cache if that would improve it. The explorer runs most of a report's code and much more, so its cache
 * replaces a report's, but never the reverse.
 */
function saveCode(use: CacheUse): void {
  if (saved === use || saved === 'explorer') return;
  saved = use;
  cache.write(use, () => script.createCachedData());
}

// The program always ends by calling process.exit. If a bug leaves it waiting for nothing, Node would exit with 0, and
// --exit-code would pass a run that it never judged.
process.once('beforeExit', () => {
  process.stderr.write('playbill: internal error; please report it: playbill stopped before it had finished\n');
  process.exitCode = 70;
});

const { href: url } = pathToFileURL(process.execPath);
const launcher = { packedSourceMap: () => textIn(holdSourceMap), saveCode };
void (script.runInThisContext() as Program)(createRequire(url), { url }, launcher);
