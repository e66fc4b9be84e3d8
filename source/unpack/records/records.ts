import { memoryBytes } from '../../input/bytes.ts';
import type { Chunks, Input } from '../../input/input.ts';
import { Lines } from '../../input/lines.ts';
import { sniffed } from '../sniff.ts';
import { converted, type Unpacker } from '../unpacker.ts';
import { csvRecords, findCsvHeader } from './csv.ts';
import { parseCri, parseDocker, parseGitLab, parseJournal, parseJsonRecord } from './line-formats.ts';
import { oldestFirst } from './order.ts';
import { RecordLines } from './record-lines.ts';
import type { LogRecord } from './record.ts';

type Parse = (line: Buffer) => LogRecord | undefined;
type Batches = AsyncIterable<LogRecord[]>;

const withoutBom = (line: Buffer) =>
  line[0] === 0xef && line[1] === 0xbb && line[2] === 0xbf ? line.subarray(3) : line;
const linesOf = (head: Buffer) => withoutBom(head).toString().split('\n');

/** Parses the head's last whole line. That is the log's first line from Ansible, unless the head was cut before it. */
function lastRecord(head: Buffer, parse: Parse): LogRecord | undefined {
  const lines = linesOf(head);
  return parse(Buffer.from(lines.at(-2) ?? lines[0] ?? ''));
}

/** Parses each line as a record. A line that is not one is passed on unchanged. */
async function* recordsOf(chunks: Chunks, parse: Parse): Batches {
  const records: LogRecord[] = [];
  const lines = new Lines(memoryBytes(Buffer.alloc(0)), undefined, ({ bytes }, from, to) => {
    const text = withoutBom(bytes.subarray(from, to));
    return records.push(parse(text) ?? { text, stream: 'no record' }) > 0;
  });
  for await (const chunk of chunks) {
    lines.feed(chunk);
    yield records.splice(0);
  }
  lines.finish();
  yield records;
}

function asLines(input: Input, read: (chunks: Chunks) => Batches): Input {
  return converted(input, async function* (chunks) {
    const lines = new RecordLines();
    for await (const batch of read(chunks)) {
      for (const record of batch) lines.add(record);
      yield lines.take();
    }
    yield lines.take(true);
  });
}

/**
 * An unpacker for a log that a runtime writes line by line. Line numbers stay right, unless a log service has exported
 * it newest first.
 */
const runtimeLog = (parse: Parse, isOwn = (_head: Buffer) => true): Unpacker => ({
  recognises: (head) => lastRecord(head, parse) !== undefined && isOwn(head),
  async unpack(input) {
    let isReversed = false;
    const lines = asLines(input, (chunks) => {
      const records = recordsOf(chunks, parse);
      return input.isFollowed ? records : oldestFirst(records, () => (isReversed = true));
    });
    // Wait for the first lines, since `isReversed` is not known until they come.
    const started = await sniffed(lines);
    return { ...started, hasDerivedLines: isReversed || input.hasDerivedLines };
  },
});

/** Unpacks a log service's export, which can be in either order and have several lines in one message. */
const unpackExport = (input: Input, read: (chunks: Chunks) => Batches): Input => ({
  ...asLines(input, (chunks) => oldestFirst(read(chunks))),
  hasDerivedLines: true,
});

export const RECORD_LOGS: Unpacker[] = [
  runtimeLog(parseCri),
  runtimeLog(parseGitLab),
  // A log shipper can keep Docker's fields but drop the line breaks. The records are then not pieces of lines.
  runtimeLog(parseDocker, (head) => head.length > 16_000 || head.includes('\\n"')),
  ...[parseJournal, parseJsonRecord].map((parse): Unpacker => ({
    recognises: (head) => lastRecord(head, parse) !== undefined,
    unpack: (input) => unpackExport(input, (chunks) => recordsOf(chunks, parse)),
  })),
  {
    recognises: (head) => findCsvHeader(linesOf(head)) !== undefined,
    unpack(input) {
      const header = findCsvHeader(linesOf(input.head));
      return header ? unpackExport(input, (chunks) => csvRecords(chunks, header, input.isFollowed)) : input;
    },
  },
];
