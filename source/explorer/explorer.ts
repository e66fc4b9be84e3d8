import { runsToCompare } from '../analysis/choice.ts';
import { NO_FILTER, type Filter } from '../analysis/filter.ts';
import { Scope } from '../analysis/scope.ts';
import { messageOf, Refusal } from '../util/limits.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Spot, Task } from '../store/task.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import { Browser } from './browser/browser.ts';
import { COMMANDS } from './commands.ts';
import type { Frame, Size } from './frame.ts';
import { footer, header, progressBar } from './header.ts';
import { actionOf, startsChord, type Action, type Hint } from './keys.ts';
import { note } from './labels.ts';
import { Redraws } from './redraws.ts';
import { span, type Row } from './row.ts';
import type { Matches, Session, View } from './view.ts';
import { Watch, type Feed } from './watch.ts';

/** What the explorer needs of the terminal that it runs in. */
export interface Host {
  quit(): void;
  suspend(): void;
  redraw(): void;
  handOver(): void;
  /** Returns what to tell the user. */
  copy(text: string, what: string): Promise<string>;
  isPipeOpen(): boolean;
  /** Frames between the keys of a batch would never be seen. */
  hasKeysWaiting(): boolean;
}

export interface Start {
  filter: Filter;
  run: number | null;
  compares: boolean;
}

const SMALLEST = { width: 40, height: 10 };

/** Keys that leave the selection to the input that is still coming. */
const PASSIVE: readonly Action[] = [
  'follow',
  'handOver',
  'redraw',
  'suspend',
  'help',
  'back',
  'close',
  'zoom',
  'collapse',
  'wrap',
];

