import { parseBanner } from '../banner.ts';
import type { Dialect } from './dialect.ts';

// Callbacks that leave out too much to be read. They are refused by name, since their text would pass for a cut log.

function unreadable(callback: string, clue: RegExp, signature: RegExp): Dialect {
  return {
    signature,
    clue,
    start(core) {
      let isRefused = false;
      return {
        read(line) {
          // A play of the default callback's is another run's.
          if (parseBanner(line.text)?.title === 'play') return false;
          core.say(isRefused ? { kind: 'chatter' } : { kind: 'unreadable', form: `the ${callback} callback` }, line);
          isRefused = true;
          return true;
        },
      };
    },
  };
}

/** It draws over its own lines, so a file has no task's name unless that task changed or failed. */
export const dense = unreadable(
  'dense',
  /PLAY \d/,
  /PLAY \d+: [^a-z]+$|task \d+[:.].{0,300}?(?:SUCCESS|CHANGED|FAILED|UNREACHABLE)/,
);

/** It prints a dot for each result that did not fail. Its banners have one width, whatever the terminal's. */
export const selective = unreadable(
  'selective',
  /\*\*\*\*$/,
  /# (?=.{121}$).* \*+$| {2}\* \S+ *- (?:FAILED!!!|changed=(?:True|False)) /,
);
