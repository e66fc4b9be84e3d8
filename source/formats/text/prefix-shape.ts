import { detached } from '../../store/names.ts';
import { matchAt } from '../../util/matches.ts';
import { escapeRegExp } from '../../util/words.ts';
import { JSON_OPENING } from '../json-openings.ts';
import { ANY_CLUE, ANY_SIGNATURE, dialectOf } from './dialects/dialects.ts';
import { classify } from './grammar.ts';
import { LOG_PATH_START, parseLogPathPrefix } from './log-path.ts';
import type { Message } from './messages.ts';
import { LETTER } from './result-line.ts';

const TOKEN = new RegExp(String.raw`\d+(?:\.\d+){3}|[${LETTER}]+| +|.`, 'gs');
const WORD = new RegExp(`^[${LETTER}]`);
const NUMBER = String.raw` *\d\w*`;
const ANY_WORD = String.raw` *[${LETTER}]+`;

/**
 * A pattern for the prefix that a CI system, a logger or an e-mail puts on each line. It is learnt from one sample. For
 * example, the shape of `12:00:01 web_1 | ` also matches `12:00:02 web_1 | `, but not `12:00:02 web_2 | `.
 */
export class PrefixShape {
  private pattern: RegExp;

  constructor(
    readonly id: number,
    private parts: string[],
    /** The prefix that the shape was learnt from. Most never vary, and comparing is cheaper than matching. */
    private readonly sample = '',
  ) {
    this.pattern = new RegExp(parts.join(''), 'y');
  }

  /** The length of the prefix on `text`, or -1 where it has none of this shape. */
  measure(text: string): number {
    if (this.id === 0 || text.startsWith(this.sample)) return this.sample.length;
    this.pattern.lastIndex = 0;
    return this.pattern.test(text) ? this.pattern.lastIndex : -1;
  }

  /** Widens the shape to match a prefix that differs only in words, such as a level or a month. False if it cannot. */
  widen(other: string[]): boolean {
    const isWord = (part = '') => part.startsWith(' *');
    const fits = (part: string, index: number) => part === other[index] || (isWord(part) && isWord(other[index]));
    if (other.length !== this.parts.length || !this.parts.every(fits)) return false;
    this.parts = this.parts.map((part, index) => (part === other[index] ? part : ANY_WORD));
    this.pattern = new RegExp(this.parts.join(''), 'y');
    return true;
  }
}

export const BARE = new PrefixShape(0, []);

/**
 * Turns a prefix into one pattern for each token. A number may vary, as times and line counts do, unless it is part of
 * a name. Names such as `web_1`, `node[0]`, `pull[4711]` and addresses tell apart runs that print at the same time.
 */
