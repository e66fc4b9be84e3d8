import { asObjects, isObject, type Json, type JsonObject, type JsonPath } from '../util/json-value.ts';

export interface Cause {
  text: string;
  /** Where in the result the text is; empty when it was put together. */
  path: JsonPath;
}

/** Messages that say only that something failed. */
const EMPTY_PHRASE = new RegExp(
  '^(?:(?:Task|Module|Action) failed[:.] ?)*(?:' +
    [
      '(?:The command exited with a )?non-zero return code',
      'All items completed',
      'One or more items failed',
      'MODULE FAILURE(?:: No start of json char found)?(?:\\s+See stdout/stderr for the exact error)?',
      'Module result deserialization failed: No start of json char found(?:\\s+See stdout/stderr for the returned output)?',
      'Unknown error',
      '',
    ].join('|') +
    ')\\.?$',
);

/** What ssh says after any command that had a terminal, whether or not it worked. */
const SSH_FAREWELL = /^(?:Shared connection|Connection) to \S+ closed\.$/;

const SEARCH_DEPTH = 4;
const NOT_OUTPUT = new Set(['invocation', 'item', 'ansible_facts', 'diff']);

/** The most specific error text in a failure's body. */
export function findCause(data: JsonObject): Cause {
  return fromFailedItem(data) ?? errorText(data, [], SEARCH_DEPTH) ?? { text: lastResort(data), path: [] };
}

function fromFailedItem({ results, msg }: JsonObject): Cause | undefined {
  if (!Array.isArray(results) || isInformative(textOf(msg))) return undefined;
  const index = results.findIndex((item) => isObject(item) && (item.failed === true || item.unreachable === true));
  const item = results[index];
  if (!isObject(item)) return undefined;
  const { text, path } = findCause(item);
  return { text, path: ['results', index, ...path] };
}

function errorText(data: JsonObject, path: JsonPath, depth: number): Cause | undefined {
  const first = (...keys: string[]): Cause | undefined => {
    const key = keys.find((each) => isInformative(textOf(data[each])));
    return key === undefined ? undefined : { text: textOf(data[key]), path: [...path, key] };
  };
  if (data.msg === 'Assertion failed' && typeof data.assertion === 'string') {
    return { text: `Assertion failed: ${data.assertion}`, path: [...path, 'assertion'] };
  }
  const found = first('msg', 'stderr', 'module_stderr', 'reason') ?? nested(data, path, depth);
  if (found) return found;
  if (isObject(data.msg)) return { text: describe(data.msg), path: [...path, 'msg'] };
  const output = first('stdout', 'module_stdout', 'exception', 'error', 'failures');
  const farewell = textOf(data.stderr) || textOf(data.module_stderr);
  return output && farewell ? { ...output, text: `${output.text}\n${farewell}` } : output;
}

function nested(data: JsonObject, path: JsonPath, depth: number): Cause | undefined {
  if (depth === 0) return undefined;
  for (const [key, value] of Object.entries(data)) {
    if (NOT_OUTPUT.has(key) || key === data.ansible_loop_var) continue;
    const children: [Json, JsonPath][] = Array.isArray(value)
      ? value.slice(0, 100).map((child, index) => [child, [...path, key, index]])
      : [[value, [...path, key]]];
    for (const [child, childPath] of children) {
      const found = isObject(child) && child.failed !== false && errorText(child, childPath, depth - 1);
      if (found) return found;
    }
  }
  return undefined;
}

function lastResort(data: JsonObject): string {
  const { rc, cmd, attempts } = data;
  const command = Array.isArray(cmd) ? cmd.map(describe).join(' ') : textOf(cmd);
  const said = [textOf(data.msg), textOf(data.stderr), textOf(data.module_stderr)].filter(Boolean);
  const exited = typeof rc === 'number' && rc !== 0;
  if (exited && command) return [`rc ${rc}: ${command}`, ...said.filter((text) => SSH_FAREWELL.test(text))].join('\n');
  if (data.failed_when_result) return 'failed_when was true';
  if (said.length > 0) return (exited ? `rc ${rc}: ` : '') + said.join('\n');
  if (typeof attempts === 'number') return `the until condition was still false after ${attempts} attempts`;
  if (exited) return `rc ${rc}`;
  return (
    textOf(data.censored) || (asObjects(data.results).length > 0 ? 'an item failed' : 'the result gives no reason')
  );
}

function isInformative(text: string): boolean {
  return !EMPTY_PHRASE.test(text) && !SSH_FAREWELL.test(text) && text !== '(traceback unavailable)';
}

function textOf(value: Json | undefined): string {
  if (value === undefined || value === null || isObject(value)) return '';
  return (Array.isArray(value) ? value.map(describe).join('\n') : String(value)).trim();
}

function describe(value: Json): string {
  if (typeof value === 'string') return value;
  return JSON.stringify(value, (_key, each: unknown) => (typeof each === 'bigint' ? String(each) : each));
}

/** Of a very long text, only this many characters at each end are looked at. */
const ENDS = 50_000;

const ERROR_LINE = /\b(?:error|fatal|fail(?:ed|ure)?|denied|refused|cannot|unable|not found|no such)\b|^E: /i;

/** The one line of a cause that says most, for places with room for no more. */
export function headline(cause: string): string {
  const ends = cause.length > 2 * ENDS ? `${cause.slice(0, ENDS)}\n${cause.slice(-ENDS)}` : cause;
  const lines = ends
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !SSH_FAREWELL.test(line));
  const last = lines.at(-1) ?? cause.trim();
  if (lines.includes('Traceback (most recent call last):')) return last;
  const index = Math.max(
    0,
    lines.findIndex((line) => ERROR_LINE.test(line) && !/^(?:warn|The error appears)/i.test(line)),
  );
  const line = lines[index] ?? last;
  return line.endsWith(':') ? `${line} ${lines[index + 1] ?? ''}`.trim() : line;
}
