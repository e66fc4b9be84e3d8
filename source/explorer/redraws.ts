/** A flood of input is drawn a few times a second. */
const FLOOD_MILLISECONDS = 250;
const TICK_MILLISECONDS = 1000;

/** Decides when to draw: at once after a key, at a calm pace for input, and never while nothing happens. */
export class Redraws {
  private next: NodeJS.Immediate | undefined;
  private later: NodeJS.Timeout | undefined;
  private tick: NodeJS.Timeout | undefined;
  private isStopped = false;
  private readonly work = new Set<Promise<unknown>>();

  constructor(
    private readonly prepare: () => void,
    private readonly draw: () => void,
  ) {}

  /** In two steps, between which a body that is on disk has loaded: one frame, not two. */
  now(): void {
    if (this.isStopped || this.next) return;
    setImmediate(() => this.isStopped || this.prepare());
    this.next = setImmediate(() => {
      clearTimeout(this.later);
      this.next = this.later = undefined;
      this.draw();
    });
  }

  soon(): void {
    if (!this.isStopped) this.later ??= setTimeout(() => this.now(), FLOOD_MILLISECONDS);
  }

  /** For a clock on the screen. */
  setTicking(isOn: boolean): void {
    clearTimeout(this.tick);
    if (isOn && !this.isStopped) this.tick = setTimeout(() => this.now(), TICK_MILLISECONDS);
  }

  after(work: Promise<unknown>): void {
    this.work.add(work);
    void work.finally(() => {
      this.work.delete(work);
      this.now();
    });
  }

  /** Resolves when all work is done and drawn. */
  async idle(): Promise<void> {
    do {
      await Promise.all(this.work);
      if (this.later) this.now();
      await new Promise(setImmediate);
    } while (!this.isStopped && (this.work.size > 0 || this.next));
  }

  stop(): void {
    this.isStopped = true;
    clearImmediate(this.next);
    clearTimeout(this.later);
    clearTimeout(this.tick);
  }
}
