import type { Filter } from '../analysis/filter.ts';
import type { Scope } from '../analysis/scope.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Spot, Task } from '../store/task.ts';
import type { Pane, Size } from './frame.ts';
import type { Action, Hint } from './keys.ts';
import type { Prompt } from './prompt.ts';

/** What fills the screen between the header and the footer, and has the first claim on keys. */
export interface View {
  /** Set while typed characters are text, not commands. */
  readonly prompt?: Prompt | null;
  /** Otherwise the prompt takes the footer's place. */
  readonly showsPrompt?: boolean;
  /** It keeps itself up to date, so it can be opened again as it was left. */
  readonly isLasting?: boolean;
  /** The keys that move in a menu are ink-select-input's. */
  readonly isMenu?: boolean;
  hints(): Hint[];
  draw(size: Size): Pane[][];
  /** Returns whether the action meant anything here. */
  act(action: Action, size: Size): boolean;
  /** It has left the screen. */
  close?(): void;
}

/** What `n` and `N` walk. */
export interface Matches {
  query: string;
  index: number;
  readonly count: number;
  visit(index: number): void;
}

/** What a view may ask of the explorer. */
export interface Session {
  readonly store: Store;
  readonly run: Run;
  readonly scope: Scope;
  /** The task that a live run is at. */
  readonly runningTask: Task | null;
  matches: Matches | null;
  open(view: View): void;
  closeView(): void;
  /** Closes all views and selects this, in whichever run; `find` is text to show in its result. Entry 0 is the task's best. */
  goTo(spot: Spot, find?: string): void;
  showRun(run: Run): void;
  setFilter(change: Partial<Filter>): void;
  /** One line in the footer, until the next key. */
  say(message: string): void;
  copy(text: string, what: string): void;
  /** Draws again now, and once more when `work` is done. */
  track(work: Promise<unknown>): void;
  /** Draws again soon, for work that is under way. */
  progressed(): void;
}
