// Patches that the build applies to packages to make them faster. None of them changes a package's results.
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

type Edit = [from: string | RegExp, to: string];

/** The edit for each file, keyed by the file's path below node_modules. */
const PATCHES: Record<string, Edit> = {
  // By default Yoga fetches its WebAssembly from a data: URL, which starts Node's HTTP client and delays the first
  // frame by a tenth. Emscripten's wasmBinary option gives it the bytes directly.
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': [
    /(\w+)\.wasmBinary&&([^]*;base64,)([^"]{1000,})"/,
    '$1.wasmBinary=Buffer.from("$3","base64");$1.wasmBinary&&$2"',
  ],
  // Compiling the pattern of all emoji delays the first frame by nearly a tenth, and even a box's corner is tested
  // against it. The patch compiles it only for text that could be an emoji.
  'string-width/index.js': [
    String.raw`const rgiEmojiRegex = /^\p{RGI_Emoji}$/v;`,
    String.raw`let allEmoji;
      const rgiEmojiRegex = {
        test: (text) => (text.length > 1 || /\p{Emoji_Presentation}/u.test(text)) && (allEmoji ??= /^\p{RGI_Emoji}$/v).test(text),
      };`,
  ],
  // Ink parses every line again for each frame, though a key changes few of them. Caching a few screens of lines saves
  // a quarter of the time that a key takes.
  'ink/build/output.js': [
    'caches = new OutputCaches();',
    'caches = (OutputCaches.last = OutputCaches.last?.styledChars.size < 300 ? OutputCaches.last : new OutputCaches());',
  ],
  // The parser reads a debugging switch from the environment at every token, and each read is a call into Node. That is
  // a tenth of the wait for a YAML inventory of 10,000 hosts.
  'yaml/dist/parse/parser.js': ['node_process.env.LOG_TOKENS', 'false'],
};

/** Applies the patches. The build fails if one does not match, since the program would otherwise be silently slower. */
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