function shapeOf(prefix: string): string[] {
  const visible = prefix.trimEnd();
  const tokens: string[] = visible.match(TOKEN) ?? [];
  const parts = tokens.flatMap((token, index) => {
    if (token.startsWith(' ')) return [];
    if (!WORD.test(token)) return [`(?: *)${escapeRegExp(token)}`];
    const isInName = /^[[.-]$/.test(tokens[index - 1] ?? '') && /^[a-z]/i.test(tokens[index - 2] ?? '');
    return [/^\d\w*$/.test(token) && !isInName ? NUMBER : ` *${escapeRegExp(token)}`];
  });
  // On an otherwise empty line, editors and mail programs strip the prefix's trailing blanks.
  return [...parts, `(?:${prefix.slice(visible.length)}|\\s*$)`];
}

const HOST_START = String.raw`(?<![${LETTER}.-])[${LETTER}][${LETTER}.:-]*`;
const ANCHOR = new RegExp(
  [
    LOG_PATH_START,
    String.raw`\b(?:PLAY|TASK|RUNNING HANDLER|NO MORE HOSTS|FAILED - RETRYING|ERROR! )`,
    String.raw`\b(?:(?:ok|changed|skipping|failed|fatal): \[|included: |ansible-playbook [[\d])`,
    String.raw`\.\.\.ignoring|\[(?:DEPRECATION WARNING|WARNING|ERROR)\]: | _{6,}$|Traceback \(most`,
    String.raw`(?<=\s)(?<!\]: |\| )(?:FAILED|UNREACHABLE)! => \{(?:"|$)`,
    JSON_OPENING,
    String.raw`${HOST_START}(?: \| [A-Z]{6}|\s*: ok=\d)`,
  ].join('|'),
  'g',
);
const ANCHOR_OR_DIALECT = new RegExp(String.raw`${ANCHOR.source}|(?<=[\s>+])(?:${ANY_SIGNATURE})`, 'g');
/** A test that is far cheaper than `ANCHOR`, and fails for most lines that are not Ansible's. */
const MAY_HAVE_ANCHOR = new RegExp(
  [String.raw`[A-Z]{4}|: \[|ok=|included: |ignoring| p=\d|______|-playbook|Traceback`, JSON_OPENING].join('|'),
);
const MOST_PREFIX_CHARACTERS = 400;

/** Looks for one of Ansible's messages further along a line. The text in front of it is then a prefix. */
export function findPrefixed(text: string): { prefix: string; message: Message | undefined } | undefined {
  const head = text.slice(0, MOST_PREFIX_CHARACTERS);
  const hasClue = ANY_CLUE.test(head);
  if (!hasClue && !MAY_HAVE_ANCHOR.test(head)) return undefined;
  const anchor = hasClue ? ANCHOR_OR_DIALECT : ANCHOR;
  for (let match = matchAt(anchor, head, 0); match; match = anchor.exec(head)) {
    const { index } = match;
    const prefix = text.slice(0, index);
    // Text in quotes is only being mentioned, or is a string in some other message.
    if (index === 0 || /(?:["']|(?<!``)`)$|\\n/.test(prefix)) continue;
    const rest = text.slice(index).trimEnd();
    if (parseLogPathPrefix(rest)) return { prefix, message: undefined };
    const message = classify(rest);
    if (message && isUnmistakable(message)) return { prefix, message };
    // A dialect's lines are less distinctive than the default's, so an ordinary sentence can end in one by chance.
    if (dialectOf(rest) && !/(?:^|\s)[a-zA-Z][a-z]*,? +$/.test(prefix)) return { prefix, message };
  }
  return undefined;
}

function isUnmistakable(message: Message): boolean {
  if (message.kind === 'banner')
    return message.hasStars && (/^[^a-z]*$/.test(message.rest) || classify(message.rest) !== undefined);
  return message.kind !== 'result' || message.rest === '';
}

/** How many recent shapes are tried on each line. Each of several parallel jobs has a shape of its own. */
const MOST_RECENT = 64;

/** The prefix shapes that have been found in one log. */
export class PrefixShapes {
  /** The shapes to try on a line, with the most recently used first. */
  readonly recent: PrefixShape[] = [BARE];
  private readonly all: PrefixShape[] = [BARE];
  private readonly byShape = new Map<string, PrefixShape>();

  at(id: number): PrefixShape {
    return this.all[id] ?? BARE;
  }

  use(shape: PrefixShape): void {
    if (this.recent[0] === shape) return;
    const others = this.recent.filter((each, index) => each !== shape && (index < MOST_RECENT || each === BARE));
    this.recent.splice(0, Infinity, shape, ...others);
  }

  /**
   * Returns the shape of a prefix, which may be new. `mayBeNewJob` is true for a run's first lines, which may come from
   * a new job with its own prefix. Any later line comes from a known job, so a known shape is widened if possible.
   */
  learn(prefix: string, mayBeNewJob: boolean): PrefixShape {
    const parts = shapeOf(prefix);
    const known =
      this.byShape.get(parts.join('')) ?? (mayBeNewJob ? undefined : this.recent.find((each) => each.widen(parts)));
    if (known) return known;
    const shape = new PrefixShape(this.all.length, parts, detached(prefix));
    this.all.push(shape);
    this.byShape.set(parts.join(''), shape);
    return shape;
  }
}
