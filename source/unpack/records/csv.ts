import type { Chunks } from '../../input/input.ts';
import { messageOf, LIMITS, UserError } from '../../util/limits.ts';
import { ANSIBLE_LINE } from '../sniff.ts';
import { FIELD_NAMES, plainName, timeOf, type LogRecord } from './record.ts';

/** A spreadsheet can put a title above the header. */
const MOST_LINES_ABOVE = 6;

/** The names of the message column. "line" counts only in JSON, since in a table it is a line number. */
const MESSAGE_COLUMNS = [...FIELD_NAMES.message.filter((name) => name !== 'line'), 'content'];

export interface CsvHeader {
  line: number;
  delimiter: string;
  names: string[];
}

const columnOf = (wanted: string[], names: string[]) =>
  wanted.map((name) => names.indexOf(name)).find((at) => at >= 0) ?? -1;

export function findCsvHeader(lines: string[]): CsvHeader | undefined {
  for (const [index, line] of lines.slice(0, MOST_LINES_ABOVE).entries()) {
    if (ANSIBLE_LINE.test(line)) break;
    const delimiter = /[,;\t]/.exec(line)?.[0] ?? ',';
    const names = line.split(delimiter).map(plainName);
    // Prose can contain "message" too, so a header must also name a time, or be a first line with no spaces.
    const isTable = columnOf(FIELD_NAMES.time, names) >= 0 || (index === 0 && /^[\w"@.,;\t-]+\r?$/.test(line));
    if (isTable && columnOf(MESSAGE_COLUMNS, names) >= 0) return { line: index + 1, delimiter, names };
  }
  return undefined;
}

export async function* csvRecords(
  chunks: Chunks,
  { line, delimiter, names }: CsvHeader,
  isFollowed = false,
): AsyncIterable<LogRecord[]> {
  const { Parser } = await import('csv-parse');
  const [message = 0, time = -1, origin = -1] = [MESSAGE_COLUMNS, FIELD_NAMES.time, FIELD_NAMES.origin].map((wanted) =>
    columnOf(wanted, names),
  );
  const records: LogRecord[] = [];
  const take = (cells: string[]) => {
    // An unquoted message may contain the delimiter. If it is the last column, its pieces are joined again.
    const text =
      message === names.length - 1 ? cells.slice(message).join(delimiter) : (cells[message] ?? cells.join(delimiter));
    records.push({ text: Buffer.from(text), time: timeOf(cells[time]?.trim() ?? ''), origin: cells[origin] });
    return null;
  };
  const parser = new Parser({
    delimiter,
    from_line: line + 1,
    record_delimiter: ['\r\n', '\n'],
    relax_quotes: true,
    relax_column_count: true,
    skip_empty_lines: true,
    max_record_size: LIMITS.lineBytes,
    on_record: take,
  }).on('error', () => {});
  const parsed = (start: (done: (error?: Error | null) => void) => void) =>
    new Promise<LogRecord[]>((resolve, reject) =>
      start((error) =>
        error ? reject(new UserError(`is not valid CSV (${messageOf(error)})`)) : resolve(records.splice(0)),
      ),
    );
  let quotes = 0;
  for await (const chunk of chunks) {
    // The parser holds a row back until it has seen a few more bytes, so when following, empty lines are added.
    if (isFollowed) quotes += chunk.filter((byte) => byte === 0x22).length;
    const nudge = isFollowed && quotes % 2 === 0 && chunk.at(-1) === 0x0a ? '\n\n\n' : '';
    yield parsed((done) => parser.write(Buffer.concat([chunk, Buffer.from(nudge)]), done));
  }
  yield parsed((done) => parser.end(done));
}
