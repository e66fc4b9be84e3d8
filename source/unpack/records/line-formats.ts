import { asObject, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { isoTime } from '../../util/time.ts';
import { LOST_LINE } from '../../input/lines.ts';
import { FIELD_NAMES, plainName, timeOf, type LogRecord } from './record.ts';

// The formats that have one record on each line. Each parser returns undefined for a line in another format.

const CRI = /^(\d{4}-\S+) (stdout|stderr) ([PF])(?::\S*)?(?: |\r?$)/;

export function parseCri(line: Buffer): LogRecord | undefined {
  const [opening, time = '', stream, tag] = CRI.exec(line.toString('latin1', 0, 100)) ?? [];
  if (opening === undefined) return undefined;
  const text = line.subarray(opening.length);
  return { text, time: isoTime(time), stream, isErrorStream: stream === 'stderr', isPartial: tag === 'P' };
}

const GITLAB = /^(\d{4}-\S+Z) ([\da-f]{2}[OE])([ +]|\r?$)/;

export function parseGitLab(line: Buffer): LogRecord | undefined {
  const [opening, time = '', stream = '', mark] = GITLAB.exec(line.toString('latin1', 0, 60)) ?? [];
  if (opening === undefined) return undefined;
  const text = line.subarray(opening.length);
  return { text, time: isoTime(time), stream, isErrorStream: stream.endsWith('E'), continues: mark === '+' };
}

function objectOn(line: Buffer): JsonObject {
  return line[0] === 0x7b ? asObject(tryParseJson(line.toString())) : {};
}

/** Parses a line of Docker's json-file log. A record with no line break at its end is only a piece of a line. */
export function parseDocker(line: Buffer): LogRecord | undefined {
  const { log, stream, time } = objectOn(line);
  if (typeof log !== 'string' || typeof stream !== 'string' || typeof time !== 'string') return undefined;
  const isPartial = !log.endsWith('\n');
  return { text: Buffer.from(log), time: isoTime(time), stream, isErrorStream: stream === 'stderr', isPartial };
}

/** Parses a line of `journalctl -o json`. The origin is the process's name and id, as in the plain output. */
export function parseJournal(line: Buffer): LogRecord | undefined {
  const entry = objectOn(line);
  const time = asString(entry.__REALTIME_TIMESTAMP);
  if (time === null) return undefined;
  const name = asString(entry.SYSLOG_IDENTIFIER ?? entry._COMM) ?? 'unknown';
  const isPiece = entry.CONTAINER_PARTIAL_MESSAGE === 'true' && entry.CONTAINER_PARTIAL_LAST !== 'true';
  return {
    text: bytesOfField(entry.MESSAGE),
    time: timeOf(time),
    origin: `${name}[${asString(entry._PID) ?? 0}]`,
    isPartial: isPiece || entry._LINE_BREAK === 'line-max',
  };
}

/**
 * Decodes a journal field. A value with colour is a list of bytes, a repeated one is a list, and a long one is null.
 */
function bytesOfField(value: Json | undefined): Buffer {
  if (value === null) return Buffer.from(LOST_LINE);
  if (!Array.isArray(value)) return Buffer.from(asString(value) ?? '');
  if (value.every((byte) => typeof byte === 'number')) return Buffer.from(value);
  return Buffer.concat(value.flatMap((each) => [bytesOfField(each), Buffer.from('\n')]));
}

/** Splunk, Elasticsearch and Google put a record's fields one level down. */
const INNER_OBJECTS = ['result', '_source', 'jsonPayload', 'kubernetes'];

/** A whole run in a string, with its line breaks escaped. */
const QUOTED_RUN = /\] \*{3,}.{0,12}\\n/;

const isTime = (key: string, value: Json): value is number | bigint =>
  (typeof value === 'number' || typeof value === 'bigint') && FIELD_NAMES.time.includes(plainName(key));

/** Parses any other line of JSON that has a message field. */
export function parseJsonRecord(line: Buffer): LogRecord | undefined {
  const object = objectOn(line);
  const objects = [object, ...INNER_OBJECTS.map((name) => object[name]).filter(isObject)];
  const fields = new Map(
    objects
      .toReversed()
      .flatMap(Object.entries<Json>)
      .map(([key, value]) => [plainName(key), isTime(key, value) ? String(value) : value]),
  );
  const find = (names: string[]) => names.map((name) => fields.get(name)).find((value) => typeof value === 'string');
  const message = find(FIELD_NAMES.message);
  // If another field holds a whole run, the line is left for the text reader, which finds that run.
  if (message === undefined || (!message.includes('***') && QUOTED_RUN.test(line.toString()))) return undefined;
  const stream = find(['stream']);
  return {
    text: Buffer.from(message),
    time: timeOf(find(FIELD_NAMES.time) ?? ''),
    origin: find(FIELD_NAMES.origin),
    stream,
    isErrorStream: stream === 'stderr',
    isPartial: fields.get('logtag') === 'P',
  };
}
