import { withoutColour } from '../../../util/printable.ts';
import { opensSpan, withoutBackticks } from './backticks.ts';
import { COPIED_AS_HTML, withoutMarkup } from './markup.ts';
import { hasVisibleColour, withoutVisibleColour } from './visible-colour.ts';

const NO_BREAK_SPACES = { sign: /\u00a0/, mend: (text: string) => text.replaceAll('\u00a0', ' ') };

/**
 * The kinds of damage that copying or forwarding does to a log's text. `sign` is tested on lines that were not
 * understood, and `mend` undoes the damage.
 */
const REPAIRS: readonly { sign: Pick<RegExp, 'test'>; mend: (text: string) => string }[] = [
  // packer -machine-readable
  { sign: /^\d+,[^,]*,ui,/, mend: (text) => text.replaceAll('%!(PACKER_COMMA)', ',') },
  // Colour whose escape character was dropped, or spelt out by less, cat -v, a logger or a web page
  { sign: { test: hasVisibleColour }, mend: withoutVisibleColour },
  // Copied from a web page or a word processor
  NO_BREAK_SPACES,
  // Copied from a terminal as HTML
  { sign: COPIED_AS_HTML, mend: withoutMarkup },
  // Exported as Markdown
  { sign: /\\\[.*\\\]/, mend: (text) => text.replace(/\\([[\]*_>!])/g, '$1') },
  // Pasted into Markdown as inline code
  { sign: { test: opensSpan }, mend: withoutBackticks },
];

/** A set of repairs, with one bit for each row of `REPAIRS`. */
export type Repairs = number;

/**
 * The repair of no-break spaces. It cannot wait for a line that is not understood, as the others do, because a dialect
 * or an error accepts any line as more of its text.
 */
export const SPACE_REPAIR: Repairs = 1 << REPAIRS.indexOf(NO_BREAK_SPACES);

/**
 * A no-break space between Ansible's own words, which only a paste can have put there. The pattern ignores one anywhere
 * else, since that may be what broke the run.
 */
export const PASTED_SPACE = new RegExp(
  [
    String.raw`\b(?:(?:ok|changed|skipping|failed|fatal):|PLAY|TASK|HANDLER)\u00a0(?:\[|RECAP)`,
    String.raw`\b(?:included|Origin):\u00a0/`,
    String.raw`(?:ERROR!|\[ERROR\]:|WARNING\]:|The\serror\sappears)\u00a0`,
  ].join('|'),
);

/** The bit for a log that has every line twice. doubled-lines.ts repairs that, so `REPAIRS` has no row for it. */
export const DOUBLED_LINES: Repairs = 1 << REPAIRS.length;

/** A line without colour, byte-order mark, carriage returns and known damage. */
export function cleanLine(raw: string, repairs: Repairs): string {
  if (raw === '') return raw;
  let text = withoutColour(raw);
  // If a log is truncated while it is being written, it continues after a run of zero bytes.
  if (text[0] === '\ufeff' || text[0] === '\0') text = text.replace(/^[\0\ufeff]+/, '');
  while (text.length > 0 && text[text.length - 1] === '\r') text = text.slice(0, -1);
  if (repairs === 0) return text;
  return REPAIRS.reduce((mended, row, bit) => (repairs & (1 << bit) ? row.mend(mended) : mended), text);
}

export function suggestRepairs(text: string): Repairs {
  const head = text.slice(0, 400);
  return REPAIRS.reduce((repairs, { sign }, bit) => (sign.test(head) ? repairs | (1 << bit) : repairs), 0);
}
