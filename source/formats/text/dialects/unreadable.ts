import { parseBanner } from '../banner.ts';
import type { Dialect } from './dialect.ts';

// These callbacks leave out too much to be read. They are recognised so that playbill can say so, since their text
// would otherwise look like a truncated log.

function unreadable(callback: string, clue: RegExp, signature: RegExp): Dialect {
  return {
    signature,
    clue,
    start(sink) {
      let isRefused = false;
      return {
        read(line) {
          // A PLAY banner of the default callback belongs to another run.
          if (parseBanner(line.text)?.title === 'play') return false;
          sink.emit(isRefused ? { kind: 'chatter' } : { kind: 'unreadable', form: `the ${callback} callback` }, line);
          isRefused = true;
          return true;
        },
      };
    },
  };
}

/** The dense callback draws over its own lines, so a saved log names only the tasks that changed or failed. */
export const dense = unreadable(
  'dense',
  /PLAY \d/,
  /PLAY \d+: [^a-z]+$|task \d+[:.].{0,300}?(?:SUCCESS|CHANGED|FAILED|UNREACHABLE)/,
);

/** The selective callback prints a dot for each result that did not fail. Its banners have a fixed width. */
export const selective = unreadable(
  'selective',
  /\*\*\*\*$/,
  /# (?=.{121}$).* \*+$| {2}\* \S+ *- (?:FAILED!!!|changed=(?:True|False)) /,
);
