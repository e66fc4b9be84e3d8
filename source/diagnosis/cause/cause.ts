import { asObjects, isObject, type Json, type JsonObject, type JsonPath } from '../../util/json-value.ts';
import { stringifyJson } from '../../util/json.ts';
import { plural } from '../../util/words.ts';
import { errorOfReply } from './http-reply.ts';
import { exceptionIn, type Printed } from './printed.ts';
import { isOutputKey, searchForReason } from './search.ts';
import { withTracebackUnescaped } from './traceback.ts';
import {
  endsOf,
  errorLines,
  isBoilerplate,
  isVague,
  isWarning,
  onlyRelaysStatus,
  speaksOfFailure,
  speaksOfSuccess,
  FAILURE_PREFIXES,
  withoutBanner,
  withoutChatter,
} from './wording.ts';

// Finds the cause of a failure in its result. Modules put it in many places (`msg`, `stderr`, a nested result, an HTTP
// reply), and `msg` is often only boilerplate such as "non-zero return code".

/** One text that may tell why a result failed. */
export interface CausePart {
  text: string;
  /** The field that holds the text. Empty if Ansible printed the text above the result, or if playbill wrote it. */
  path: JsonPath;
  /** True for a command's output or a server's reply, as opposed to a message from Ansible or a module. */
  isOutput?: boolean;
}

export interface Cause {
  /** The texts of all the parts, joined by line breaks. */
  text: string;
  parts: CausePart[];
  /** The result body that the parts come from. For a loop, this is the body of the first failed item. */
  data: JsonObject;
}

/** Fields that hold an error whenever they hold anything. */
const ERROR_FIELDS = ['reason', 'err', 'error', 'errors', 'failures', 'failed_when_result', 'changed_when_result'];
const ERROR_STREAMS = ['stderr', 'module_stderr'];
const OUTPUT_STREAMS = ['stdout', 'module_stdout', 'out'];
const KNOWN_KEYS = ['msg', 'censored', ...ERROR_FIELDS, ...ERROR_STREAMS, ...OUTPUT_STREAMS];

const SEARCH_DEPTH = 4;
const MOST_NESTED_FAILURES = 5;

/**
 * Builds the cause of a failure from everything in its body. `msg` comes first, unless it is boilerplate, and any field
 * that says more is added below it.
 */
export function findCause(data: JsonObject, printed: Printed = {}): Cause {
  const item = failedItem(data);
  if (item) return item;
  const mayHaveFailedByCondition = howItFailed(data).length > 0 || typeof data.attempts === 'number';
  // Where a condition failed the task, the module's own message may be one of success.
  const parts = collectParts(data, printed, SEARCH_DEPTH).filter(
    ({ text, path }) => !(mayHaveFailedByCondition && path[0] === 'msg' && speaksOfSuccess(text)),
  );
  const retries = retriesRanOut(data, parts);
  if (parts.length === 0) parts.push(...lastResort(data, retries.length > 0));
  else if (needsHowItFailed(parts, data)) parts.push(...howItFailed(data));
  parts.unshift(...retries);
  return { text: parts.map(({ text }) => text).join('\n'), parts, data };
}

const ownWords = (text: string): CausePart => ({ text, path: [] });

/**
 * Says that an `until` loop ran out of retries, unless there was one attempt and its own error explains the failure.
 */
function retriesRanOut({ attempts }: JsonObject, parts: CausePart[]): CausePart[] {
  if (typeof attempts !== 'number' || (attempts < 2 && parts.some(({ text }) => speaksOfFailure(text)))) return [];
  return [ownWords(`the until condition was still false after ${plural(attempts, 'attempt')}`)];
}

/**
 * Whether to add the exit status or `failed_when`, because none of the parts mentions a failure. They are not added if
 * the parts are all that a failed command printed.
 */
function needsHowItFailed(parts: CausePart[], data: JsonObject): boolean {
  if (parts.some(({ text }) => speaksOfFailure(text))) return false;
  const isOnlyOutput = parts.every(({ path }) => OUTPUT_STREAMS.includes(String(path[0])));
  const hasNoise = ERROR_STREAMS.some((key) => textOf(data[key]) !== '');
  if (typeof data.rc === 'number' && data.rc !== 0) return isOnlyOutput && hasNoise;
  return isOnlyOutput || data.failed_when_result === true;
}

const under = (prefix: JsonPath, parts: CausePart[]) =>
  parts.map((part) => ({ ...part, path: [...prefix, ...part.path] }));

