import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { chunksOf, sliceOf } from '../../input/bytes.ts';
import { checkSize, drain, type Chunks } from '../../input/input.ts';
import { UserError } from '../../util/limits.ts';
import { startsWith, type Unpacker } from '../unpacker.ts';
import { damaged, readArchive } from './archive.ts';

const SYMBOLIC_LINK = 0o12;

export const zip: Unpacker = {
  recognises: (head) => startsWith(head, 'PK\x03\x04') || startsWith(head, 'PK\x05\x06'),

  unpack: (input, spooler) =>
    readArchive(input, 'zip', async (add) => {
      const { default: yauzl } = await import('yauzl');
      // Its list of files is at its end.
      const { bytes, chunks } = spooler.rereadable(input);
      const size = await drain(chunks);
      class Reader extends yauzl.RandomAccessReader {
        override _readStreamForRange(start: number, end: number): Readable {
          return Readable.from(chunksOf(sliceOf(bytes, start, end), end - start), { objectMode: false });
        }
      }
      // Left to decode the names, it would refuse the whole archive for one that starts with a slash.
      const archive = await yauzl.fromRandomAccessReaderPromise(new Reader(), size, {
        decodeStrings: false,
        autoClose: false,
      });
      let total = 0;
      for await (const entry of archive.eachEntry()) {
        const path = entry.fileNameRaw.toString().replaceAll('\\', '/');
        // The library holds each file to the size that is stated here.
        checkSize((total += entry.uncompressedSize));
        const facts = {
          size: entry.uncompressedSize,
          modified: entry.getLastModDate().getTime(),
          problem: problemOf(entry),
        };
        if (!path.endsWith('/')) add({ path, ...facts, open: () => ({ chunks: contentOf(archive, entry) }) });
      }
    }),
};

function problemOf(entry: Entry): string | undefined {
  if (entry.isEncrypted()) throw new UserError('is a zip archive with a password; unpack it with unzip');
  if (!entry.canDecodeFileData())
    throw new UserError('is a zip archive with an unusual compression; unpack it with unzip or 7z');
  return entry.externalFileAttributes >>> 28 === SYMBOLIC_LINK ? 'is not an ordinary file' : undefined;
}

async function* contentOf(archive: ZipFile, entry: Entry): Chunks {
  try {
    let checksum = 0;
    for await (const chunk of (await archive.openReadStreamPromise(entry)) as Chunks) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error('its checksum is wrong');
  } catch (error) {
    throw damaged(error, 'zip');
  }
}
