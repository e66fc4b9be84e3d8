import type { Folder, Input } from '../input/input.ts';
import type { Spooler } from '../input/spool.ts';
import { LIMITS, refuseBeyond } from '../util/limits.ts';
import { tar } from './archives/tar.ts';
import { zip } from './archives/zip.ts';
import { carriageReturns, gzip, utf16 } from './encodings.ts';
import { html } from './html.ts';
import { otherCompressions } from './other-compressions.ts';
import { RECORD_LOGS } from './records/records.ts';
import { sniffed, type SniffedInput } from './sniff.ts';
import type { Unpacker } from './unpacker.ts';

/** The first unpacker that recognises an input is used. */
const UNPACKERS: Unpacker[] = [tar, zip, gzip, ...otherCompressions, utf16, carriageReturns, html, ...RECORD_LOGS];

/** Takes off one wrapping after another, until a format can read what is left. */
export async function unpack(input: Input, spooler: Spooler, depth = 0): Promise<SniffedInput | Folder> {
  refuseBeyond(depth, LIMITS.wrappings, 'wrappings inside each other');
  const known = await sniffed(input);
  const unpacker = UNPACKERS.find((each) => each.recognises(known.head));
  if (!unpacker) return known;
  const content = await unpacker.unpack(known, spooler);
  return 'chunks' in content ? unpack(content, spooler, depth + 1) : content;
}
