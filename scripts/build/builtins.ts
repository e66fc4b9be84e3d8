import { createRequire, isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';

const load = createRequire(import.meta.url);

/** A module with the same exports. The bundler drops those that nothing uses. */
function standInFor(name: string): string {
  const keys = Object.keys(load(name) as object).filter((key) => /^[a-z]\w*$/i.test(key));
  return [
    `const whole = /* @__PURE__ */ __load('${name}'), pick = (key) => whole[key];`,
    'export default whole;',
    ...keys.map((key) => `const _${key} = /* @__PURE__ */ pick('${key}'); export { _${key} as ${key} };`),
  ].join('\n');
}

/** A script cannot import. This way, too, each of Node's modules is loaded only with the code that needs it. */
export const builtinsWithoutImport: Plugin = {
  name: 'builtins-without-import',
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      isBuiltin(path) && kind !== 'require-call'
        ? { path: path.replace(/^(?:node:)?/, 'node:'), namespace: 'builtin' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({ contents: standInFor(path) }));
  },
};
