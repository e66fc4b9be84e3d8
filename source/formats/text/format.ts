import { chunksOf } from '../../input/bytes.ts';
import { BINARY, isBinary, refuseWhenMemoryIsShort } from '../../input/faults.ts';
import type { Chunks } from '../../input/input.ts';
import { pausedAfterLongLines } from '../../input/long-lines.ts';
import type { Spooler } from '../../input/spool.ts';
import { DoublingDetector, undoubled } from '../../unpack/doubled-backslashes.ts';
import type { SniffedInput } from '../../unpack/sniff.ts';
import { UserError } from '../../util/limits.ts';
import type { Loading } from '../format.ts';
import type { JsonReaders } from '../found-json.ts';
import { TextReader } from './reader.ts';

const QUIET_MILLISECONDS = 100;

/** Reads a text input chunk by chunk, with any JSON that stands in it. */
export class TextFormat {
  private reader: TextReader | undefined;

  constructor(
    private readonly json: JsonReaders,
    private readonly spooler: Spooler,
  ) {}

  pause(): void {
    this.reader?.pause();
  }

  async read(
    sniffed: SniffedInput,
    loading: Loading,
    doubling: DoublingDetector | null = new DoublingDetector(),
  ): Promise<void> {
    const { store } = loading;
    const { origin, runs } = store;
    if (isBinary(sniffed.head)) throw new UserError(BINARY);
    const input = this.spooler.rereadable(sniffed);
    const runsBefore = runs.length;
    // The runs of a console log are one job.
    store.origin = { ...origin, workflow: origin.workflow ?? { name: null } };
    let hasJson = false;
    const reader = (this.reader = new TextReader(input, store, (json, source) => {
      const position = this.json.offer(json, source);
      hasJson ||= position !== false;
      return position;
    }));
    let quiet: NodeJS.Timeout | undefined;
    const chunks = pausedAfterLongLines(input.chunks);
    let size = 0;
    const readAgainUndoubled = () => {
      for (const run of runs.slice(runsBefore)) store.removeRun(run);
      store.origin = origin;
      async function* all(): Chunks {
        yield* chunksOf(input.bytes, size);
        yield* chunks;
      }
      return this.read({ ...sniffed, bytes: undefined, chunks: undoubled(all()) }, loading, null);
    };
    try {
      for await (const chunk of chunks) {
        clearTimeout(quiet);
        if (loading.isStopped) return;
        size += chunk.length;
        if (doubling?.finds(chunk)) return await readAgainUndoubled();
        reader.feed(chunk);
        // A pipe cannot tell that it has caught up with its writer, so a short silence is taken to mean that.
        if (input.progress() === null) quiet = setTimeout(() => loading.settle(), QUIET_MILLISECONDS);
        refuseWhenMemoryIsShort();
        loading.changed(input.progress());
      }
      if (doubling?.finds()) return await readAgainUndoubled();
      reader.finish();
    } catch (error) {
      if (runs.length === runsBefore || (error as NodeJS.ErrnoException).code !== 'Z_BUF_ERROR') throw error;
      reader.finish();
      const last = runs.at(-1);
      last?.addCaveat('Partly read: the gzip data is cut off, so the end of the log is missing.');
      last?.update({ reported: last.reported ?? 'incomplete' });
    } finally {
      clearTimeout(quiet);
      this.reader = undefined;
      store.origin = origin;
    }
    if (loading.follows || hasJson || runs.length > runsBefore) return;
    if (sniffed.head.length === 0) throw new UserError('is empty');
    throw new UserError(
      sniffed.head.includes(0) ? BINARY : 'holds no Ansible output: no PLAY or TASK banner, result or recap was found',
    );
  }
}