function failedItem({ results, msg }: JsonObject): Cause | undefined {
  if (!Array.isArray(results) || !isBoilerplate(textOf(msg))) return undefined;
  const index = results.findIndex(hasFailed);
  const item = results[index];
  if (!isObject(item)) return undefined;
  const cause = findCause(item);
  return { ...cause, parts: under(['results', index], cause.parts) };
}

const hasFailed = (value: Json) => isObject(value) && (value.failed === true || value.unreachable === true);

/** Collects the texts that explain a failure, without repeats. `depth` limits how far nested results are followed. */
function collectParts(data: JsonObject, printed: Printed, depth: number): CausePart[] {
  const parts: CausePart[] = [];
  const add = (...found: CausePart[]) => {
    for (const part of found) if (!parts.some(({ text }) => repeats(part.text, text))) parts.push(part);
  };
  const isUnexplained = () => parts.every(({ text }) => isVague(text));

  add(...messageOf(data, printed), ...detailOfBlock(printed.error, textOf(data.msg)));
  add(...fields(data, ERROR_FIELDS));
  const [key, reply] = errorOfReply(data) ?? [];
  if (key && reply) add({ text: reply, path: [key], isOutput: true });
  const children = depth > 0 ? nestedObjects(data) : [];
  const partsOfChild = ([path, child]: Child) => under(path, collectParts(child, {}, depth - 1));
  if (isUnexplained()) add(...failedAmong(children).flatMap(partsOfChild));

  const [errors, outputs] = [streams(data, ERROR_STREAMS), streams(data, OUTPUT_STREAMS)];
  const mentionsFailure = ({ text }: CausePart) => speaksOfFailure(text);
  const isNew = (stream: CausePart) => !parts.some(({ text }) => repeats(stream.text, text));
  const [error, output] = [errors.find(mentionsFailure), outputs.find(mentionsFailure)];
  // If the message already gives a reason, add a stream only when it is stderr and mentions an error.
  const chosen = isUnexplained() ? (error ?? output ?? errors[0]) : error;
  const isQuoted = chosen !== undefined && !isNew(chosen);
  if (chosen) add(chosen);
  // apt and make only report an exit status on stderr. The program that failed has written its error to stdout.
  if (error && output && isUnexplained() && (isQuoted || onlyRelaysStatus(error.text)))
    add({ ...output, text: errorLines(output.text) });
  if (!chosen && isUnexplained()) add(...exceptionOfResult(data, printed));
  if (!chosen && !reply && isUnexplained()) {
    const finds = searchForReason(
      data,
      KNOWN_KEYS.filter((each) => !isObject(data[each])),
    );
    // `message` and `msg` are the module's own words. Any other field may hold what a server or a command said.
    add(...finds.map((find) => ({ ...find, isOutput: find.path.at(-1) !== 'message' && find.path.at(-1) !== 'msg' })));
  }
  if (parts.length === 0 && isObject(data.msg)) add({ text: stringifyJson(data.msg), path: ['msg'] });
  if (parts.length === 0 || /\bsee stdout/i.test(parts.at(-1)?.text ?? '')) add(...outputs.slice(0, 1));
  return parts;
}

/**
 * Whether `text` only repeats `earlier`. A message often quotes a stream or an exception with different spacing, and
 * with or without the exception's name.
 */
function repeats(text: string, earlier: string): boolean {
  const squeezed = (each: string) => endsOf(each).replace(/\s+|\\n/g, '');
  const [own, other] = [squeezed(text.replace(/^[\w.]+: /, '')), squeezed(earlier)];
  const addsLittle = own.length < other.length * 1.2 && !isVague(earlier);
  return other.includes(own.slice(0, 2000)) || (addsLittle && own.includes(other));
}

function messageOf(data: JsonObject, printed: Printed): CausePart[] {
  if (data.msg === 'Assertion failed' && typeof data.assertion === 'string')
    return [{ text: `Assertion failed: ${data.assertion}`, path: ['assertion'] }];
  if (data.msg === undefined && printed.message && !isBoilerplate(printed.message)) return [ownWords(printed.message)];
  return fields(data, ['msg']);
}

/**
 * What the `[ERROR]` block of Ansible 2.19 adds to the message. A block that lacks the message belongs to another
 * result.
 */
function detailOfBlock(block: string | undefined, message: string): CausePart[] {
  const stem = message.replace(FAILURE_PREFIXES, '').replace(/\.$/, '');
  const at = block?.indexOf(stem) ?? -1;
  const detail = at < 0 ? '' : withoutChatter(block?.slice(at + stem.length).replace(/^[.:] ?/, '') ?? '');
  return isBoilerplate(detail) ? [] : [ownWords(detail)];
}

