// Left to itself Yoga fetches its WebAssembly from a data: URL, which starts Node's HTTP client and delays the first
// frame by a fifth. Emscripten's wasmBinary option hands it the bytes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

const noLongerFits = (why: string) => ({ errors: [{ text: `The patch to Yoga no longer matches: ${why}.` }] });

/** A patch that misses would still build, and only be slower. So each thing that it counts on is checked. */
export const yogaWithItsWasm: Plugin = {
  name: 'yoga-with-its-wasm',
  setup(bundler) {
    let isReached = false;
    bundler.onLoad({ filter: /yoga-layout\/dist\/src\/index\.js$/ }, ({ path }) => {
      isReached = true;
      const code = readFileSync(path, 'utf8');
      const loader = readFileSync(join(path, '../../binaries/yoga-wasm-base64-esm.js'), 'utf8');
      const wasm = /;base64,([^"]{1000,})"/.exec(loader)?.[1];
      if (!wasm) return noLongerFits('its loader holds no WebAssembly');
      if (!loader.includes('.wasmBinary')) return noLongerFits('its loader takes no wasmBinary');
      if (!code.includes('loadYoga()')) return noLongerFits('it does not call loadYoga()');
      return { contents: code.replace('loadYoga()', `loadYoga({ wasmBinary: Buffer.from('${wasm}', 'base64') })`) };
    });
    bundler.onEnd(() => (isReached ? undefined : noLongerFits('dist/src/index.js is not in the bundle')));
  },
};
