import { parseBanner } from '../banner.ts';
import { banner } from '../messages.ts';
import { parseResultLine } from '../result-line.ts';
import { omits, type Dialect } from './dialect.ts';

const COUNTED = /^(TASK|ok:|changed:|skipping:|failed:|fatal:) \d+\/\d+ \[/;
const OMISSIONS = 'the counter_enabled callback prints no result for a loop or an include';
const NO_HANDLER_BANNER =
  "The counter_enabled callback does not name handlers, so a handler's result may stand under the task before it.";

const withoutCounter = (text: string) => text.replace(COUNTED, '$1 [');

/** community.general.counter_enabled: `TASK 2/5 [name]` and `ok: 1/3 [host]`. */
export const counterEnabled: Dialect = {
  signature: /(?:TASK|ok:|changed:|skipping:|failed:|fatal:) \d+\/\d+ \[/,
  clue: /\/\d+ \[/,
  bannerOfCow: (words) => (COUNTED.test(words) ? parseBanner(withoutCounter(words)) : undefined),

  start(sink) {
    const answered = new Set<string>();
    return {
      read(line) {
        if (!COUNTED.test(line.text)) return false;
        const text = withoutCounter(line.text);
        const message = parseResultLine(text) ?? parseBanner(text);
        if (!message) return false;
        // This callback prints no banner for a handler. The only sign of one is that a host answers a second time.
        const isHandler = message.kind === 'result' && answered.has(message.host);
        if (isHandler) {
          sink.emit(banner('handler'), line);
          sink.emit({ kind: 'note', write: (run) => run.addCaveat(NO_HANDLER_BANNER) }, line);
        }
        if (isHandler || message.kind === 'banner') answered.clear();
        if (message.kind === 'result') answered.add(message.host);
        sink.emit(message, line);
        if (message.kind === 'banner') sink.emit(omits(OMISSIONS), line);
        return true;
      },
    };
  },
};
