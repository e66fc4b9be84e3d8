import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Bytes } from '../../input/bytes.ts';
import { JOINED_LINE } from '../../input/lines.ts';
import { Column } from '../../store/column.ts';
import { tryParseIncrementally } from '../../util/json-slices.ts';
import { isObject } from '../../util/json-value.ts';
import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { atOnce, inSlices, type Incremental } from '../../util/incremental.ts';
import type { Body, Handle, RawLog, RunSource } from '../../store/source.ts';
import { withoutCopies } from './doubled-lines.ts';
import type { Line } from './line.ts';
import { parseLogPathPrefix } from './log-path.ts';
import type { DialectBody } from './messages.ts';
import { parseBody } from './parse-body.ts';
import { cleanLine, DOUBLED_LINES, SPACE_REPAIR } from './pastes/repairs.ts';
import type { PrefixShape, PrefixShapes } from './prefix-shape.ts';

/** Stored in place of a body's column for lines that are plain text. */
const NOT_A_BODY = 0;

const LARGE_BYTES = 1_000_000;

/** Loads the bodies of a text log. For each one it keeps only its place in the input and what to strip from it. */
export class TextSource implements RunSource {
  readonly isText = true;
  private count = 0;
  /** The latest body that was slow to parse, since it is often wanted again at once. */
  private large: { handle: Handle; size: number; body: Body } | undefined;
  private readonly starts = new Column();
  private readonly ends = new Column();
  private readonly columns = new Column();
  private readonly shapeIds = new Column();
  private readonly repairs = new Column();
  private readonly parsers = new Map<Handle, DialectBody['parse']>();

  constructor(
    readonly name: string,
    readonly log: RawLog,
    private readonly bytes: Bytes,
    private readonly shapes: PrefixShapes,
    readonly hasDerivedLines: boolean,
  ) {}

  /** Returns a handle for `line` as plain text, or for the `body` that the line ends with. */
  keep(line: Line, body?: string): Handle {
    const column = body === undefined ? null : line.text.length - body.length;
    const handle = this.keepRange(line.start, line.end, column, line.shape);
    this.repairs.set(handle, line.repairs);
    return handle;
  }

  /** Returns a handle for a line that needs no repairs. `column` is where its body starts, if it has one. */
  keepRange(start: number, end: number, column: number | null, shape: PrefixShape): Handle {
    const handle = ++this.count;
    this.starts.set(handle, start);
    this.ends.set(handle, end);
    this.columns.set(handle, column === null ? NOT_A_BODY : column + 1);
    this.shapeIds.set(handle, shape.id);
    return handle;
  }

  /** Returns a handle for a body in a dialect's own syntax. */
  keepDialectBody(line: Line, { parse, from = line }: DialectBody): Handle {
    const handle = this.keep(from, from.text);
    this.extend(handle, line);
    this.parsers.set(handle, parse);
    return handle;
  }

  extend(handle: Handle, line: Line): void {
    this.ends.set(handle, line.end);
    if (line.repairs & SPACE_REPAIR) this.repairs.set(handle, this.repairs.get(handle) | SPACE_REPAIR);
  }

  async load(handle: Handle): Promise<Body> {
    // A large body is loaded in slices, so that key presses are handled in between.
    return this.sizeOf(handle) > LARGE_BYTES ? inSlices(this.loading(handle), () => nextTurn()) : this.loadNow(handle);
  }

  loadNow(handle: Handle): Body {
    return atOnce(this.loading(handle));
  }

  private *loading(handle: Handle): Incremental<Body> {
    if (this.sizeOf(handle) > LIMITS.documentBytes) {
      return {
        data: null,
        text: '',
        problem: `it is longer than ${megabytes(LIMITS.documentBytes)}, which is the limit; the raw log has it`,
      };
    }
    const column = this.columns.get(handle);
    if (column === NOT_A_BODY) return { data: null, text: this.textOf(handle) };
    const size = this.sizeOf(handle);
    if (this.large?.handle === handle && this.large.size === size) return this.large.body;
    const bytes = this.bytesOf(handle);
    yield 1 / 3;
    const [text, parse] = [this.decode(handle, bytes), this.parsers.get(handle)];
    yield 2 / 3;
    const sliced = parse ? undefined : yield* tryParseIncrementally(text.slice(column - 1));
    const parseWhole = () => (parse ? { data: parse(text) } : parseBody(text.slice(column - 1), column - 1));
    const body = isObject(sliced) ? { data: sliced } : parseWhole();
    if (size > LARGE_BYTES) this.large = { handle, size, body };
    // Pause once more, since parsing a large body and laying it out together would block key presses too long.
    yield 1;
    return body;
  }

  sizeOf(handle: Handle): number {
    return this.ends.get(handle) - this.starts.get(handle);
  }

  textOf(handle: Handle): string {
    return this.decode(handle, this.bytesOf(handle));
  }

  private bytesOf(handle: Handle): Buffer {
    if (this.sizeOf(handle) > LIMITS.documentBytes)
      throw new UserError(`longer than ${megabytes(LIMITS.documentBytes)}, which is the limit`);
    return this.bytes.read(this.starts.get(handle), this.ends.get(handle));
  }

  private decode(handle: Handle, bytes: Buffer): string {
    const shape = this.shapes.at(this.shapeIds.get(handle));
    const repairs = this.repairs.get(handle);
    const all = bytes.toString().split('\n');
    const lines = (repairs & DOUBLED_LINES ? withoutCopies(all) : all)
      .filter((line) => line !== JOINED_LINE)
      .map((line) => cleanLine(line, repairs));
    const isBody = this.columns.get(handle) !== NOT_A_BODY;
    // If later lines of a body have the prefix, those without it are another program's. Otherwise all are its own.
    const hasForeignLines = isBody && lines.some((line, index) => index > 0 && shape.measure(line) >= 0);
    const own = [];
    for (const [index, line] of lines.entries()) {
      const length = shape.measure(line);
      if (length < 0 && hasForeignLines) continue;
      const text = line.slice(Math.max(0, length));
      // A dialect's body can be several messages, each with log_path's prefix.
      own.push(isBody && index > 0 && !this.parsers.has(handle) ? text : text.slice(parseLogPathPrefix(text)?.length));
    }
    return own.join('\n');
  }
}
