import type { Status } from '../../../store/outcome.ts';
import { isObject, type JsonObject } from '../../../util/json-value.ts';
import { tryParseJson } from '../../../util/json.ts';
import { classify } from '../grammar.ts';
import { salvage } from '../pastes/salvage.ts';
import { LETTER } from '../result-line.ts';
import { HOST_NAME } from './dialect.ts';

// Parses the `host | text` lines of Zuul's job-output.txt, which hold both results and the output of commands.

export interface HostLine {
  host: string;
  delegate: string | null;
  text: string;
}

const HOST_LINE = new RegExp(String.raw`^(?=[${LETTER}])(${HOST_NAME})(?: -> (\S+))? \|(?: |$)`);

export function splitHostLine(line: string): HostLine | undefined {
  const [head, host = '', delegate = null] = HOST_LINE.exec(line) ?? [];
  return head === undefined ? undefined : { host, delegate, text: line.slice(head.length) };
}

const STATUS_LINE = /^(ok|changed|skipping|ERROR|MODULE FAILURE)(?:(:)$|: (.*)|$)/;
const COMMAND_END = /^(?:Item:(?: (.*))? )?(?:Runtime: (\d+:\d\d:\d\d[.\d]*)|Result: (-?\d+))$/;
const STATUSES: Record<string, Status | undefined> = { ok: 'ok', changed: 'changed', skipping: 'skipped' };

export interface StatusLine {
  status: Status;
  label?: string;
  /** The line is the `Runtime:` or `Result:` line that ends a command, and so cannot be part of its output. */
  endsCommand: boolean;
  /** The result's message follows on the host's next lines. */
  hasMore: boolean;
  /** The fields of the result that this line gives. */
  data: JsonObject;
}

/** Parses a line that looks like a result's status. It may still be only a line of a command's output. */
export function parseStatusLine(text: string, isLoop: boolean): StatusLine | undefined {
  const [, word, loneColon, message = ''] = STATUS_LINE.exec(text) ?? [];
  // A line in the default callback's form, `ok: [host]`, comes from a nested run.
  if (word === undefined || classify(text)?.kind === 'result') return undefined;
  const [end, item = '', delta, rc] = (word === 'ok' && COMMAND_END.exec(message)) || [];
  if (end !== undefined) {
    // Zuul prints "ok" even for a command item that failed. The only sign is "Result" in place of "Runtime".
    const data: JsonObject = delta === undefined ? { rc: Number(rc) } : { delta };
    const label = isLoop || end.startsWith('Item:') ? item : undefined;
    return { status: rc === undefined ? 'ok' : 'failed', label, endsCommand: true, hasMore: false, data };
  }
  const status = STATUSES[word] ?? 'failed';
  const line = { status, endsCommand: false, hasMore: loneColon !== undefined };
  if (word === 'ERROR' && message.startsWith('Item: ')) return { ...line, label: message.slice(6), data: {} };
  if (word === 'MODULE FAILURE') return { ...line, label: isLoop ? '' : undefined, data: { msg: text } };
  // For an item that passed, Zuul prints either its label as JSON or its message.
  const quoted = isLoop ? tryParseJson(message) : undefined;
  if (quoted !== undefined) return { ...line, label: typeof quoted === 'string' ? quoted : message, data: {} };
  const data: JsonObject = message === '' ? {} : { [status === 'skipped' ? 'skip_reason' : 'msg']: message };
  return { ...line, label: isLoop && status !== 'failed' ? '' : undefined, data };
}

/**
 * Builds a result's data from its host's lines. The first `outputLines` are a command's output, the next is the status,
 * and any others are the message or JSON.
 */
export function parseResult(text: string, host: string, outputLines: number, isLoop: boolean): JsonObject {
  const all = text.split('\n').flatMap((line) => splitHostLine(line.trimEnd()) ?? []);
  const lines = all.filter((line) => line.host === host).map((line) => line.text);
  const { data: own = {}, status } = parseStatusLine(lines[outputLines] ?? '', isLoop) ?? {};
  const output: JsonObject = outputLines > 0 ? { stdout: lines.slice(0, outputLines).join('\n') } : {};
  const below = lines.slice(outputLines + 1).join('\n');
  if (below === '') return { ...own, ...output };
  const json = below.startsWith('{') ? tryParseJson(below) : undefined;
  if (isObject(json)) return { ...own, ...(isLoop && status !== 'failed' ? { item: json } : json), ...output };
  if (below.startsWith('{\n') && status === 'failed') return { ...salvage(below), ...output };
  return { msg: typeof own.msg === 'string' ? `${own.msg}\n${below}` : below, ...output };
}
