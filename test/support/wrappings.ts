// Writes a log in each of the ways that it can be downloaded, from the formats' own descriptions.
import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';

/** `files` maps each path to its content, or to `{ link }`. */
export function tarOf(files) {
  const blocks = Object.entries<string & { link?: string }>(files).flatMap(([path, content]) => {
    const link = content.constructor === Object && content.link;
    const data = Buffer.from(link ? '' : content);
    const header = Buffer.alloc(512);
    const fields = { 0: path, 100: '0000644', 124: data.length.toString(8).padStart(11, '0'), 136: '14700000000' };
    const rest = { 148: ' '.repeat(8), 156: link ? '2' : '0', 157: link || '', 257: 'ustar\x0000' };
    for (const [at, text] of Object.entries({ ...fields, ...rest })) header.write(text, Number(at));
    const checksum = header.reduce((sum, byte) => sum + byte);
    header.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
    return [header, data, Buffer.alloc(-data.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

function littleEndian(...fields) {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

/** `claims` puts other values in each file's header than the true ones. */
export function zipOf(files, claims = {}) {
  const [body, list] = [[], []];
  for (const [path, content] of Object.entries<string>(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(data);
    const { flags, checksum, size } = { flags: 0, checksum: crc32(data), size: data.length, ...claims };
    const facts = littleEndian([2, 20], [2, flags], [2, 8], [4, 0x5a210000], [4, checksum], [4, packed.length]);
    const sizes = littleEndian([4, size], [2, name.length], [2, 0]);
    const place = littleEndian([6, 0], [4, 0], [4, Buffer.concat(body).length]);
    list.push(Buffer.from('PK\x01\x02\x14\x00'), facts, sizes, place, name);
    body.push(Buffer.from('PK\x03\x04'), facts, sizes, name, packed);
  }
  const [count, start, length] = [Object.keys(files).length, Buffer.concat(body).length, Buffer.concat(list).length];
  const end = littleEndian([4, 0], [2, count], [2, count], [4, length], [4, start], [2, 0]);
  return Buffer.concat([...body, ...list, Buffer.from('PK\x05\x06'), end]);
}

const START = Date.UTC(2026, 2, 1, 12);
const timeAt = (index) => new Date(START + index * 250).toISOString();
const linesOf = (text) => text.replace(/\n$/, '').split('\n');
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Each line with its time, cut into pieces where `random` says so. Docker's first line is whole unless it is 16 KB. */
function piecesOf(text, random) {
  return linesOf(text).flatMap((line, index) => {
    const [pieces, chars] = [[], [...line]];
    while (index > 0 && chars.length > 1 && random?.chance(30))
      pieces.push(chars.splice(0, 1 + random.below(chars.length - 1)).join(''));
    return [...pieces, chars.join('')].map((piece, at) => ({
      piece,
      time: timeAt(index),
      isFirst: at === 0,
      isLast: at === pieces.length,
    }));
  });
}

const reversed = (text) => `${linesOf(text).toReversed().join('\n')}\n`;
const exported = (text) => linesOf(text).map((message, index) => ({ timestamp: timeAt(index), message }));
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const page = (body) =>
  `<!DOCTYPE html>\n<html><head><title>PLAY [x]</title><script>let a = "fatal: [x]: FAILED!";</script></head>\n<body>${body}</body></html>`;

export const RECORDS = {
  Docker: (text, random?) =>
    jsonLines(
      piecesOf(text, random).map(({ piece, time, isLast }) => ({
        log: isLast ? `${piece}\n` : piece,
        stream: 'stdout',
        time,
      })),
    ),
  CRI: (text, random?) =>
    piecesOf(text, random)
      .map(({ piece, time, isLast }) => `${time} stdout ${isLast ? 'F' : 'P'} ${piece}\n`)
      .join(''),
  GitLab: (text, random?) =>
    piecesOf(text, random)
      .map(({ piece, time, isFirst }) => `${time} 01O${isFirst ? ' ' : '+'}${piece}\n`)
      .join(''),
  journal: (text, random?) =>
    jsonLines(
      piecesOf(text, random).map(({ piece, time, isLast }) => ({
        __REALTIME_TIMESTAMP: `${Date.parse(time)}000`,
        SYSLOG_IDENTIFIER: 'deploy',
        _PID: '412',
        MESSAGE: piece.includes('\x1b') ? [...Buffer.from(piece)] : piece,
        ...(!isLast && { _LINE_BREAK: 'line-max' }),
      })),
    ),
  'Docker, newest first': (text, random?) => reversed(RECORDS.Docker(text, random)),
  'CRI, newest first': (text, random?) => reversed(RECORDS.CRI(text, random)),
  'JSON lines': (text) => jsonLines(exported(text)),
  'JSON lines, newest first': (text) => jsonLines(exported(text).toReversed()),
  CSV: (text) => stringify(exported(text), { header: true }),
  'CSV, newest first': (text) =>
    stringify(exported(text).toReversed(), {
      header: true,
      bom: true,
      delimiter: ';',
      record_delimiter: 'windows',
      quoted_match: /[\r\n]/,
    }),
};

export const PAGES = {
  'HTML with pre': (text) =>
    page(`<pre class="console">${escaped(text).replace(/^ok: .*/gm, '<span>$&</span>')}</pre>`),
  'HTML with a block for each line': (text) =>
    page(
      linesOf(text)
        .map((line) => `\n  <div>${escaped(line).replaceAll(' ', '&nbsp;')}<br></div>`)
        .join(''),
    ),
};

export const BYTES = {
  gzip: (content) => gzipSync(content),
  'UTF-16': (content) => Buffer.from(`\ufeff${content}`, 'utf16le'),
  tar: (content) => tarOf({ 'logs/run.log': content }),
  'tar.gz': (content) => gzipSync(tarOf({ './run.log': content })),
  zip: (content) => zipOf({ 'run.log': content }),
};

/** AWX's download. */
export const doubled = (text) => text.replaceAll('\\', '\\\\');
