// Changes to packages that shorten a wait. None of them changes a package's results.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

type Edit = [from: string | RegExp, to: string];

/** By the end of a file's path. */
const PATCHES: Record<string, Edit> = {
  // Left to itself Yoga fetches its WebAssembly from a data: URL, which starts Node's HTTP client and delays the first
  // frame by a tenth. Emscripten's wasmBinary option hands it the bytes.
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': [
    /(\w+)\.wasmBinary&&([^]*;base64,)([^"]{1000,})"/,
    '$1.wasmBinary=Buffer.from("$3","base64");$1.wasmBinary&&$2"',
  ],
  // Compiling the pattern of all emoji delays the frame by nearly as much, and a box's corner is enough to need it.
  'string-width/index.js': [
    String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`,
    String.raw`let allEmoji;
      const rgiEmojiRegex = {
        test: (text) => (text.length > 1 || /\p{Emoji_Presentation}/u.test(text)) && (allEmoji ??= /^\p{RGI_Emoji}$/v).test(text),
      };`,
  ],
  // Ink takes each line apart again in every frame, though a key changes few of them. Keeping a few screens' worth saves
  // a quarter of each key's time.
  'ink/build/output.js': [
    'caches = new OutputCaches();',
    'caches = (OutputCaches.last = OutputCaches.last?.styledChars.size < 300 ? OutputCaches.last : new OutputCaches());',
  ],
  // The parser looks in the environment for a debugging switch at every token, and each look is a call into Node. That is
  // a tenth of the wait for a YAML inventory of 10,000 hosts.
  'yaml/dist/parse/parser.js': ['node_process.env.LOG_TOKENS', 'false'],
};

/** A patch that misses would still build, and only be slower. So each one is checked. */
export const patches: Plugin = {
  name: 'patches',
  setup(bundler) {
    const missed = new Set(Object.keys(PATCHES));
    for (const [file, [from, to]] of Object.entries(PATCHES)) {
      bundler.onLoad({ filter: new RegExp(`/node_modules/${file}$`) }, ({ path }) => {
        const code = readFileSync(path, 'utf8');
        const contents = code.replace(from, to);
        if (contents !== code) missed.delete(file);
        return { contents };
      });
    }
    bundler.onEnd(() => ({ errors: [...missed].map((file) => ({ text: `The patch to ${file} no longer matches.` })) }));
  },
};
