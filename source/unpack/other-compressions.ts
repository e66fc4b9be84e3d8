import { existsSync } from 'node:fs';
import { UserError } from '../util/limits.ts';
import { shellWord } from '../util/shell.ts';
import type { Unpacker } from './unpacker.ts';

const MAGIC = { xz: /^\xfd7zXZ\0/, zstd: /^\x28\xb5\x2f\xfd/, bzip2: /^BZh[1-9]1AY&SY/ };

/** Compressions that Node 20 cannot decode. The error names the command that unpacks each. */
export const otherCompressions = Object.entries(MAGIC).map(([program, magic]): Unpacker => ({
  recognises: (head) => magic.test(head.toString('latin1', 0, 10)),
  unpack(input) {
    const from = existsSync(input.name) ? ` ${shellWord(input.name.replace(/^-/, './-'))}` : '';
    throw new UserError(`is compressed with ${program}; unpack it: ${program} -dc${from} | playbill`);
  },
}));
