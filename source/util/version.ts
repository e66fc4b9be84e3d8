import manifest from '../../package.json' with { type: 'json' };

/** The short hash of the commit that was built. The build defines it. */
declare const COMMIT: string;

/** What `--version` prints and a crash report names, such as `1.0.0 (f66bfe8)`. */
export const VERSION = `${manifest.version} (${typeof COMMIT === 'undefined' ? 'run from source' : COMMIT})`;
