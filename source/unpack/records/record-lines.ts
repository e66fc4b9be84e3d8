import { JOINED_LINE } from '../../input/lines.ts';
import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { withoutColour } from '../../util/printable.ts';
import type { LogRecord } from './record.ts';

/** A line that is being joined from pieces. It is written where its first piece was, and later pieces leave a null. */
interface Slot {
  first: LogRecord;
  pieces: Buffer[];
  size: number;
  last: LogRecord;
  /** The number of the line's latest record. */
  at: number;
}

/**
 * How many records a line waits for its next piece. `promised` applies if the last piece was marked as partial, and
 * `possible` in a format that marks only the later piece.
 */
const MOST_WAIT = { promised: 10_000, possible: 20 };

const JOINED = Buffer.from(`${JOINED_LINE}\n`);

/** Turns records into lines with their time and origin in front, as a CI system prints them. */
export class RecordLines {
  private readonly slots: (Slot | null)[] = [];
  private readonly latest = new Map<string, Slot>();
  private count = 0;
  private time = '';
  private output: Buffer[] = [];
  /** Lines of standard error that are held back while standard output is inside a result's body. */
  private waitingErrors: Buffer[] | null = null;

  add(record: LogRecord): void {
    const key = keyOf(record);
    const slot = this.latest.get(key);
    const goesOn = slot && (record.continues ?? slot.last.isPartial);
    const line = goesOn ? slot : { first: record, pieces: [], size: 0, last: record, at: 0 };
    line.pieces.push(record.text);
    Object.assign(line, { last: record, at: ++this.count, size: line.size + record.text.length });
    if (line.size > LIMITS.lineBytes)
      throw new UserError(`a line is longer than ${megabytes(LIMITS.lineBytes)}, which is the limit`);
    this.latest.set(key, line);
    this.slots.push(goesOn ? null : line);
    while (this.slots.length > 0 && this.isWhole(this.slots[0])) this.write(this.slots.shift());
  }

  /** Returns the lines that are complete, or all lines at the end of the input. */
  take(isEnd = false): Buffer {
    if (isEnd) {
      for (const slot of this.slots.splice(0)) this.write(slot);
      this.endBody();
    }
    return Buffer.concat(this.output.splice(0));
  }

  private isWhole(slot: Slot | null | undefined): boolean {
    if (!slot || this.latest.get(keyOf(slot.first)) !== slot) return true;
    if (slot.last.isPartial) return this.count - slot.at > MOST_WAIT.promised;
    return slot.last.continues === undefined || this.count - slot.at > MOST_WAIT.possible;
  }

  private write(slot: Slot | null | undefined): void {
    if (!slot) return void this.output.push(JOINED);
    const { first } = slot;
    if (this.latest.get(keyOf(first)) === slot) this.latest.delete(keyOf(first));
    const text = Buffer.concat(slot.pieces)
      .toString()
      .replace(/\r?\n$/, '');
    const prefix = this.prefixOf(first);
    const line = Buffer.from(`${prefix}${text.replaceAll('\n', () => `\n${prefix}`)}\n`);
    if (first.isErrorStream) return void (this.waitingErrors ?? this.output).push(line);
    const ends = withoutColour(text.length > 200 ? text.slice(0, 100) + text.slice(-100) : text).trimEnd();
    if (!/^[ }]/.test(ends)) this.endBody();
    this.output.push(line);
    if (/=> ?\{?$/.test(ends)) this.waitingErrors ??= [];
    else if (ends === '}') this.endBody();
  }

  private endBody(): void {
    for (const line of this.waitingErrors ?? []) this.output.push(line);
    this.waitingErrors = null;
  }

  /** Makes a line's prefix. All must have the same shape, or the text reader would see two different jobs. */
  private prefixOf({ time, origin }: LogRecord): string {
    if (time === undefined) return '';
    if (time !== null) this.time = `${time.replace(/(?<=T\d\d:\d\d:\d\d)(?!\.)/, '.0')} `;
    return origin ? `${this.time}${origin.replace(/\s/g, '_')}: ` : this.time;
  }
}

const keyOf = ({ origin = '', stream = '' }: LogRecord) => `${origin} ${stream}`;
