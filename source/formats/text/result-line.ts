import type { Status } from '../../store/outcome.ts';
import { tryParseJson } from '../../util/json.ts';
import type { AdHocLine, ResultLine } from './messages.ts';

const WORD = /(?:ok|changed|skipping|fatal|failed): \[/y;
const statusOf = (initial: string): Status =>
  initial === 'o' ? 'ok' : initial === 'c' ? 'changed' : initial === 's' ? 'skipped' : 'failed';

const AFTER_HOST = /^(?:: (FAILED!|UNREACHABLE!))?(?:( =>)? \(\w+=| {1,2}=>(?: |$)|$)/;
/** The bracket that ends a host's name. The name can contain brackets, as `db.[MASKED].example` does. */
const END_OF_HOST = /\](?!\]|:\S|\.\w|-\w)/;

/** Parses a result's first line. Most lines of a large log are results, so the plain `ok: [host]` is kept fast. */
export function parseResultLine(text: string): ResultLine | undefined {
  WORD.lastIndex = 0;
  if (!WORD.test(text)) return undefined;
  const start = WORD.lastIndex;
  const status = statusOf(text.charAt(0));
  let end = text.indexOf(']', start);
  const isPlain = end === text.length - 1;
  if (!isPlain && end >= 0 && text[end + 1] !== ' ') end += text.slice(end, end + 300).search(END_OF_HOST);
  if (end <= start) return undefined;
  const line: ResultLine = {
    kind: 'result',
    status,
    host: text.slice(start, end),
    delegate: null,
    item: null,
    body: null,
    rest: '',
  };
  if (line.host.includes(' ')) Object.assign(line, splitDelegate(line.host));
  if (isPlain) return line;

  if (text.startsWith(' => {', end + 1)) line.body = text.slice(end + ' => {'.length);
  else if (text.startsWith(' => (item=', end + 1)) line.item = text.slice(end + 1 + ' => (item='.length);
  else readTail(line, text.slice(end + 1));
  return line;
}

function readTail(line: ResultLine, tail: string): void {
  const match = AFTER_HOST.exec(tail);
  if (match ? match[1] === 'UNREACHABLE!' : tail.startsWith(': UNREACH')) line.status = 'unreachable';
  if (!match) line.rest = tail.trim();
  else if (match[0].endsWith('=')) line.item = tail.slice(match[0].length);
  else if (match[0].includes('=>')) line.body = tail.slice(match[0].length);
}

export function splitDelegate(who: string): { host: string; delegate: string | null } {
  const [host = who, target] = who.split(' -> ');
  const delegate = target?.replace(/(?<=.)\([^()]*\)$/, '') ?? null;
  return { host, delegate: delegate === host ? null : delegate };
}

/** How many `) =>` in a line are tried as the end of its label. Each may cost a parse, and no real label has more. */
const MOST_ARROWS = 8;

/**
 * Splits the text after `(item=` into a label and a body. The label is not escaped, so it can itself contain `) => {`.
 * Returns undefined if the label continues on the next line.
 */
export function splitItem(text: string, status: Status): { label: string; body: string | null } | undefined {
  if (text.endsWith(')') && status !== 'failed') return { label: text.slice(0, -1), body: null };
  const arrow = status === 'skipped' && text.includes(')  =>') ? ')  =>' : ') =>';
  const splits = [];
  for (let at = text.indexOf(arrow); at >= 0 && splits.length < MOST_ARROWS; at = text.indexOf(arrow, at + 1)) {
    splits.push({ label: text.slice(0, at), body: text.slice(at + arrow.length + 1) });
  }
  if (splits.length < 2)
    return splits[0] ?? (text.endsWith(')') ? { label: text.slice(0, -1), body: null } : undefined);
  return splits.find(({ body }) => body === '{' || opensYaml(body) || tryParseJson(body) !== undefined) ?? splits[0];
}

export const opensYaml = (body: string): boolean => /^(?:changed=\w+)?$/.test(body);

/**
 * The characters of a name, for use in a character class. Unicode property classes are avoided, because compiling them
 * takes longer than reading a log.
 */
export const LETTER = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`;

const AD_HOC = new RegExp(
  String.raw`^([${LETTER}]\S{0,255}) \| (SUCCESS|CHANGED|FAILED!?|UNREACHABLE!|SKIPPED)(?:$| =>(?: |$)| \| (?=rc=-?\d)|(?=: ))`,
);
const AD_HOC_STATUS: Record<string, Status> = {
  SUCCESS: 'ok',
  CHANGED: 'changed',
  'UNREACHABLE!': 'unreachable',
  SKIPPED: 'skipped',
};

/** If a host's name has spaces, its first words cannot be told from a line prefix, and are taken for one. */
export function parseAdHocLine(text: string): AdHocLine | undefined {
  if (!text.includes('|')) return undefined;
  const [head, host = '', word = ''] = AD_HOC.exec(text) ?? [];
  if (head === undefined) return undefined;
  const hasBody = !text.endsWith(word) || head.length < text.length;
  // Another tool's table can have a row such as `web1 | SUCCESS`. Ansible prints more, except after SKIPPED.
  if (!hasBody && word !== 'SKIPPED') return undefined;
  return {
    kind: 'ad-hoc',
    host,
    status: AD_HOC_STATUS[word] ?? 'failed',
    body: hasBody ? text.slice(head.length) : null,
  };
}
