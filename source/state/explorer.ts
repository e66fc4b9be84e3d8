import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../util/limits.ts';
import { paced, type Pace } from '../util/pace.ts';
import { someOf } from '../util/words.ts';
import type { Action } from './actions.ts';
import { copy, copyResult, type Clipboard } from './copying.ts';
import { initialState } from './initial-state.ts';
import { statusOfFeed, type Feed } from './input-status.ts';
import { JobRunner } from './jobs/job.ts';
import { fetchRun, fetchWarnings, groupHosts, loadDocuments, loadResult } from './jobs/loads.ts';
import { consultLedger, consultProject, findPlacesToEdit, loadSources } from './jobs/project.ts';
import { answerAside, answerQuery } from './jobs/query.ts';
import {
  findFields,
  findInDocument,
  findInRawLog,
  findNames,
  findOutput,
  listFields,
  loadPreview,
} from './jobs/searches.ts';
import { reduce } from './reduce.ts';
import { isUnderWay } from './selectors.ts';
import { hasRun, type Request, type Size, type Start, type State, type Writer } from './state.ts';
import { typedText } from './typing.ts';
import { topView } from './views.ts';

/** What the explorer needs of the terminal that it runs in. */
export interface TerminalControls {
  quit(): void;
  suspend(): void;
  redraw(): void;
  lendTerminal(): void;
  setMouse(isOn: boolean): void;
  copy: Clipboard;
  /** Gives the terminal to the user's editor. Returns what to tell the user afterwards. */
  edit(path: string, line: number): Promise<string>;
  writer(): Writer | null;
  /** Sends Ctrl-c to the command of `playbill run`. */
  interrupt(): void;
  /** The next key that is waiting to be handled, as the terminal sent it, and whether it repeats the current key. */
  waitingKey(): { sequence: string; isRepeat: boolean } | null;
}

const JOBS = [
  loadResult,
  groupHosts,
  fetchRun,
  fetchWarnings,
  answerQuery,
  answerAside,
  consultProject,
  consultLedger,
  ...loadDocuments,
  loadSources,
  findPlacesToEdit,
  findNames,
  loadPreview,
  findOutput,
  findInRawLog,
  findInDocument,
  listFields,
  findFields,
];

/** While input arrives quickly, the screen is redrawn only at this interval. */
const FLOOD_MILLISECONDS = 250;
const CLOCK_MILLISECONDS = 1000;

/**
 * Holds the state. Passes actions to the reducer, starts the jobs that the new state needs, and tells React to draw.
 */
export class Explorer {
  /** The latest state. */
  state: State;
  /** The state that is on the screen, which lags while keys are waiting. */
  shown: State;
  private lastAction: Action['type'] | null = null;
  private frame: NodeJS.Immediate | undefined;
  private catchUpTimer: NodeJS.Timeout | undefined;
  private clock: NodeJS.Timeout | undefined;
  private readonly stopping = new AbortController();
  private readonly listeners = new Set<() => void>();
  private readonly jobs = new JobRunner(JOBS, (action) => this.dispatch(action));

  constructor(
    private readonly feed: Feed,
    private readonly terminal: TerminalControls,
    start: Start,
    size: Size,
  ) {
    this.state = this.shown = initialState(feed.store, start, size);
    const hasFirstRun = () => !this.state.run && (feed.lastRun ?? feed.store).runs.length > 0;
    feed.subscribe(() => (feed.state === 'done' || hasFirstRun() ? this.catchUp() : this.catchUpSoon()));
    this.catchUp();
  }

