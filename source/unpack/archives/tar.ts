import type { ReadEntry } from 'tar';
import { chunksOf, sliceOf } from '../../input/bytes.ts';
import { drain } from '../../input/input.ts';
import { converted, type Unpacker } from '../unpacker.ts';
import { readArchive } from './archive.ts';

const ORDINARY = new Set(['File', 'OldFile', 'ContiguousFile']);

/** A tar can be read only from its start, so its files are first copied, one after another, to one temporary file. */
export const tar: Unpacker = {
  recognises: (head) => /^ustar[ \0]/.test(head.toString('latin1', 257, 263)) && head.includes(0),

  unpack: (input, spooler) =>
    readArchive(input, 'tar', async (add) => {
      const { Parser } = await import('tar/parse');
      const content: Buffer[] = [];
      const entries: ReadEntry[] = [];
      let fault: unknown;
      const parser = new Parser({
        strict: true,
        onReadEntry(entry) {
          if (entry.type !== 'Directory') entries.push(entry);
          entry.on('data', (chunk) => content.push(chunk));
        },
      }).on('error', (error) => (fault ??= error));

      let end = 0;
      const taken = () => {
        if (fault) throw fault;
        for (const { path, size, type, mtime } of entries.splice(0)) {
          const bytes = sliceOf(copy.bytes, end, (end += size));
          const problem = ORDINARY.has(type) ? undefined : 'is not an ordinary file';
          add({
            path,
            size,
            problem,
            modified: mtime?.getTime() ?? 0,
            open: () => ({ bytes, chunks: chunksOf(bytes, size) }),
          });
        }
        return Buffer.concat(content.splice(0));
      };
      const { chunks } = converted(input, async function* (archive) {
        for await (const chunk of archive) {
          parser.write(chunk);
          yield taken();
        }
        parser.end();
        yield taken();
      });
      const copy = spooler.copy(chunks);
      await drain(copy.chunks);
    }),
};
