import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { crc32 } from 'node:zlib';
import { cacheFolder, readPrivate, writePrivate } from './private-files.ts';

const USES = ['report', 'explorer'] as const;

/** A cache holds only the functions that had run when it was made. */
export type Use = (typeof USES)[number];

/** A file is a checksum of all that follows it, a byte for the use, and V8's data. */
const AT = { use: 4, code: 5 };

/** The compiled code of one program on one Node. Whatever goes wrong here costs only time. */
export class CodeCache {
  private readonly place: { path: string; key: number } | undefined;

  constructor(source: string) {
    this.place = attempt(() => {
      // Of the source, V8 compares only the length. Its tag stands for its version, its flags and the processor.
      const key = crc32(source, crc32(`${process.execPath} ${process.version} ${cachedDataVersionTag()}`));
      return { key, path: join(cacheFolder(), `code-${key.toString(16)}`) };
    });
  }

  read(): { use: Use; code: Buffer } | undefined {
    const { place } = this;
    return attempt(() => {
      const file = place && readPrivate(place.path);
      // V8 would run damaged code.
      if (!file || file.readUInt32LE() !== crc32(file.subarray(AT.use), place.key)) return undefined;
      const use = USES[file.readUInt8(AT.use)];
      return use && { use, code: file.subarray(AT.code) };
    });
  }

  write(use: Use, code: () => Buffer): void {
    const { place } = this;
    if (!place) return;
    attempt(() =>
      writePrivate(place.path, () => {
        const file = Buffer.concat([Buffer.alloc(AT.code), code()]);
        file.writeUInt8(USES.indexOf(use), AT.use);
        file.writeUInt32LE(crc32(file.subarray(AT.use), place.key));
        return file;
      }),
    );
  }
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