  private get isStopped(): boolean {
    return this.stopping.signal.aborted;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly dispatch = (...actions: Action[]): void => {
    if (this.isStopped) return;
    for (const action of actions) {
      this.state = reduce(this.state, action);
      this.lastAction = action.type;
    }
    const { requests } = this.state;
    if (requests.length > 0) this.state = reduce(this.state, { type: 'requestsTaken' });
    for (const request of requests) this.carryOut(request);
    if (hasRun(this.state)) this.jobs.update(this.state);
    // Draw a moment later. A body on disk has loaded by then, so a key makes one frame and not two.
    this.frame ??= setImmediate(() => this.draw());
  };

  /** Applies any input that is waiting for its timer. Called before each key, which must act on the latest input. */
  catchUpIfBehind(): void {
    if (this.catchUpTimer) this.catchUp();
  }

  /** Brings the state up to date with the input that has been read. */
  private catchUp(): void {
    clearTimeout(this.catchUpTimer);
    this.catchUpTimer = undefined;
    this.dispatch({ type: 'inputChanged', input: statusOfFeed(this.feed, this.terminal.writer()) });
  }

  /** Resolves once all the work that the actions so far have started is finished and drawn. */
  async idle(): Promise<void> {
    do {
      await this.jobs.pending;
      this.catchUpIfBehind();
      await nextTurn();
    } while (!this.isStopped && (this.jobs.pending || this.frame));
  }

  stop(): void {
    this.stopping.abort();
    this.jobs.stop();
    clearImmediate(this.frame);
    clearTimeout(this.catchUpTimer);
    clearTimeout(this.clock);
  }

  private catchUpSoon(): void {
    if (!this.isStopped) this.catchUpTimer ??= setTimeout(() => this.catchUp(), FLOOD_MILLISECONDS);
  }

  private carryOut(request: Request): void {
    const { terminal } = this;
    if (request.type === 'setMouse') terminal.setMouse(request.isOn);
    else if (request.type === 'copy') this.tellOutcome((pace) => copy(request, terminal.copy, pace));
    else if (request.type === 'copyResult')
      this.tellOutcome((pace) => copyResult(request.location, terminal.copy, pace));
    else if (request.type === 'edit') this.jobs.track(this.edit(request.path, request.line));
    else if (request.type === 'settle') this.jobs.track(this.settle(request.key, request.hosts));
    else terminal[request.type]();
  }

  private tellOutcome(copying: (pace: Pace) => Promise<string>): void {
    const say = (message: string) => this.dispatch({ type: 'say', message });
    const pace = paced(this.stopping.signal, () => say('Copying…'));
    this.jobs.track(copying(pace).then(say, (error: unknown) => say(`Nothing was copied: ${messageOf(error)}`)));
  }

  private async edit(path: string, line: number): Promise<void> {
    const message = await this.terminal.edit(path, line);
    this.state.project.forget();
    this.dispatch({ type: 'edited', message });
  }

  private async settle(key: string, hosts: readonly string[]): Promise<void> {
    const { start, store, run } = this.state;
    try {
      if (run) start.ledger?.settle(run, key, hosts);
      await start.ledger?.consult(store.runs);
      this.dispatch({ type: 'say', message: `Marked as dealt with on ${someOf(hosts, 3)}.` });
    } catch (error) {
      this.dispatch({ type: 'say', message: `Nothing was marked: ${messageOf(error)}` });
    }
  }

  private draw(): void {
    this.frame = undefined;
    if (this.isStopped) return;
    // The waiting key will cause a frame of its own. The timer is in case Ink ignores that key.
    if (this.canSkipFrame()) return this.catchUpSoon();
    this.shown = this.state;
    clearTimeout(this.clock);
    if (hasRun(this.state) && isUnderWay(this.state)) this.clock = setTimeout(() => this.catchUp(), CLOCK_MILLISECONDS);
    for (const listener of this.listeners) listener();
  }

  /**
   * Whether to skip this frame because another key is waiting, so that nobody would see it. A table or a menu
   * interprets keys by the rows that it last drew. There, a frame can be skipped only if the next key repeats a move or
   * types more text.
   */
  private canSkipFrame(): boolean {
    const waiting = this.terminal.waitingKey();
    if (!waiting) return false;
    const takesOwnKeys = (state: State) => ['table', 'menu'].includes(topView(state)?.kind ?? '');
    if (!takesOwnKeys(this.state) && !takesOwnKeys(this.shown)) return this.state.queuedAction === null;
    // In the status menu, a letter can be a move.
    if (topView(this.state)?.name === 'statusMenu') return false;
    if (typedText(this.state) !== null && /^[^\p{Cc}]$|^\x7f$/u.test(waiting.sequence))
      return topView(this.shown)?.kind !== 'menu';
    return waiting.isRepeat && this.lastAction === 'moveInTable';
  }
}
