import type { Bytes, Stretch } from '../../input/bytes.ts';
import { asObject, type JsonObject } from '../../util/json-value.ts';
import { parseJson } from '../../util/json.ts';
import { LIMITS, UserError } from '../../util/limits.ts';
import { fieldsIn, type Field } from './fields.ts';
import { leftOutByReader } from './left-out.ts';
import { restoreLines } from './output-lines.ts';

interface Parsed {
  /** Empty if the line is no event. */
  event: JsonObject;
  /** The fields that it lacks, because they would take it past a limit. */
  pastLimit: string[];
}

const NO_EVENT: Parsed = { event: {}, pastLimit: [] };

/** The event and its result are two levels themselves. */
const MOST_DEPTH = LIMITS.nesting - 2;

/**
 * The event on one line, whose `text` may have been decoded already. `reload` reads it again, so that its result need not
 * stay in memory.
 */
export function readEvent(bytes: Bytes, line: Stretch, text?: string): Parsed & { reload: () => JsonObject } {
  const whole = line.end - line.start > LIMITS.lineBytes ? null : parseEvent(text ?? textOf(bytes, line));
  if (whole) return { ...whole, reload: () => readEvent(bytes, line).event };
  const shortened = withinLimits(bytes, line);
  const read = () => (shortened && parseEvent(shortened.text(), shortened.dropped)) ?? NO_EVENT;
  return { ...read(), reload: () => read().event };
}

const textOf = (bytes: Bytes, { start, end }: Stretch) => bytes.read(start, end).toString();

/** Null if the text is past a limit. `dropped` names the fields that were taken out of it. */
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

/** A result's event without its largest fields, so that its host, its status and the rest of it are still known. */
function withinLimits(bytes: Bytes, line: Stretch): { text: () => string; dropped: string[] } | null {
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

/** The smallest fields are kept first, since a failure's message is among them. */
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
