import type { Bytes, ByteRange } from '../../input/bytes.ts';
import { asObject, type JsonObject } from '../../util/json-value.ts';
import { parseJson } from '../../util/json.ts';
import { LIMITS, UserError } from '../../util/limits.ts';
import { fieldsIn, type Field } from './fields.ts';
import { leftOutByReader } from './left-out.ts';
import { restoreLines } from './output-lines.ts';

interface Parsed {
  /** The event, or an empty object if the line is not one. */
  event: JsonObject;
  /** The fields that were dropped, because the event would exceed a limit with them. */
  pastLimit: string[];
}

const NO_EVENT: Parsed = { event: {}, pastLimit: [] };

/** How deep a result's field may be nested. The event and its result take two levels themselves. */
const MOST_DEPTH = LIMITS.nesting - 2;

/**
 * Reads the event on one line. Pass `text` if the line is already decoded. The returned `reload` reads the event again,
 * so that its result need not stay in memory.
 */
export function readEvent(bytes: Bytes, line: ByteRange, text?: string): Parsed & { reload: () => JsonObject } {
  const whole = line.end - line.start > LIMITS.lineBytes ? null : parseEvent(text ?? textOf(bytes, line));
  if (whole) return { ...whole, reload: () => readEvent(bytes, line).event };
  const shortened = withinLimits(bytes, line);
  const read = () => (shortened && parseEvent(shortened.text(), shortened.dropped)) ?? NO_EVENT;
  return { ...read(), reload: () => read().event };
}

const textOf = (bytes: Bytes, { start, end }: ByteRange) => bytes.read(start, end).toString();

/** Parses an event, or returns null if it exceeds a limit. `dropped` names the fields already removed from `text`. */
function parseEvent(text: string, dropped: string[] = []): Parsed | null {
  let event;
  try {
    event = asObject(parseJson(text));
  } catch (error) {
    return error instanceof UserError ? null : NO_EVENT;
  }
  const pastLimit = [...dropped, ...restoreLines(event, text)];
  if (pastLimit.length > 0) event.left_out = leftOutByReader(pastLimit, event.left_out);
  return { event, pastLimit };
}

/** Removes the largest fields of an oversized result event, so that its host, status and other fields can be read. */
function withinLimits(bytes: Bytes, line: ByteRange): { text: () => string; dropped: string[] } | null {
  const outer = fieldsIn(bytes, line) ?? [];
  const result = outer.find(({ name }) => name === 'result');
  const inner = result && fieldsIn(bytes, { start: result.valueStart, end: result.end });
  if (!inner) return null;
  const others = outer.filter((field) => field !== result);
  const dropped = fieldsPastLimit([...others, ...inner]);
  const kept = (fields: Field[]) => fields.filter((field) => !dropped.has(field)).map((field) => textOf(bytes, field));
  return {
    text: () => `{${[...kept(others), `"result":{${kept(inner).join(',')}}`].join(',')}}`,
    dropped: [...dropped].map(({ name }) => name),
  };
}

/** Chooses the fields to drop. The smallest are kept first, since a failure's message is among them. */
function fieldsPastLimit(fields: Field[]): Set<Field> {
  const sizeOf = ({ start, end }: Field) => end - start;
  const dropped = new Set<Field>();
  let [size, values] = [0, 0];
  for (const field of fields.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    const fits = size + sizeOf(field) <= LIMITS.lineBytes && values + field.values <= LIMITS.jsonValues;
    if (fits && field.depth <= MOST_DEPTH) [size, values] = [size + sizeOf(field), values + field.values];
    else dropped.add(field);
  }
  return dropped;
}
