import { CHUNK_BYTES, type Bytes, type ByteRange } from '../../input/bytes.ts';

/** The byte range of one field of a JSON object, from its name to the end of its value, and the value's size. */
export interface Field extends ByteRange {
  name: string;
  valueStart: number;
  values: number;
  /** How many levels of lists and objects the value has. */
  depth: number;
}

/** No real event or result has this many fields, and each one costs memory. */
const MOST_FIELDS = 10_000;
const LONGEST_NAME = 200;

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** Measures the fields of an object that is too large to parse. Null unless the range holds one complete object. */
export function fieldsIn(bytes: Bytes, object: ByteRange): Field[] | null {
  const fields: Field[] = [];
  const scratch = Buffer.allocUnsafe(CHUNK_BYTES);
  let field = fieldAt(object.start + 1);
  let [depth, isInString, isEscaped] = [0, false, false];
  if (bytes.read(object.start, object.start + 1)[0] !== OPEN_OBJECT) return null;
  for (let offset = field.start; offset < object.end; offset += CHUNK_BYTES) {
    const chunk = bytes.read(offset, Math.min(offset + CHUNK_BYTES, object.end), scratch);
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) isInString = !isInString;
      else if (isInString) isEscaped = byte === BACKSLASH;
      else if (depth > 0 || (byte !== COMMA && byte !== CLOSE_OBJECT)) {
        if (byte === COMMA || byte === OPEN_LIST) field.values++;
        if (byte === OPEN_LIST || byte === OPEN_OBJECT) field.depth = Math.max(field.depth, ++depth);
        else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
        else if (byte === COLON && depth === 0) field.valueStart = offset + index + 1;
      } else {
        const end = offset + index;
        if (end > field.start) fields.push({ ...field, end, name: nameOf(bytes, field) });
        if (byte === CLOSE_OBJECT) return end === object.end - 1 ? fields : null;
        if (fields.length > MOST_FIELDS) return null;
        field = fieldAt(end + 1);
      }
    }
  }
  return null;
}

const fieldAt = (start: number) => ({ start, valueStart: start, values: 1, depth: 0 });

function nameOf(bytes: Bytes, { start, valueStart }: Pick<Field, 'start' | 'valueStart'>): string {
  const written = bytes.read(start, Math.min(valueStart, start + LONGEST_NAME)).toString();
  return written.replace(/^\s*"|"\s*:$/g, '');
}
