import { stringifyJson } from '../util/json.ts';
import { printableJson } from '../util/printable.ts';

const PIECE_CHARACTERS = 1 << 16;
const PIECE_ELEMENTS = 500;

/** Gathers the text of a long JSON document, and hands it over in pieces of a good size to write. */
export class JsonOutput {
  private ready: Iterable<string>[] = [];
  private pending = '';
  private separator = '';

  /** Whether enough text has gathered to be worth writing. */
  get isFull(): boolean {
    return this.ready.length > 0 || this.pending.length > PIECE_CHARACTERS;
  }

  /** Adds an object to the open list. With `list`, the object ends in a list of that name, which is left open. */
  add(fields: object, list?: string): void {
    this.pending += this.separator;
    this.addFields(fields);
    this.pending += list === undefined ? '}' : `,"${list}":[`;
    this.separator = list === undefined ? ',\n' : '\n';
  }

  /** Closes the open list and its object. The fields of `more` are added to the object first. */
  close(more?: object): void {
    this.pending += more ? `],${stringifyJson(more).slice(1)}` : ']}';
    this.separator = ',\n';
  }

  *take(): Generator<string> {
    const all = [...this.ready, [this.pending]];
    this.ready = [];
    this.pending = '';
    for (const pieces of all) for (const piece of pieces) yield printableJson(piece);
  }

  /** Writes an object without its closing brace. */
  private addFields(fields: object): void {
    if (!isLong(fields)) this.pending += stringifyJson(fields).slice(0, -1);
    else {
      this.ready.push([this.pending], piecesOfFields(fields));
      this.pending = '';
    }
  }
}

/** Whether a value must be written in pieces. As one string, a long value would be copied several times. */
function isLong(value: unknown): boolean {
  if (typeof value === 'string') return value.length > PIECE_CHARACTERS;
  if (Array.isArray(value)) return value.length > PIECE_ELEMENTS;
  return typeof value === 'object' && value !== null && Object.values(value).some(isLong);
}

function* piecesOfFields(fields: object): Generator<string> {
  let before = '{';
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    yield `${before}${stringifyJson(key)}:`;
    yield* piecesOf(value);
    before = ',';
  }
}

function* piecesOf(value: unknown): Generator<string> {
  if (!isLong(value)) yield stringifyJson(value);
  else if (typeof value === 'string') {
    // If a cut splits a surrogate pair, both halves are escaped, and a parser reads them back as the pair.
    yield '"';
    for (let at = 0; at < value.length; at += PIECE_CHARACTERS) yield inside(value.slice(at, at + PIECE_CHARACTERS));
    yield '"';
  } else if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at += PIECE_ELEMENTS)
      yield (at === 0 ? '[' : ',') + inside(value.slice(at, at + PIECE_ELEMENTS));
    yield ']';
  } else {
    yield* piecesOfFields(value as object);
    yield '}';
  }
}

/** The JSON of a string or an array, without its outer quotes or brackets. */
const inside = (value: string | unknown[]) => stringifyJson(value).slice(1, -1);
