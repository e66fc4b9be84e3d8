import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { chunksOf, readingAhead, sliceOf } from '../../input/bytes.ts';
import { checkSize, drain, type Chunks } from '../../input/input.ts';
import { UserError } from '../../util/limits.ts';
import { sliced } from '../../util/pace.ts';
import { startsWith, type Unpacker } from '../unpacker.ts';
import { damaged, readArchive } from './archive.ts';

const SYMBOLIC_LINK = 0o12;
const STORED = 0;

type ReadDone = (error: Error | null, bytesRead?: number) => void;

/** The fields that are kept for each file, since yauzl's whole entry takes about a kilobyte. */
type Place = Pick<
  Entry,
  'relativeOffsetOfLocalHeader' | 'compressedSize' | 'uncompressedSize' | 'compressionMethod' | 'crc32'
>;

export const zip: Unpacker = {
  recognises: (head) => startsWith(head, 'PK\x03\x04') || startsWith(head, 'PK\x05\x06'),

  unpack: (input, spooler) =>
    readArchive(input, 'zip', async (add) => {
      const { default: yauzl } = await import('yauzl');
      // A zip lists its files at its end, so the whole input is needed first.
      const { bytes: whole, chunks } = spooler.rereadable(input);
      const [size, bytes] = [await drain(chunks), readingAhead(whole)];
      class Reader extends yauzl.RandomAccessReader {
        override _readStreamForRange(start: number, end: number): Readable {
          return Readable.from(chunksOf(sliceOf(bytes, start, end), end - start), { objectMode: false });
        }

        /** yauzl reads each file's headers with this method. Its own version sets up four streams for every call. */
        override read(buffer: Buffer, offset: number, length: number, position: number, done: ReadDone): void {
          let count;
          try {
            count = bytes.read(position, position + length).copy(buffer, offset);
          } catch (error) {
            return done(error as Error);
          }
          done(null, count);
        }
      }
      // If yauzl decoded the names, it would refuse the whole archive for one name that starts with a slash.
      const archive = await yauzl.fromRandomAccessReaderPromise(new Reader(), size, {
        decodeStrings: false,
        autoClose: false,
      });
      const pace = sliced();
      let total = 0;
      for await (const entry of archive.eachEntry()) {
        const path = entry.fileNameRaw.toString().replaceAll('\\', '/');
        // The stated size can be trusted, since yauzl refuses a file that unpacks to more.
        checkSize((total += entry.uncompressedSize));
        const [problem, modified] = [problemOf(entry), entry.getLastModDate().getTime()];
        if (!path.endsWith('/'))
          add({ path, size: entry.uncompressedSize, modified, problem, open: opener(archive, placeOf(entry)) });
        await pace(0);
      }
    }),
};

function problemOf(entry: Entry): string | undefined {
  if (entry.isEncrypted()) throw new UserError('is a zip archive with a password; unpack it with unzip');
  if (!entry.canDecodeFileData())
    throw new UserError('is a zip archive with an unusual compression; unpack it with unzip or 7z');
  return entry.externalFileAttributes >>> 28 === SYMBOLIC_LINK ? 'is not an ordinary file' : undefined;
}

function placeOf(entry: Entry): Place {
  const { relativeOffsetOfLocalHeader, compressedSize, uncompressedSize, compressionMethod } = entry;
  return { relativeOffsetOfLocalHeader, compressedSize, uncompressedSize, compressionMethod, crc32: entry.crc32 };
}

const opener = (archive: ZipFile, place: Place) => () => ({ chunks: contentOf(archive, place) });

async function* contentOf(archive: ZipFile, place: Place): Chunks {
  const { compressedSize: size, uncompressedSize, compressionMethod } = place;
  try {
    const { fileDataStart: start } = await archive.readLocalFileHeaderPromise(place as Entry, { minimal: true });
    const isDeflated = compressionMethod !== STORED;
    // In yauzl 3.4, the promise form of this method calls another method by mistake.
    const stream = await new Promise<Readable>((resolve, reject) =>
      archive.openReadStreamLowLevel(start, size, 0, size, isDeflated, uncompressedSize, (error, opened) =>
        error ? reject(error) : resolve(opened),
      ),
    );
    let checksum = 0;
    for await (const chunk of stream as Chunks) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== place.crc32) throw new Error('its checksum is wrong');
  } catch (error) {
    throw damaged(error, 'zip');
  }
}
