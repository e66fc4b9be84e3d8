import { createRequire, isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';

const load = createRequire(import.meta.url);

/** The source of a module that re-exports one of Node's own. The bundler drops the exports that nothing uses. */
function standInFor(name: string): string {
  const keys = Object.keys(load(name) as object).filter((key) => /^[a-z]\w*$/i.test(key));
  return [
    `const whole = /* @__PURE__ */ __load('${name}'), pick = (key) => whole[key];`,
    'export default whole;',
    ...keys.map((key) => `const _${key} = /* @__PURE__ */ pick('${key}'); export { _${key} as ${key} };`),
  ].join('\n');
}

/**
 * Replaces imports of Node's modules with calls to `__load`, because the bundle runs as a script and cannot import.
 * Each module is then also loaded only when the code that needs it is.
 */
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
