// Makes dist/playbill.mjs, one file that needs only Node, and the notices of the packages that are in it.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deflateSync } from 'node:zlib';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { builtinsWithoutImport } from './builtins.ts';
import { patches } from './patches.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const read = (path: string) => readFileSync(join(root, path));
const packed = (content: string | Uint8Array) => JSON.stringify(deflateSync(content).toString('base64'));

interface Manifest {
  name: string;
  version: string;
  license: string;
  author?: string | { name: string };
}

// Ink loads these only when DEV is set.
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
      const code = `__load('node:zlib').inflateSync(Buffer.from(${packed(outputFiles[0]?.contents ?? '')}, 'base64'))`;
      const compile = `new Function('exports', 'require', 'module', '__filename', '__dirname', ${code})`;
      return { contents: `${compile}(exports, __load, module, '.', '.')` };
    });
  },
};

const pythonFiles = Object.fromEntries(
  readdirSync(join(root, 'source/recorder/python'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.py'))
    .sort()
    .map((path) => [path, String(read(join('source/recorder/python', path)))]),
);

// The program is the function that source/launcher/launch.ts calls. The CommonJS packages in it expect the constants.
const opening = `(async function (require, IMPORT_META, SAVE_CODE) { 'use strict';
const __load = require, __dirname = '.', __filename = '.';`;

const { metafile, outputFiles } = await build({
  ...common,
  entryPoints: ['cli.tsx'],
  write: false,
  // No other format allows the top-level await in Yoga.
  format: 'esm',
  // Node prints the line that an uncaught error came from.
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
    COMMIT: JSON.stringify(String(execFileSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: root })).trim()),
    PYTHON_FILES: packed(JSON.stringify(pythonFiles)),
    SQL_WASM: packed(read('node_modules/sql.js/dist/sql-wasm.wasm')),
  },
});

/** The launcher undoes the last step. One character beyond ASCII would double the memory that the text takes. */
function commented(code: string): string {
  if (/\*~~\/|\\[^\0-\x7f]/.test(code)) throw new Error('The program holds text that cannot be escaped.');
  // The bundler leaves these only in regular expressions.
  const ascii = code.replace(/[^\0-\x7f]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return ascii.replaceAll('*/', '*~~/');
}

await build({
  ...common,
  entryPoints: ['source/launcher/launch.ts'],
  outfile: 'dist/playbill.mjs',
  format: 'esm',
  minify: false,
  banner: {
    js: `#!/usr/bin/env node
import { createRequire } from 'node:module';
const require = createRequire(import.meta.url), __load = require;`,
  },
  plugins: [builtinsWithoutImport],
  footer: { js: `function holdProgram() {/*${commented(outputFiles[0]?.text ?? '')}*/}` },
});

chmodSync(join(root, 'dist/playbill.mjs'), 0o755);

inputs.push(...Object.keys(metafile.inputs));
const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
const notices = [...new Set(folders)].toSorted().map((folder) => {
  const { name, version, license, author } = JSON.parse(String(read(join(folder, 'package.json')))) as Manifest;
  const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
  const text = file
    ? String(read(join(folder, file))).trim()
    : `Copyright ${typeof author === 'object' ? author.name : author}. The package has no licence file.`;
  return `${name} ${version} (${license})\n\n${text}\n`;
});
const preface = 'playbill.mjs contains the following packages.\n';
writeFileSync(join(root, 'dist/NOTICES.txt'), [preface, ...notices].join(`\n${'-'.repeat(80)}\n\n`));
