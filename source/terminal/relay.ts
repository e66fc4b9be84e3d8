import { PassThrough, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { printableLines, withoutColour } from '../util/printable.ts';
import { Backlog, type SavedCopy } from './backlog.ts';

const TAIL_BYTES = 2000;

/** `pause` prints its task's name in brackets, then a prompt that ends with a colon. */
const PAUSE_PROMPT = /\n\[[^\n]+\]\r?\n(?:[^\n]*\n){0,20}?[^\n]*:[ \r]*\n?$/;

/**
 * Reads the pipe from a running playbook, and can pass its output on to the terminal. A closed pipe kills the playbook
 * and a full one blocks it, so the relay reads to the end even if the log's reader has stopped.
 */
export class Relay {
  /** The pipe's bytes, for the log's reader. */
  readonly chunks = new PassThrough({ highWaterMark: 1 << 18 });
  readonly ended: Promise<void>;
  isOpen = true;
  onData = (_chunk: Buffer) => {};
  private outlet: NodeJS.WritableStream | null = null;
  private tail = Buffer.alloc(0);
  private readonly decoder = new StringDecoder();
  /** The output so far. Null once `rest` has been called. */
  private backlog: Backlog | null = new Backlog();
  /** How much of the pipe's start the user has seen, with no gap. */
  private shownBytes = 0;
  /** False if the first chunk has a zero byte. Archives, gzip and UTF-16 do, but a playbook's output does not. */
  private isText: boolean | undefined;

  constructor(private readonly pipe: Readable) {
    this.chunks.on('drain', () => pipe.resume()).on('close', () => pipe.resume());
    pipe.on('data', (chunk: Buffer) => {
      this.isText ??= !chunk.includes(0);
      if (this.outlet && this.shownBytes === this.backlog?.size) this.shownBytes += chunk.length;
      if (this.isText) this.backlog?.add(chunk);
      this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      if (!this.chunks.destroyed && !this.chunks.write(chunk)) pipe.pause();
      this.write(this.decoder.write(chunk));
      this.onData(chunk);
    });
    this.ended = new Promise((resolve) => {
      const end = () => {
        this.isOpen = false;
        this.chunks.end();
        resolve();
      };
      pipe.once('end', end).once('error', end);
    });
  }

  /** The kind of prompt that the output so far ends with, if any. */
  get prompt(): 'pause' | 'line' | null {
    const text = withoutColour(this.tail.toString());
    if (PAUSE_PROMPT.test(text.slice(Math.max(0, text.lastIndexOf('TASK ['))))) return 'pause';
    // vars_prompt and --step leave their line unfinished.
    return /(?:^|\n)(?:Perform task: [^\n]*|[^\n{}"]{1,200}: )$/.test(text) &&
      !/\n(?:ok|changed|skipping|fatal|failed|included): $/.test(text)
      ? 'line'
      : null;
  }

  get wasReadWhole(): boolean {
    return !this.isOpen && this.backlog?.size === this.backlog?.copy?.size;
  }

  /** Tells the relay where the pipe's bytes are being saved, so that it need not hold them in memory too. */
  setSavedCopy(copy: SavedCopy): void {
    if (this.backlog) this.backlog.copy = copy;
  }

  /** Writes the last `lines` lines, and then all further output, to `outlet`. Null stops the passing on. */
  passTo(outlet: NodeJS.WritableStream | null, lines = 0): void {
    if (!this.backlog) return;
    this.outlet = outlet;
    if (lines === Infinity && this.backlog.size <= TAIL_BYTES) this.shownBytes = this.backlog.size;
    if (lines > 0) this.write(this.tail.toString().split('\n').slice(-lines).join('\n'));
  }

  /**
   * The output from now to the pipe's end, in batches of printable lines. `withBacklog` starts with the earlier output
   * that the user has not seen. Binary input is read but not returned.
   */
  async *rest({ withBacklog = false } = {}): AsyncIterable<string[]> {
    const unseen = withBacklog ? this.backlog?.from(this.shownBytes) : [];
    [this.backlog, this.outlet] = [null, null];
    const coming = this.pipe.pipe(new PassThrough(), { end: false });
    void this.ended.then(() => coming.end());
    const decoder = new StringDecoder();
    for (const source of [unseen ?? [], coming as AsyncIterable<Buffer>]) {
      for await (const chunk of source) if (this.isText && chunk.length > 0) yield printableLines(decoder.write(chunk));
    }
  }

  /** Stops feeding the log's reader, but goes on draining the pipe. */
  detach(): void {
    this.chunks.destroy();
    this.pipe.resume();
  }

  private write(text: string): void {
    // A prompt may have put the terminal in raw mode, where a newline alone does not return the carriage.
    if (this.outlet && text) this.outlet.write(printableLines(text).join('\r\n'));
  }
}
