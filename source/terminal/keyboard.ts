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

const MOUSE_START = /^\x1b\[[<M]/;

const CTRL_C = '\x03';
const PASTE_END = '\x1b[201~';

/** After this long a silence, the end of a paste may have been lost. */
const STALL_MILLISECONDS = 500;
const ONE_KEY = /^(?:.|\x1b[[O][A-Z]|\x1b\[\d~)$/su;

export interface KeyListener {
  key(sequence: string): void;
  paste(text: string): void;
}

/** Splits the terminal's bytes into keys, however they were batched or cut, and gives out one per turn of the event loop. */
export class Keyboard {
  private readonly bytes = new PassThrough();
  private readonly queue: { text: string; isPaste: boolean }[] = [];
  private lastText = '';
  /** As much of a report of the mouse as has come. */
  private mouseReport: string | null = null;
  private isPumping = false;
  private pasted: string[] | null = null;
  private lastChunk = { text: '', at: 0 };
  private listener: KeyListener | undefined;

  constructor() {
    emitKeypressEvents(
      this.bytes,
      createInterface({ input: new PassThrough(), escapeCodeTimeout: ESCAPE_MILLISECONDS }),
    );
    this.bytes.on('keypress', (_text: unknown, key: Key) => this.decode(key));
  }

  /** The key that comes next, if it is here already. */
  get waitingKey(): { sequence: string; isRepeat: boolean } | null {
    const [next] = this.queue;
    return next ? { sequence: next.text, isRepeat: next.text === this.lastText } : null;
  }

  /** How long ago the last key came. */
  get idleMilliseconds(): number {
    return this.lastChunk.at === 0 ? Infinity : performance.now() - this.lastChunk.at;
  }

  /** The user has just been typing in another program, such as the editor. */
  noteActivity(): void {
    this.lastChunk = { text: '', at: performance.now() };
  }

  feed(chunk: Buffer): void {
    const [text, at] = [chunk.toString(), performance.now()];
    // However slow the link, more of a paste comes many bytes at a time.
    if (at - this.lastChunk.at > STALL_MILLISECONDS && ONE_KEY.test(text)) this.endPaste();
    this.lastChunk = { text, at };
    this.bytes.write(chunk);
  }

  /** Keys that were typed ahead wait for this. */
  listen(listener: KeyListener): void {
    this.listener = listener;
    void this.pump();
  }

  private endPaste(): void {
    const text = this.pasted?.join('').replace(PASTE_END, '');
    this.pasted = null;
    if (text) this.enqueue(text, true);
  }

  private decode({ name = '', sequence = '' }: Key): void {
    if (name === 'paste-start') this.pasted ??= [];
    else if (name === 'paste-end') this.endPaste();
    else if (sequence.endsWith(CTRL_C) && (this.pasted === null || this.lastChunk.text.endsWith(CTRL_C))) {
      // It must work even in a paste or a sequence that was cut short. Only one with more text behind it was pasted.
      this.endPaste();
      this.mouseReport = null;
      this.enqueue(CTRL_C);
    } else if (this.pasted !== null) {
      this.pasted.push(sequence);
      // A marker that was held up after its first byte comes as separate keys.
      if (sequence.endsWith('~') && this.pasted.slice(-PASTE_END.length).join('').endsWith(PASTE_END)) this.endPaste();
    } else if (this.mouseReport !== null || MOUSE_START.test(sequence)) this.decodeMouse(sequence);
    else {
      // Escape and a quick key after it arrive as that key with Alt, which has no use here.
      const [, escapes = '', rest = ''] = /^(\x1b*?)(\x1b[[O].+|[^\x1b]?)$/su.exec(sequence) ?? [];
      const keys = [...Array.from(escapes), ...(rest ? [SEQUENCES[name] ?? rest] : [])];
      for (const key of keys) this.enqueue(key);
    }
  }

  /** Node's decoder knows no mouse, and hands on a report's start and then each of its characters. */
  private decodeMouse(sequence: string): void {
    const report = (this.mouseReport ?? '') + sequence;
    const isUnfinished = /^\x1b\[(?:<[\d;]{0,20}|M.{0,2})$/su.test(report);
    this.mouseReport = isUnfinished ? report : null;
    // Releases are of no use, and neither is the old form that a terminal without the new one sends.
    if (/^\x1b\[<[\d;]+M$/.test(report)) this.enqueue(report);
  }

  private enqueue(text: string, isPaste = false): void {
    this.queue.push({ text, isPaste });
    void this.pump();
  }

  /** Ink joins keys that come together, and a menu takes keys only once it is drawn; each needs its turns. */
  private async pump(): Promise<void> {
    if (this.isPumping || !this.listener) return;
    this.isPumping = true;
    for (let next = this.queue.shift(); next; next = this.queue.shift()) {
      this.lastText = next.text;
      if (next.isPaste) this.listener.paste(next.text);
      else this.listener.key(next.text);
      for (let turn = 0; turn < 3; turn++) await nextTurn();
    }
    this.isPumping = false;
  }
}
