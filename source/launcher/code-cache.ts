import { join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { crc32 } from 'node:zlib';
import { cacheFolder, readPrivate, writePrivate } from './private-files.ts';

const USES = ['report', 'explorer'] as const;

/**
 * What playbill was doing when it saved a cache. This matters because a cache holds only the functions that had run.
 */
export type CacheUse = (typeof USES)[number];

/** Byte offsets in a cache file. The file has a checksum of the rest, then one byte for the use, then V8's data. */
const AT = { use: 4, code: 5 };

/** The cached compiled code of one build on one Node. Errors are ignored, since they only make the start slower. */
export class CodeCache {
  private readonly place: { path: string; key: number } | undefined;

  constructor(source: string) {
    this.place = attempt(() => {
      // V8 checks only the source's length, so the key must cover the text. The version tag covers V8's version, its
      // flags and the processor's features.
      const key = crc32(source, crc32(`${process.execPath} ${process.version} ${cachedDataVersionTag()}`));
      return { key, path: join(cacheFolder(), `code-${key.toString(16)}`) };
    });
  }

  read(): { use: CacheUse; code: Buffer } | undefined {
    const { place } = this;
    return attempt(() => {
      const file = place && readPrivate(place.path);
      // Verify the checksum here, because V8 would run damaged code.
      if (!file || file.readUInt32LE() !== crc32(file.subarray(AT.use), place.key)) return undefined;
      const use = USES[file.readUInt8(AT.use)];
      return use && { use, code: file.subarray(AT.code) };
    });
  }

  write(use: CacheUse, code: () => Buffer): void {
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
