import { createInterface, emitKeypressEvents, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** A slow link can split an arrow key after its first byte, which alone is Escape. */
const ESCAPE_MILLISECONDS = 120;

/** One spelling for keys that terminals send in several. */
const SEQUENCES: Record<string, string | undefined> = {
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  home: '\x1b[H',
  end: '\x1b[F',
  pageup: '\x1b[5~',
  pagedown: '\x1b[6~',
  enter: '\r',
  return: '\r',
};

export interface KeyListener {
  key(sequence: string): void;
  paste(text: string): void;
}

/** Splits the terminal's bytes into keys, however they were batched or cut, and gives out one per turn of the event loop. */
export class Keyboard {
  private readonly bytes = new PassThrough();
  private readonly queue: (() => void)[] = [];
  private isPumping = false;
  private pasted: string | null = null;
  private listener: KeyListener | undefined;

  constructor() {
    emitKeypressEvents(
      this.bytes,
      createInterface({ input: new PassThrough(), escapeCodeTimeout: ESCAPE_MILLISECONDS }),
    );
    this.bytes.on('keypress', (_text: unknown, key: Key) => this.decode(key));
  }

  get hasKeysWaiting(): boolean {
    return this.queue.length > 0;
  }

  feed(chunk: Buffer): void {
    this.bytes.write(chunk);
  }

  /** Keys that were typed ahead wait for this. */
  listen(listener: KeyListener): void {
    this.listener = listener;
    void this.pump();
  }

  private decode({ name = '', sequence = '' }: Key): void {
    if (name === 'paste-start') this.pasted = '';
    else if (name === 'paste-end') {
      const text = this.pasted ?? '';
      this.pasted = null;
      this.enqueue(() => this.listener?.paste(text));
    } else if (this.pasted !== null) this.pasted += sequence;
    else {
      // Escape and a quick key after it arrive as that key with Alt, which has no use here.
      const [, escapes = '', rest = ''] = /^(\x1b*?)(\x1b[[O].+|[^\x1b]?)$/su.exec(sequence) ?? [];
      const keys = [...Array.from(escapes), ...(rest ? [SEQUENCES[name] ?? rest] : [])];
      for (const key of keys) this.enqueue(() => this.listener?.key(key));
    }
  }

  private enqueue(deliver: () => void): void {
    this.queue.push(deliver);
    void this.pump();
  }

  /** Ink joins keys that come together, and a menu takes keys only once it is drawn; each needs its turns. */
  private async pump(): Promise<void> {
    if (this.isPumping || !this.listener) return;
    this.isPumping = true;
    for (let deliver; (deliver = this.queue.shift());) {
      deliver();
      for (let turn = 0; turn < 3; turn++) await nextTurn();
    }
    this.isPumping = false;
  }
}
