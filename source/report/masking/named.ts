import { matchAt } from '../../util/matches.ts';
import { isBareSecretWord, STEM, strengthOf, weaker, type Strength } from './names.ts';
import { groupRange, type Range } from './range.ts';
import { isSecret } from './values.ts';

// Finds secrets that follow their name in a text, as in `password=x` or `--token x`.

/** Matches a quoted value. The quotes may themselves be escaped, as in JSON inside JSON. */
const QUOTED =
  /[ub]?(?:\\"((?:[^"\\\n]|\\\\\\"|\\[^"\n]){0,4000})\\"|"((?:[^"\\\n]|\\.){0,4000})"|'((?:[^'\\\n]|\\.|''){0,4000})')/dy;

/** Matches an unquoted value. The match stops before the next `name=` of a connection string or a query string. */
const bare = (most: number) =>
  new RegExp(String.raw`(?:[^\s\\;&,]|[;&,](?![\w.-]{1,80}=)|\\(?![nr"])){1,${most}}`, 'y');
/**
 * The patterns for an unquoted value. After a weak name the limit is low, because a rejected value is scanned again
 * from each name within it, which would make a long line slow.
 */
const BARE = { sure: bare(4000), likely: bare(130), doubtful: bare(130) };

export interface Value extends Range {
  isQuoted: boolean;
}

