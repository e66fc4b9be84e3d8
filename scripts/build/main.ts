// Makes dist/playbill.mjs, which is one file that needs only Node, with its man page and the licences of what it bundles.
// --readable leaves the code unminified, for a profiler.
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import type { SourceMapPayload } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { decode, encode, type SourceMapSegment } from '@jridgewell/sourcemap-codec';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { readPythonFiles } from '../../source/recorder/python-files.ts';
import { builtinsWithoutImport } from './builtins.ts';
import { commitIn } from './commit.ts';
import { manPage } from './man-page.ts';
import { noticesOf } from './notices.ts';
import { patches } from './patches.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const commit = commitIn(root);
const read = (path: string) => readFileSync(join(root, path));
const write = (path: string, text: string) => writeFileSync(join(root, path), text);
const packed = (content: string | Uint8Array) => deflateSync(content).toString('base64');

// Ink loads React's developer tools only when DEV is set, so they are left out.
const withoutDevtools: Plugin = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onResolve({ filter: /^(?:react-devtools-core|ws)$/ }, ({ path }) => ({ path, namespace: 'absent' }));
    bundler.onLoad({ filter: /./, namespace: 'absent' }, () => ({ contents: 'export default {}' }));
  },
};

const common = {
  absWorkingDir: root,
  bundle: true,
  minify: !process.argv.includes('--readable'),
  platform: 'node',
  target: 'node20',
  legalComments: 'none',
  metafile: true,
} satisfies BuildOptions;
const inputs: string[] = [];

// Node parses all of a file's code at every start. These large packages, which few runs need, stay packed until then.
const compiledOnDemand: Plugin = {
  name: 'compiled-on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: /^(?:undici|sql\.js|tar\/parse|yauzl|csv-parse|htmlparser2)$/ }, ({ path }) => ({
      path,
      namespace: 'text',
    }));
    bundler.onLoad({ filter: /./, namespace: 'text' }, async ({ path }) => {
      const { outputFiles, metafile } = await build({ ...common, entryPoints: [path], format: 'cjs', write: false });
      inputs.push(...Object.keys(metafile.inputs));
      const code = `__load('node:zlib').inflateSync(Buffer.from('${packed(outputFiles[0]?.contents ?? '')}', 'base64'))`;
      const compile = `new Function('exports', 'require', 'module', '__filename', '__dirname', ${code})`;
      return { contents: `${compile}(exports, __load, module, '.', '.')` };
    });
  },
};

// The program is the function that source/launcher/launch.ts calls. The CommonJS packages in it expect the constants.
const opening = `(async function (require, IMPORT_META, LAUNCHER) { 'use strict';
const __load = require, __dirname = '.', __filename = '.';`;

const { metafile, outputFiles } = await build({
  ...common,
  entryPoints: ['cli.tsx'],
  write: false,
  // The paths in the source map are relative to this file, which is never written.
  outfile: 'program.js',
  sourcemap: 'external',
  sourcesContent: false,
  // No other format allows the top-level await in Yoga.
  format: 'esm',
  // Lines are kept short, because Node prints the whole line that an uncaught error came from.
  lineLimit: 500,
  // As literals, patterns with Unicode classes are parsed at every start, used or not.
  supported: { 'regexp-set-notation': false, 'regexp-unicode-property-escapes': false },
  banner: { js: opening },
  footer: { js: '})' },
  plugins: [withoutDevtools, patches, compiledOnDemand, builtinsWithoutImport],
  define: {
    'import.meta': 'IMPORT_META',
    'process.env.NODE_ENV': '"production"',
    'process.env.DEV': '"false"',
    COMMIT: JSON.stringify(commit.name),
    PYTHON_FILES: JSON.stringify(packed(JSON.stringify(readPythonFiles()))),
    SQL_WASM: JSON.stringify(packed(read('node_modules/sql.js/dist/sql-wasm.wasm'))),
  },
});

inputs.push(...Object.keys(metafile.inputs));
const outputOf = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
const code = inAscii(outputOf('.js'));
const sourceMap = JSON.parse(outputOf('.map')) as SourceMapPayload;

/**
 * One character beyond ASCII would double the memory that the program's text takes. The bundler leaves such characters
 * only in a few regular expressions. Each escape makes its line five columns longer than the source map expects, so a
 * crash later in that line can be given a source line that is slightly off.
 */
function inAscii(text: string): string {
  if (/\*~~\/|\\[^\0-\x7f]/.test(text)) throw new Error('The program holds text that cannot be escaped.');
  return text.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A crash report names only files and lines. Without columns and names, the source map is a fraction of its size. */
function withOnlyLines({ version, sources, mappings }: SourceMapPayload): string {
  const lines = decode(mappings).map((segments) =>
    segments
      .map(([column, file = 0, line = 0]): SourceMapSegment => [column, file, line, 0])
      .filter(([, file, line], index, all) => file !== all[index - 1]?.[1] || line !== all[index - 1]?.[2]),
  );
  return JSON.stringify({ version, sources, mappings: encode(lines) });
}

// A jump host often has an old Node. The launcher is compiled for Node 10, so that it can run there and say so.
const launcherOpening = `#!/usr/bin/env node
if (!process.getBuiltinModule) {
  console.error('playbill: this is Node ' + process.version + ', and playbill needs Node 20.19 or later');
  process.exit(2);
}
const __load = process.getBuiltinModule;`;

await build({
  ...common,
  entryPoints: ['source/launcher/launch.ts'],
  outfile: 'dist/playbill.mjs',
  format: 'iife',
  target: 'node10',
  minify: false,
  plugins: [builtinsWithoutImport],
  banner: { js: launcherOpening },
  footer: {
    js: `function holdProgram() {/*${code.replaceAll('*/', '*~~/')}*/}
function holdSourceMap() {/*${packed(withOnlyLines(sourceMap))}*/}`,
  },
});

chmodSync(join(root, 'dist/playbill.mjs'), 0o755);
write('dist/playbill.1', manPage(commit.date));
write('dist/NOTICES.txt', noticesOf(root, inputs));