/** The state of the screen: the run, its filters, and a stack of views over the panes. Keys go in, frames come out. */
export class Explorer implements Session {
  readonly store: Store;
  readonly browser: Browser;
  frame: Frame;
  matches: Matches | null = null;
  marked: Spot | null = null;
  compared: [Run, Run] | null = null;
  private current: Scope | null = null;
  private filter: Filter;
  private views: View[] = [];
  private readonly named = new Map<string, View>();
  private message = '';
  private chord = '';
  private hasOpened = false;
  private readonly watch: Watch;
  private readonly redraws = new Redraws(
    () => this.update(),
    () => this.draw(),
  );
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly feed: Feed,
    private readonly host: Host,
    private readonly start: Start,
    public size: Size,
  ) {
    this.store = feed.store;
    this.filter = start.filter;
    this.browser = new Browser(this);
    this.watch = new Watch(feed, () => host.isPipeOpen());
    feed.subscribe(() => (feed.state === 'done' || !this.current ? this.redraws.now() : this.redraws.soon()));
    this.frame = { ...size, header: [], columns: [], footer: [] };
    this.redraws.now();
  }

  get scope(): Scope {
    if (!this.current) throw new Refusal('There is no run yet.');
    return this.current;
  }

  get run(): Run {
    return this.scope.run;
  }

  get runningTask(): Task | null {
    return this.watch.runningTask(this.run);
  }

  get hasView(): boolean {
    return this.views.length > 0;
  }

  private get top(): View {
    return this.views.at(-1) ?? this.browser;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** `key` is a character, or a name as the key table has it. */
  press(key: string): void {
    this.message = '';
    this.redraws.now();
    if (this.top.prompt?.edit(key)) return;
    const keys = this.chord ? `${this.chord} ${key}` : key;
    this.chord = startsChord(keys) ? keys : '';
    const action = actionOf(keys);
    if (action) this.perform(action);
  }

  paste(text: string): void {
    this.top.prompt?.insert(text);
    this.redraws.now();
  }

  resize(size: Size): void {
    this.size = size;
    this.redraws.now();
  }

  /** Resolves once there is a frame of how things are now. */
  async drawn(): Promise<void> {
    this.redraws.now();
    await new Promise(setImmediate);
  }

  /** Resolves once all that the keys so far have asked for is done and drawn. */
  idle(): Promise<void> {
    return this.redraws.idle();
  }

  stop(): void {
    this.closeViews();
    this.redraws.stop();
  }

  open(view: View): void {
    this.views.push(view);
  }

  closeView(): void {
    this.views.pop()?.close?.();
    this.redraws.now();
  }

  /** Replaces any view that is open, or closes this one. A table keeps its cursor for next time. */
  toggleView(name: string, make: () => View): void {
    const known = this.named.get(name);
    if (known === this.top) return this.closeView();
    if (name !== 'help') this.closeViews();
    const view = known?.isLasting ? known : make();
    this.named.set(name, view);
    this.open(view);
  }

  goTo(spot: Spot, find?: string): void {
    this.closeViews();
    this.setRun(spot.task.run);
    if (!(spot.entry ? this.scope.hasSpot(spot) : this.scope.hasTask(spot.task))) {
      this.setFilter(NO_FILTER);
      this.say('The filters are cleared, since they hid this.');
    }
    this.browser.goTo(spot, find);
  }

  showRun(run: Run): void {
    this.closeViews();
    this.setRun(run);
    this.browser.land();
    const landWhenFetched = () => this.run === run && this.browser.land();
    if (run.fetch) this.track(run.fetch().then(landWhenFetched));
  }

  setFilter(change: Partial<Filter>): void {
    this.filter = { ...this.filter, ...change };
    this.current = new Scope(this.run, this.filter);
    this.redraws.now();
  }

  toggleFollowing(): void {
    if (this.watch.state !== 'live')
      return this.say('The input has ended, so there is nothing to follow; playbill -f follows a growing file.');
    this.watch.isFollowing = !this.watch.isFollowing;
  }

  takeNewFailure(): Spot | null {
    return this.watch.takeNewFailure();
  }

  say(message: string): void {
    this.message = message;
  }

  copy(text: string, what: string): void {
    this.track(this.host.copy(text, what).then((message) => this.say(message)));
  }

  track(work: Promise<unknown>): void {
    this.redraws.after(work.catch((error: unknown) => this.say(messageOf(error))));
  }

  progressed(): void {
    this.redraws.soon();
  }

  private perform(action: Action): void {
    if (action === 'quit' || (action === 'close' && !this.hasView)) return this.host.quit();
    if (action === 'close') return this.closeView();
    if (action === 'suspend' || action === 'redraw' || action === 'handOver') return this.host[action]();
    if (!this.current) return;
    this.update();
    if (!PASSIVE.includes(action)) this.watch.isFollowing = false;
    try {
      if (!this.top.act(action, this.bodySize(this.headerRows().length))) COMMANDS[action]?.(this);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.say(error.message);
    }
    this.update();
  }

  private closeViews(): void {
    while (this.hasView) this.closeView();
  }

  private setRun(run: Run): void {
    if (this.current?.run === run) return;
    this.current = new Scope(run, this.filter);
    this.named.clear();
  }

  /** Catches up with what has been read since the last key or frame. */
  private update(): void {
    const { store, watch, start } = this;
    const isGone = this.current !== null && !store.runs.includes(this.current.run);
    if (watch.isFollowing || isGone) {
      const lastFailed =
        watch.state === 'live' || this.feed.follows
          ? undefined
          : store.runs.findLast((run) => statusOf(run) === 'failed');
      const run = start.run === null ? (lastFailed ?? store.runs.at(-1)) : store.runs[start.run - 1];
      if (!run) return;
      this.setRun(run);
      const newest = this.runningTask && this.scope.tasks().at(-1);
      if (newest) this.browser.selection.selectTask(newest);
      else if (store.requested) this.browser.goTo(store.requested);
      else this.browser.land();
    }
    if (!this.current) return;
    if (this.feed.state === 'done' && !this.hasOpened) this.openAsAsked();
    this.browser.update();
  }

  /** What the command line asked for, once all input is there. */
  private openAsAsked(): void {
    const { store, start } = this;
    this.hasOpened = true;
    this.watch.isFollowing = false;
    if (start.compares) {
      this.compared = runsToCompare(store, start.run, this.feed.runsOfFirstInput);
      this.showRun(this.compared[1]);
      COMMANDS.changes?.(this);
    } else if (this.run.fetch && start.run === null) COMMANDS.runs?.(this);
    else if (this.run.fetch) this.showRun(this.run);
  }

  private draw(): void {
    const hasMenu = this.top.isMenu || this.frame.columns[0]?.[0]?.menu;
    if (this.host.hasKeysWaiting() && !hasMenu) return this.redraws.soon();
    this.frame = this.makeFrame();
    this.redraws.setTicking(this.current !== null && this.runningTask !== null);
    for (const listener of this.listeners) listener();
  }

  private headerRows(): Row[] {
    return header(this, this.watch.activity(), this.size.width).slice(0, Math.max(2, this.size.height - 9));
  }

  private bodySize(headerHeight: number): Size {
    return {
      width: Math.max(SMALLEST.width, this.size.width),
      height: Math.max(SMALLEST.height, this.size.height) - headerHeight - 1,
    };
  }

  private makeFrame(): Frame {
    const { size, top } = this;
    const notice = (text: string, more: Row[] = []): Frame => ({
      ...size,
      header: [...note(text, size.width), ...more].slice(0, size.height - 1),
      columns: [],
      footer: footer([], [['close', 'quit']], size.width),
    });
    if (size.width < SMALLEST.width || size.height < SMALLEST.height)
      return notice(`The window is too small: playbill needs ${SMALLEST.width}x${SMALLEST.height}.`);
    if (!this.current)
      return this.watch.state === 'live'
        ? notice('Waiting for Ansible output…')
        : notice('Reading…', [[span(' '), ...progressBar(this.feed.progress)]]);
    const rows = this.headerRows();
    const columns = top.draw(this.bodySize(rows.length));
    return { ...size, header: rows, columns, footer: this.footerRow() };
  }

  private footerRow(): Row {
    const { top, size } = this;
    if (top.prompt && !top.showsPrompt) return top.prompt.row(size.width);
    if (this.message) return [span(` ${this.message}`, 'accent')];
    if (this.chord)
      return footer(
        [
          ['copyValue', 'the value'],
          ['copyPath', 'its jq path'],
        ],
        [],
        size.width,
      );
    const live: Hint[] = this.watch.state === 'live' && !this.watch.isFollowing ? [['follow', 'follow']] : [];
    if (this.host.isPipeOpen()) live.push(['handOver', 'answer a prompt']);
    const always: Hint[] = top.prompt
      ? []
      : this.hasView
        ? [['help', 'help']]
        : [...live, ['help', 'help'], ['close', 'quit']];
    return footer(top.hints(), always, size.width);
  }
}
