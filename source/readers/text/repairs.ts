import { withoutColour } from '../../util/printable.ts';

/** Damage done to the text itself by what carried it. `sign` is looked for on lines that were not understood. */
const REPAIRS: readonly { sign: RegExp; damage: RegExp; original: string }[] = [
  // packer -machine-readable
  { sign: /^\d+,[^,]*,ui,/, damage: /%!\(PACKER_COMMA\)/g, original: ',' },
  // Colour whose escape character was dropped, or spelt out by cat -v, syslog or a web page
  { sign: /\[[01];3\dm/, damage: /(?:\^\[|#033|\\033|\\e|[\ufffd\u241b\u2190])?\[(?:0|[01];3\d)m/g, original: '' },
  // Copied from a web page or a word processor
  { sign: /\u00a0/, damage: /\u00a0/g, original: ' ' },
  // Exported as Markdown
  { sign: /\\\[.*\\\]/, damage: /\\([[\]*_>!])/g, original: '$1' },
];

/** A set of rows of the table, one bit each. */
export type Repairs = number;

/** A line without colour, byte-order mark, carriage returns and known damage. */
export function cleanLine(raw: string, repairs: Repairs): string {
  if (raw === '') return raw;
  let text = withoutColour(raw);
  // A log that was truncated under its writer goes on after a run of zeros.
  if (text[0] === '\ufeff' || text[0] === '\0') text = text.replace(/^[\0\ufeff]+/, '');
  while (text.length > 0 && text[text.length - 1] === '\r') text = text.slice(0, -1);
  if (repairs === 0) return text;
  return REPAIRS.reduce(
    (mended, row, bit) => (repairs & (1 << bit) ? mended.replace(row.damage, row.original) : mended),
    text,
  );
}

export function suggestRepairs(text: string): Repairs {
  const head = text.slice(0, 400);
  return REPAIRS.reduce((repairs, { sign }, bit) => (sign.test(head) ? repairs | (1 << bit) : repairs), 0);
}
