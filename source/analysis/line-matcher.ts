import { Worker, type MessagePort } from 'node:worker_threads';

export interface LineMatch {
  /** The line's index within the block, counted from 0. */
  line: number;
  before: string;
  match: string;
  after: string;
}

/**
 * The worker's code. It is passed to the worker as source text, so it must not use anything from outside its own body.
 */
/* istanbul ignore next: the worker would not have the counters */
function serve(port: MessagePort, pattern: RegExp, isAscii: (bytes: Uint8Array) => boolean): void {
  port.on('message', (block: Uint8Array) => {
    const text = Buffer.from(block.buffer, block.byteOffset, block.length).toString(isAscii(block) ? 'latin1' : 'utf8');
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

export const MOST_BLOCKS_AT_ONCE = 4;
export const MOST_SHARED_BYTES = 1 << 19;

/**
 * Matches lines in a worker thread, so that the user can keep typing and a pattern that never finishes can be stopped.
 */
export class LineMatcher {
  private readonly memory = Buffer.from(new SharedArrayBuffer(MOST_BLOCKS_AT_ONCE * MOST_SHARED_BYTES));
  private readonly worker: Worker;
  private readonly waiting: ((matches: LineMatch[]) => void)[] = [];
  private readonly ended: Promise<never>;
  private turn = 0;

  constructor(pattern: RegExp, signal: AbortSignal) {
    const source = `const threads = require('node:worker_threads');
      (${serve.toString()})(threads.parentPort, threads.workerData, require('node:buffer').isAscii)`;
    const resourceLimits = { maxYoungGenerationSizeMb: 4 };
    this.worker = new Worker(source, { eval: true, execArgv: [], resourceLimits, workerData: pattern });
    this.worker.on('message', (matches: LineMatch[]) => this.waiting.shift()?.(matches));
    this.ended = new Promise((_resolve, reject) => {
      this.worker.on('error', reject);
      signal.addEventListener('abort', reject);
    });
    this.ended.catch(() => {});
  }

  /** Finds the first match on each line of a block. At most MOST_BLOCKS_AT_ONCE calls may be pending. */
  match(block: Buffer): Promise<LineMatch[]> {
    const start = (this.turn++ % MOST_BLOCKS_AT_ONCE) * MOST_SHARED_BYTES;
    if (block.length <= MOST_SHARED_BYTES) {
      this.worker.postMessage(this.memory.subarray(start, start + block.copy(this.memory, start)));
    } else {
      const copy = new Uint8Array(block);
      this.worker.postMessage(copy, [copy.buffer]);
    }
    const answer = Promise.race([new Promise<LineMatch[]>((resolve) => this.waiting.push(resolve)), this.ended]);
    // When the search is aborted only the oldest answer is being awaited, so the others must not be unhandled
    // rejections.
    answer.catch(() => {});
    return answer;
  }

  close(): void {
    void this.worker.terminate();
  }
}
