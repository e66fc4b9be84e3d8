import type { Shell } from '../flags.ts';
import { bashCompletion } from './bash.ts';
import { fishCompletion } from './fish.ts';
import { zshCompletion } from './zsh.ts';

/** What `--completion` prints. */
export const completionScript = (shell: Shell): string =>
  ({ bash: bashCompletion, zsh: zshCompletion, fish: fishCompletion })[shell]();
