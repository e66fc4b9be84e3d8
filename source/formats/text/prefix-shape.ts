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

/** The shape of what a CI system, a logger or an e-mail puts before each line, learnt from one sample. */
export class PrefixShape {
  private pattern: RegExp;

  constructor(
    readonly id: number,
    private parts: string[],
    /** The sample itself. Most prefixes never vary, and comparing is cheaper than matching. */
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

  /** Takes in a second sample that differs only in its words: a level, a month, an id. */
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
 * One pattern per token. Numbers vary, as times and line counts do, unless they are part of a name: `web_1`,
 * `node[0]`, `pull[4711]` and addresses tell apart runs that print at the same time.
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
  // Editors and mailers strip the prefix of an empty line of its trailing blanks.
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
/** Far cheaper than ANCHOR, and false for most lines that are not Ansible's. */
const HINT = new RegExp(
  [String.raw`[A-Z]{4}|: \[|ok=|included: |ignoring| p=\d|______|-playbook|Traceback`, JSON_OPENING].join('|'),
);
const MOST_PREFIX_CHARACTERS = 400;

/** A message found further along a line, which shows that what stands before it is a prefix. */
export function findPrefixed(text: string): { prefix: string; message: Message | undefined } | undefined {
  const head = text.slice(0, MOST_PREFIX_CHARACTERS);
  const hasClue = ANY_CLUE.test(head);
  if (!hasClue && !HINT.test(head)) return undefined;
  const anchor = hasClue ? ANCHOR_OR_DIALECT : ANCHOR;
  for (let match = matchAt(anchor, head, 0); match; match = anchor.exec(head)) {
    const { index } = match;
    const prefix = text.slice(0, index);
    // Text in quotes is being talked about, or is a string in some other message.
    if (index === 0 || /(?:["']|(?<!``)`)$|\\n/.test(prefix)) continue;
    const rest = text.slice(index).trimEnd();
    if (parseLogPathPrefix(rest)) return { prefix, message: undefined };
    const message = classify(rest);
    if (message && isUnmistakable(message)) return { prefix, message };
    // A dialect's lines are plainer than Ansible's own, and a sentence can end in one.
    if (dialectOf(rest) && !/(?:^|\s)[a-zA-Z][a-z]*,? +$/.test(prefix)) return { prefix, message };
  }
  return undefined;
}

function isUnmistakable(message: Message): boolean {
  if (message.kind === 'banner')
    return message.hasStars && (/^[^a-z]*$/.test(message.rest) || classify(message.rest) !== undefined);
  return message.kind !== 'result' || message.rest === '';
}

/** Parallel jobs each have a prefix; this is how many are tried on a line that has no message to learn from. */
const MOST_RECENT = 64;

/** The shapes met in one log. */
export class PrefixShapes {
  /** The last one used comes first. */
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

  /** A run's first lines may come from a new job, with a prefix of its own; later ones come from a job already seen. */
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