function exceptionOfResult(data: JsonObject, printed: Printed): CausePart[] {
  const own = textOf(data.exception);
  const text = (own ? exceptionIn(own) : printed.exception) ?? '';
  return isBoilerplate(text) ? [] : [{ text, path: own ? ['exception'] : [] }];
}

function fields(data: JsonObject, keys: string[]): CausePart[] {
  return keys
    .filter((key) => key === 'msg' || typeof data[key] === 'string' || Array.isArray(data[key]))
    .map((key) => ({ text: withoutChatter(withTracebackUnescaped(ownTextOf(data, key))), path: [key] }))
    .filter(({ text }) => !isBoilerplate(text));
}

/** The text of a field, without the host's login banner. */
function ownTextOf(data: JsonObject, key: string): string {
  const text = textOf(data[key]);
  // When ssh allocates a terminal, all of the module's output arrives on stdout, so stderr holds only ssh's own lines.
  if (
    key === 'module_stderr' &&
    /onnection to \S+ closed\.$/.test(text.slice(-300)) &&
    textOf(data.module_stdout) !== ''
  )
    return '';
  return key.startsWith('module_') || data.unreachable === true ? withoutBanner(text) : text;
}

/**
 * The streams that hold more than warnings. `module_stdout` and `module_stderr` count as Ansible's own messages, while
 * a command's streams count as output.
 */
function streams(data: JsonObject, keys: string[]): CausePart[] {
  return fields(data, keys)
    .filter(({ text }) => !isOnlyWarnings(text))
    .map((part) => ({ ...part, isOutput: !String(part.path[0]).startsWith('module_') }));
}

/** Whether every line is a warning. An indented line is taken to continue the line above it. */
function isOnlyWarnings(text: string): boolean {
  const lines = endsOf(text).split('\n');
  return lines.every((line) => isWarning(line) || (/^(?:\s|$)/.test(line) && !speaksOfFailure(line)));
}

type Child = [JsonPath, JsonObject];

function nestedObjects(data: JsonObject): Child[] {
  return Object.entries(data).flatMap(([key, value]): Child[] => {
    if (!isOutputKey(key, data)) return [];
    if (isObject(value)) return [[[key], value]];
    const members = Array.isArray(value) ? value.slice(0, 100) : [];
    return members.flatMap((member, index): Child[] => (isObject(member) ? [[[key, index], member]] : []));
  });
}

/**
 * The nested objects that are marked as failed. Also looks inside a map of results by name, such as `failed_modules`.
 */
function failedAmong(children: Child[]): Child[] {
  const inTable = ([path, table]: Child) =>
    nestedObjects(table).map(([rest, member]): Child => [[...path, ...rest], member]);
  const all = children.flatMap((child) => (hasFailed(child[1]) ? [child] : inTable(child)));
  return all.filter(([, child]) => hasFailed(child)).slice(0, MOST_NESTED_FAILURES);
}

/** What made Ansible call the result a failure. */
function howItFailed({ rc, cmd, failed_when_result: failedWhen }: JsonObject): CausePart[] {
  const command = Array.isArray(cmd) ? cmd.map(describe).join(' ') : textOf(cmd);
  if (typeof rc === 'number' && rc !== 0)
    return [{ text: `rc ${rc}${command && `: ${command}`}`, path: [], isOutput: true }];
  if (failedWhen) return [ownWords('failed_when was true')];
  return [];
}

/**
 * The cause to give when a result holds only boilerplate and noise. A warning or ssh's last line may be the only clue.
 */
function lastResort(data: JsonObject, hasLead: boolean): CausePart[] {
  const how = howItFailed(data);
  const own = textOf(data.msg);
  // With no command to quote, even "non-zero return code" says what the number is.
  const addsNothing = data.cmd !== undefined || data.rc === undefined;
  const message = speaksOfSuccess(own) || ((hasLead || how.length > 0) && addsNothing) ? '' : own;
  const remarks = ERROR_STREAMS.map((key) => ownTextOf(data, key)).map(
    (text) => withoutChatter(text) || (/^.*onnection to \S+ closed\.$/m.exec(text)?.[0] ?? ''),
  );
  const otherwise = asObjects(data.results).length > 0 ? 'an item failed' : 'the result gives no reason';
  const said = [message, textOf(data.censored)].filter(Boolean).map(ownWords);
  const lead = hasLead || how.length + said.length > 0 ? [...how, ...said] : [ownWords(otherwise)];
  return [...lead, ...remarks.filter(Boolean).map((text) => ({ text, path: [], isOutput: true }))];
}

function textOf(value: Json | undefined): string {
  if (value === undefined || value === null || isObject(value)) return '';
  return (Array.isArray(value) ? value.map(describe).join('\n') : String(value)).trim();
}

const describe = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value));
