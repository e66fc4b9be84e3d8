import { combine, type Status } from '../../../store/outcome.ts';
import { groupBy } from '../../../util/group-by.ts';
import type { JsonObject } from '../../../util/json-value.ts';
import { classify } from '../grammar.ts';
import type { Line } from '../line.ts';
import { banner, result, type Message } from '../messages.ts';
import { HOST_NAME, type MessageSink } from './dialect.ts';

// Translates the lines of one task of the unixy callback.

const ANSWER = new RegExp(
  String.raw`^ {2}(${HOST_NAME})(?: -> (\S+))? (ok|done|skipped|failed|unreachable)(?=$|:| \| (?:item|msg|stdout|stderr): )`,
);
const FIELD = / \| (msg|stdout|stderr): /;
/** With -v the result follows a colon, as JSON or as YAML in the lines below. */
const VERBOSE = /:(?: (\{|\{\}))?$/;
const CENSORED = '(censored due to no_log)';

/** A host's line, such as `  web1 done`. The line alone does not always show whether it is a result or an item. */
export interface HostAnswer {
  host: string;
  delegate: string | null;
  status: Status;
  /** The item's label, which unixy prints only for an item that changed or failed. */
  label?: string;
  /** The start of a body in the default callback's form. */
  body: string | null;
  hasText: boolean;
  isBare: boolean;
}

export interface Held {
  line: Line;
  answer?: HostAnswer;
  /** The line continues the text of the answer above it. */
  isText?: boolean;
}

export function parseAnswer(text: string): HostAnswer | undefined {
  const [head, host = '', delegate = null, word] = ANSWER.exec(text) ?? [];
  if (head === undefined) return undefined;
  const [beforeFields = '', field] = text.slice(head.length).split(FIELD, 2);
  const verbose = field === undefined ? VERBOSE.exec(beforeFields) : null;
  const item = beforeFields.slice(0, verbose?.index);
  if (item !== '' && !item.startsWith(' | item: ')) return undefined;
  return {
    host,
    delegate,
    status: word === 'done' ? 'changed' : (word as Status),
    label: item.slice(' | item: '.length) || undefined,
    body: verbose ? (verbose[1] ?? '') : null,
    hasText: field !== undefined,
    isBare: head === text,
  };
}

/** Whether an answer is an item or a result. `turn` counts its host's earlier results in the same lines. */
interface AnswerKind {
  isItem: boolean;
  turn: number;
}

export function emitTask(sink: MessageSink, held: Held[]): void {
  const answers = held.flatMap(({ answer }) => answer ?? []);
  const kinds = new Map([...groupBy(answers, ({ host }) => host).values()].flatMap(kindsOf));
  let turn = 0;
  for (const { line, answer, isText } of held) {
    const kind = answer && kinds.get(answer);
    if (!answer || !kind) {
      if (line.text !== '' || !isText) emitOther(sink, line, Boolean(isText));
      continue;
    }
    // unixy prints no name for a task that starts with "include", so a host's second result starts a new task.
    for (; turn < kind.turn; turn++) sink.emit(banner('task'), line);
    const { host, status, delegate, body, hasText } = answer;
    const label = kind.isItem ? (answer.label ?? '') : undefined;
    const form = hasText ? { parse } : undefined;
    sink.emit(result(host, status, { delegate, label, body, form, mayBeUncounted: !hasText }), line);
  }
}

function emitOther(sink: MessageSink, line: Line, isText: boolean): void {
  if (isText) return sink.emit({ kind: 'more' }, line);
  const [, attempt, attempts] = /^ {2}Retrying\.\.\. \((\d+) of (\d+)\)/.exec(line.text) ?? [];
  if (attempt)
    return sink.emit({ kind: 'retry', host: null, task: '', left: Number(attempts) - Number(attempt) }, line);
  // unixy has its own form of these messages, so they must come from another run, in a command's output.
  const foreign: (Message['kind'] | undefined)[] = ['banner', 'result', 'ad-hoc', 'included', 'recap-row', 'ignoring'];
  if (foreign.includes(classify(line.text)?.kind)) sink.emit({ kind: 'chatter' }, line);
  else sink.readAsDefault(line);
}

/** Sorts one host's answers into items and results. A loop prints an answer for each item, and then a summary. */
function kindsOf(answers: HostAnswer[]): [HostAnswer, AnswerKind][] {
  const kinds: [HostAnswer, AnswerKind][] = [];
  let turn = 0;
  let items: HostAnswer[] = [];
  for (const answer of answers) {
    const isLast = answer === answers.at(-1);
    // A task with no_log has this label whether or not it is a loop.
    const hasLabel = answer.label !== undefined && !(isLast && answer.label === CENSORED);
    const mayBeItem = hasLabel || (!isLast && (answer.status === 'ok' || answer.status === 'skipped'));
    if (mayBeItem) items.push(answer);
    if (mayBeItem && !isLast) continue;
    const sum = items.reduce<Status>((status, item) => combine(status, item.status), 'skipped');
    const isLoop = sum === answer.status || items.some(({ label }) => label !== undefined);
    for (const item of items) kinds.push([item, { isItem: isLoop, turn: isLoop ? turn : turn++ }]);
    if (!mayBeItem) kinds.push([answer, { isItem: false, turn: turn++ }]);
    items = [];
  }
  return kinds;
}

/** Parses `| msg: … | stdout: … | stderr: …`. The fields always come in that order, and nothing is escaped. */
function parse(text: string): JsonObject {
  const data: JsonObject = {};
  let rest = text;
  for (const key of ['stderr', 'stdout', 'msg']) {
    const label = ` | ${key}: `;
    const at = rest.indexOf(label);
    if (at < 0) continue;
    data[key] = rest.slice(at + label.length).trimEnd();
    rest = rest.slice(0, at);
  }
  return Object.fromEntries(Object.entries(data).reverse());
}
