import { createInterface, emitKeypressEvents, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long to wait for more after an Escape byte. A slow link can split an arrow key after that first byte. */
const ESCAPE_MILLISECONDS = 120;

/** One standard sequence for each key that terminals send in several ways. */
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

/** If a paste has been silent for this long, its end marker may have been lost. */
const STALL_MILLISECONDS = 500;
const ONE_KEY = /^(?:.|\x1b[[O][A-Z]|\x1b\[\d~)$/su;

export interface KeyListener {
  key(sequence: string): void;
  paste(text: string): void;
}

/** Splits the terminal's bytes into keys, however they were batched or cut, and delivers the keys one at a time. */
export class Keyboard {
  private readonly bytes = new PassThrough();
  private readonly queue: { text: string; isPaste: boolean }[] = [];
  private lastText = '';
  /** The part of a mouse report that has arrived so far, or null outside a report. */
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

  /** Resets the idle time, for when the user has been typing in another program such as the editor. */
  noteActivity(): void {
    this.lastChunk = { text: '', at: performance.now() };
  }

  feed(chunk: Buffer): void {
    const [text, at] = [chunk.toString(), performance.now()];
    // Even on a slow link, a paste arrives many bytes at a time. A single key after a silence therefore ends the paste.
    if (at - this.lastChunk.at > STALL_MILLISECONDS && ONE_KEY.test(text)) this.endPaste();
    this.lastChunk = { text, at };
    this.bytes.write(chunk);
  }

  /** Starts to deliver keys, beginning with any that were typed ahead. */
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
      // Ctrl-c must work even inside a paste or a sequence that was cut short. It counts as pasted text only if more
      // text follows it in the same chunk.
      this.endPaste();
      this.mouseReport = null;
      this.enqueue(CTRL_C);
    } else if (this.pasted !== null) {
      this.pasted.push(sequence);
      // If the paste's end marker was delayed after its first byte, it arrives as separate keys.
      if (sequence.endsWith('~') && this.pasted.slice(-PASTE_END.length).join('').endsWith(PASTE_END)) this.endPaste();
    } else if (this.mouseReport !== null || MOUSE_START.test(sequence)) this.decodeMouse(sequence);
    else {
      // Node reads Escape and a key that quickly follows it as Alt with that key. playbill has no Alt keys, so split
      // them again.
      const [, escapes = '', rest = ''] = /^(\x1b*?)(\x1b[[O].+|[^\x1b]?)$/su.exec(sequence) ?? [];
      const keys = [...Array.from(escapes), ...(rest ? [SEQUENCES[name] ?? rest] : [])];
      for (const key of keys) this.enqueue(key);
    }
  }

  /** Reassembles a mouse report. Node's decoder delivers the report's start, and then each character as a key. */
  private decodeMouse(sequence: string): void {
    const report = (this.mouseReport ?? '') + sequence;
    const isUnfinished = /^\x1b\[(?:<[\d;]{0,20}|M.{0,2})$/su.test(report);
    this.mouseReport = isUnfinished ? report : null;
    // Keep only presses in the SGR format. Drop releases, and the old format that a terminal without SGR sends.
    if (/^\x1b\[<[\d;]+M$/.test(report)) this.enqueue(report);
  }

  private enqueue(text: string, isPaste = false): void {
    this.queue.push({ text, isPaste });
    void this.pump();
  }

  /**
   * Delivers the queued keys, with a few turns of the event loop after each. Ink joins keys that arrive together, and a
   * menu accepts keys only after it has been drawn.
   */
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