/** The value that starts at `index`, without its quotes or the punctuation that follows it. */
export function valueAt(text: string, index: number, strength: Strength = 'sure'): Value | null {
  const quoted = groupRange(matchAt(QUOTED, text, index));
  if (quoted) return { ...quoted, isQuoted: true };
  if (/[[{(]/.test(text.charAt(index))) return null;
  let end = index + (matchAt(BARE[strength], text, index)?.[0].length ?? 0);
  while (end > index && ',;.)]}\'"`'.includes(text.charAt(end - 1))) end--;
  return end > index ? { start: index, end, isQuoted: false } : null;
}

/** Matches the rest of a name from any offset within it. The group captures the part before that offset. */
const NAME_AROUND = /(?<=([\w.-]{0,80}))[\w.-]{0,80}/y;

const QUOTE = String.raw`\\?["']`;
/**
 * Matches `"value": ` after a name that is itself a value, as in Kubernetes, dict2items and XML. In a diff, two values
 * can follow one name.
 */
const PAIR = new RegExp(
  String.raw`(?:${QUOTE})?(?:,|\\n)?\s{0,80}u?(?:${QUOTE})?(?:Parameter)?[vV]alue(?:${QUOTE})? ?[:=] *`,
  'y',
);
const ASSIGNMENT = new RegExp(String.raw`(?:${QUOTE}\]?)?[ \t]{0,80}(?:=>|:=|[=:](?![=:/]))[ \t]{0,80}`, 'y');
const IN_LIST = new RegExp(String.raw`${QUOTE}, ?(?=u?${QUOTE})`, 'y');
/** Matches the gap in "password is x", "password for bob: x", and a router's "secret 5 x". */
const SPACE = /[ \t]{1,80}(?:(?:(?:for|of) [\w.@ '-]{1,60}?(?::| is)|is:?|was|to|set to|\d) +)?/y;

/** Matches the gap in a sentence that ends in a password: "A temporary password is generated for root@db: x". */
const ANNOUNCEMENT =
  /(?: (?:is|was|has been))? (?:generated|created|set|reset|changed)(?: (?:for|of) [\w.@%' -]{1,60})?(?: to)?: +/y;
const LAST_WORD = /(?:[^\s\\"]|\\(?![nr])|"(?![,}\]]|$)){1,200}(?=[ \t\r]*(?:\n|\\[nr]|"|$))/y;

const BLOCK_SCALAR = /(?:!vault )?[|>][-+]?\r?\n(?=([ \t]+))/y;
const ELEMENT = /(?:"?(?: [^<>]{0,200})?>|<\/\w+>\s{0,80}<value>)([^<\n]{1,4000})<\//dy;

function blockAt(text: string, index: number): Range | null {
  const [opening, indent] = matchAt(BLOCK_SCALAR, text, index) ?? [];
  if (opening === undefined || indent === undefined) return null;
  const start = index + opening.length;
  let end = start - 1;
  while (end < text.length && text.startsWith(indent, end + 1)) end = endOfLine(text, end + 1);
  return { start: start + indent.length, end };
}

function endOfLine(text: string, index: number): number {
  const end = text.indexOf('\n', index);
  return end < 0 ? text.length : end;
}

/** One name in a text, such as `db_password`. Each method tries one way in which a value can follow it. */
class Name {
  private readonly word: string;

  constructor(
    private readonly text: string,
    private readonly start: number,
    private readonly end: number,
    private readonly isInFile: boolean,
  ) {
    this.word = text.slice(start, end);
  }

  secrets(): Range[] {
    const strength = /[\s"'\\=:<>]/.test(this.text.charAt(this.end)) && strengthOf(this.word);
    if (!strength) return [];
    const pairs = this.pairs(strength);
    if (pairs) return pairs;
    const range =
      this.element(strength) ??
      this.assigned(strength) ??
      this.listed(strength) ??
      this.announced(strength) ??
      this.spaced(strength);
    return range ? [range] : [];
  }

  private after(gap: RegExp, index = this.end): number | null {
    const length = matchAt(gap, this.text, index)?.[0].length;
    return length === undefined ? null : index + length;
  }

  private judged<Found extends Range>(range: Found | null, strength: Strength): Found | null {
    return range && isSecret(this.text.slice(range.start, range.end), strength) ? range : null;
  }

  private isFollowedBy(pattern: RegExp, { end }: Range): boolean {
    return pattern.test(this.text.slice(end, end + 12));
  }

  /** The text before the name on the same line, up to 80 characters. */
  private get lead(): string {
    return /.*$/.exec(this.text.slice(Math.max(0, this.start - 80), this.start))?.[0] ?? '';
  }

  private get startsLine(): boolean {
    return /(?:^|\\n)[ \t-]*$/.test(this.lead);
  }

  /** Extends a range to the end of its line. Within JSON, a line ends at an escaped line break or the closing quote. */
  private toEndOfLine({ start, end }: Range): Range {
    const rest = /\\n[ \t-]*$/.test(this.lead) ? /(?:[^"\\\n]|\\[^nr\n])*/y : /.*/y;
    return { start, end: this.after(rest, end) ?? end };
  }

  private get isOption(): boolean {
    return this.word.startsWith('-');
  }

  private pairs(strength: Strength): Range[] | null {
    const values = [];
    for (let index = this.after(PAIR), value; index !== null && (value = valueAt(this.text, index, strength));) {
      values.push(value);
      index = this.after(PAIR, value.end);
    }
    return values.length > 0 ? values.filter((value) => this.judged(value, strength)) : null;
  }

  private element(strength: Strength): Range | null {
    const isTag = this.text[this.start - 1] === '<';
    if (!isTag && !/^(?:">|<\/)/.test(this.text.slice(this.end, this.end + 2))) return null;
    return this.judged(groupRange(matchAt(ELEMENT, this.text, this.end)), strength);
  }

  private assigned(own: Strength): Range | null {
    const { text, word } = this;
    const index = this.after(ASSIGNMENT);
    if (index === null) return null;
    const block = own === 'doubtful' ? null : blockAt(text, index);
    const value = block ? null : valueAt(text, index, own);
    if (!value) return block;
    const content = text.slice(value.start, value.end);
    if (!value.isQuoted && content.endsWith(':')) return null;
    if (!text.slice(this.end, index).includes(':')) {
      // "token" and "pass" are weak names in a sentence or a total. With `=` and more than digits, they name a secret.
      const isSure = isBareSecretWord(word) && !/^\d+$/.test(content);
      const secret = this.judged(isSure ? valueAt(text, index) : value, isSure ? 'sure' : own);
      // In an INI file, `name = value` runs to the end of its line. In a shell, no space would stand around the sign.
      const isSetting = own === 'sure' && !value.isQuoted && /\s/.test(text.charAt(index - 1)) && this.startsLine;
      return secret && isSetting ? this.toEndOfLine(secret) : secret;
    }
    const startsSentence = !value.isQuoted && /^[A-Za-z]+$/.test(content) && this.isFollowedBy(/^,? +\S/, value);
    if (!startsSentence) return this.judged(value, own);
    // In YAML a plain value runs to the end of its line, spaces and all.
    if (own === 'sure' && this.startsLine) return this.judged(value, own) && this.toEndOfLine(value);
    return this.judged(value, weaker(own));
  }

  /** The value in a list: after an option, as in `["--password", "x"]`, or in a pair such as `("token", "x")`. */
  private listed(strength: Strength): Range | null {
    const index = this.after(IN_LIST);
    const value = index === null ? null : valueAt(this.text, index, strength);
    if (!value || this.text[value.start] === '-' || this.isFollowedBy(/^\\?["']:/, value)) return null;
    const isAnotherName = /^[a-z]+_[a-z_]+$|^(?:user(?:name)?|host|port)$/i.test(
      this.text.slice(value.start, value.end),
    );
    const isPair = /[[(] ?u?\\?["']$/.test(this.lead) && this.isFollowedBy(/^\\?["'] ?[\])]/, value) && !isAnotherName;
    return this.judged(value, this.isOption || isPair ? strength : weaker(strength));
  }

  private announced(strength: Strength): Range | null {
    const start = this.after(ANNOUNCEMENT);
    const end = start === null ? null : this.after(LAST_WORD, start);
    return start === null || end === null ? null : this.judged({ start, end }, weaker(strength));
  }

  /** The value after a space. The next word is usually only the rest of a sentence, so it needs stronger signs. */
  private spaced(own: Strength): Range | null {
    const index = this.after(SPACE);
    const value = index === null ? null : valueAt(this.text, index, this.isOption ? own : weaker(own));
    if (!value || (!value.isQuoted && this.text[value.start] === '-')) return null;
    if (this.isOption) return this.judged(value, isBareSecretWord(this.word) ? 'sure' : own);
    const gap = this.text.slice(this.end, value.start);
    // A router's configuration has the kind of encryption in front of the secret.
    if (/^ +\d +$/.test(gap) && /^(?:secret|password|key)$/.test(this.word))
      return this.judged(value, own === 'doubtful' ? 'likely' : 'sure');
    const isSetting =
      /^[ \t]+["']?$/.test(gap) && this.isFollowedBy(/^["']?;?[ \t\r]*(?:\n|\\n|$)/, value) && this.isSettingsName();
    return this.judged(value, isSetting || (value.isQuoted && own === 'sure') ? own : weaker(own));
  }

  /**
   * Whether the name is that of a setting, as in `requirepass x` or .netrc's `login bob password x`. Outside a file, a
   * line such as "password mismatch" is a message.
   */
  private isSettingsName(): boolean {
    const { lead } = this;
    const isFirst = /^[ \t#]*$/.test(lead) && (this.isInFile || !/^password$/i.test(this.word));
    return isFirst || /\b(?:login|user(?:name)?) \S+ (?:insecure-)?$/.test(lead);
  }
}

export function findNamedSecrets(text: string, isInFile: boolean): Range[] {
  const ranges = [];
  for (let stem = matchAt(STEM, text, 0), next; stem; stem = matchAt(STEM, text, next)) {
    const [rest = '', before = ''] = matchAt(NAME_AROUND, text, stem.index) ?? [];
    const end = stem.index + rest.length;
    let start = stem.index - before.length;
    // In escaped text, the `n` of `\n` is not part of the name.
    if (text[start - 1] === '\\') start++;
    const found = new Name(text, start, end, isInFile).secrets();
    for (const range of found) ranges.push(range);
    next = Math.max(end, found.at(-1)?.end ?? 0);
  }
  return ranges;
}
