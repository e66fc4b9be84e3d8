import { inflateSync } from 'node:zlib';

/** Restores a file that the build has put into the bundle as deflated bytes in base 64. */
export const unpackBundled = (packed: string): Buffer => inflateSync(Buffer.from(packed, 'base64'));
