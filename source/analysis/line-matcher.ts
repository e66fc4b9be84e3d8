import { once } from 'node:events';
import { Worker, type MessagePort } from 'node:worker_threads';

export interface LineMatch {
  /** Counted from 0 in the block. */
  line: number;
  before: string;
  match: string;
  after: string;
}

/** Runs in the worker from its own source text, so it can use nothing from around it. */
function serve(port: MessagePort, { pattern, memory }: { pattern: RegExp; memory: SharedArrayBuffer }): void {
  port.on('message', (block: number | Uint8Array) => {
    const bytes =
      typeof block === 'number'
        ? Buffer.from(memory, 0, block)
        : Buffer.from(block.buffer, block.byteOffset, block.length);
    const text = bytes.toString();
    const matches: LineMatch[] = [];
    let [line, start] = [0, 0];
    pattern.lastIndex = 0;
    for (let found; start < text.length && (found = pattern.exec(text)); pattern.lastIndex = start) {
      let end = text.indexOf('\n', start);
      for (; end >= 0 && end < found.index; end = text.indexOf('\n', start)) [line, start] = [line + 1, end + 1];
      if (end < 0) end = text.length;
      const stop = Math.min(end, found.index + Math.min(found[0].length, 200));
      const before = text.slice(Math.max(start, found.index - 40), found.index);
      if (stop > found.index)
        matches.push({
          line,
          before,
          match: text.slice(found.index, stop),
          after: text.slice(stop, Math.min(end, stop + 160)),
        });
      [line, start] = [line + 1, end + 1];
    }
    port.postMessage(matches);
  });
}

const SHARED_BYTES = 1 << 20;

/** Matches lines in another thread, so that typing goes on and a pattern that never finishes can be ended. */
export class LineMatcher {
  private readonly memory = new SharedArrayBuffer(SHARED_BYTES);
  private readonly worker: Worker;

  constructor(
    pattern: RegExp,
    private readonly signal: AbortSignal,
  ) {
    const source = `const threads = require('node:worker_threads'); (${serve.toString()})(threads.parentPort, threads.workerData)`;
    const resourceLimits = { maxYoungGenerationSizeMb: 4 };
    this.worker = new Worker(source, {
      eval: true,
      execArgv: [],
      resourceLimits,
      workerData: { pattern, memory: this.memory },
    });
  }

  /** The first match on each line. One block at a time. */
  async match(block: Buffer): Promise<LineMatch[]> {
    this.worker.postMessage(
      block.length <= SHARED_BYTES ? block.copy(Buffer.from(this.memory)) : new Uint8Array(block),
    );
    const [matches] = (await once(this.worker, 'message', { signal: this.signal })) as [LineMatch[]];
    return matches;
  }

  close(): void {
    void this.worker.terminate();
  }
}
