import type { Field, FieldSearch } from '../analysis/field/field-search.ts';
import type { Filter } from '../analysis/filter.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import type { Hit } from '../analysis/output-search.ts';
import type { ReportQuery, statusCountsQuery, TableQuery } from '../analysis/queries.ts';
import type { ResultGroup } from '../analysis/similar-results.ts';
import type { Locatable, Place } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import type { Entry } from '../store/entries.ts';
import type { Outcome } from '../store/outcome.ts';
import type { Play } from '../store/play.ts';
import type { Run } from '../store/run.ts';
import type { RawLog } from '../store/source.ts';
import type { Store } from '../store/store.ts';
import type { Location, Task } from '../store/task.ts';
import type { Action } from './actions.ts';
import type { Copy } from './copying.ts';
import type { Document } from './document/document.ts';
import type { Jump } from './undo.ts';

// Everything that the screen shows is worked out from these and the store. They are plain data, and are never changed
// in place: `reduce` makes a new state from the old one and an action.

export interface Size {
  width: number;
  height: number;
}

export const PANES = ['plays', 'tasks', 'hosts', 'result'] as const;
export type PaneName = (typeof PANES)[number];
export type ListPaneName = Exclude<PaneName, 'result'>;

/** By identity and not by position, so that it survives filters and a growing run. */
export interface Selection {
  /** Null on the overview, and in a run with no play. */
  play: Play | null;
  task: Task | null;
  entry: Entry;
  /** The host that the user last chose, which is kept from task to task. */
  host: string | null;
  /** A group's row and its first member's stand for the same result. */
  isOnGroup: boolean;
  /** The id of the section around the task that the cursor is on, if it is not on the task itself. */
  section: string | null;
}

/** The most rows that each pane has had to show, and the things that were the same all that time. */
export interface Needs {
  rows: Record<PaneName, number>;
  since: readonly unknown[];
}

export interface Panes {
  focus: PaneName;
  isZoomed: boolean;
  collapsed: ReadonlySet<PaneName>;
  /** The first visible row of each list. */
  tops: Record<ListPaneName, number>;
  needs: Needs;
}

/** Which sections of the tasks pane are unfolded, by id. */
export interface TaskList {
  /** What the user has folded or unfolded. */
  folds: ReadonlyMap<string, boolean>;
  /** What the last jump unfolded. */
  revealed: ReadonlySet<string>;
  /** The last "fold all" or "unfold all", for the other sections. */
  opensAll: boolean | null;
}

export const NO_FOLDS: TaskList = { folds: new Map(), revealed: new Set(), opensAll: null };

export interface HostList {
  isGrouped: boolean;
  /** Null until they have been worked out. */
  grouping: { task: Task; filter: Filter; groups: ResultGroup[] } | null;
  /** How far that has come, once it has taken a while. */
  progress: number | null;
  /** What the user has folded or unfolded, by result. A group is the negative of its first member. */
  folds: ReadonlyMap<number, boolean>;
  /** The last "fold all" or "unfold all", for the rows that `folds` lacks. */
  opensAll: boolean | null;
}

export interface ResultPane {
  /** What the document is of. */
  location: Location | null;
  document: Document;
  /**
   * The result before this one, while this one is loading or lacks the field that the cursor was on. The next result
   * takes over its cursor and folds, unless the user has moved the cursor from `shownInstead` meanwhile.
   */
  earlier: { location: Location; document: Document; shownInstead: Document['cursor'] } | null;
  /** Results are shown as JSON text, and not as sections. */
  isJson: boolean;
  outcome: 'loading' | 'loaded' | 'failed';
  /** Raised to load the same result again. */
  attempt: number;
  /** Text to find in it once it has loaded. */
  wanted: string | null;
}

/** What every table keeps. */
export interface TableState {
  cursor: number;
  top: number;
  /** Which of the table's orders is in use. */
  order: number;
  /** Ids of the table's own choosing. */
  unfolded: ReadonlySet<number>;
  /** What has been typed, in a table that narrows as the user types. Null in any other. */
  typed: string | null;
  /** A copy of the view below it, whose rows `/` is narrowing. */
  isFindingRow: boolean;
}

export interface OutputMatches {
  hits: readonly Hit[];
  /** Null once it is over. */
  progress: number | null;
  problem: string | null;
}

/** A place in the timeline: a task, and a time in milliseconds for the lanes that lack it. */
export interface Moment {
  task: Task;
  at: number;
}

/** A table whose rows are the value of a query. */
export interface QueryView extends TableState {
  kind: 'table';
  name: TableQuery['name'];
  query: TableQuery;
  /** In the history, the run that the user has moved to. */
  picked: Run | null;
  /** In the timeline, where the user has moved to, and how many times the stretch that is shown has been halved. */
  moment: Moment | null;
  zoom: number;
}

export type CommandsView = TableState & { kind: 'table'; name: 'commands' };
export type NameFinderView = TableState & {
  kind: 'table';
  name: 'nameFinder';
  matches: readonly NameMatch[];
  /** The query that `matches` are for, which lags behind what is typed while a long search is under way. */
  answered: string | null;
  preview: { match: NameMatch; document: Document } | null;
};
export type OutputFinderView = TableState & OutputMatches & { kind: 'table'; name: 'outputFinder'; isRegex: boolean };
export type FieldFinderView = TableState & {
  kind: 'table';
  name: 'fieldFinder';
  location: Location;
  /** Null while the result loads, and if it has no fields. */
  search: FieldSearch | null;
  /** Why it has none, or which it lacks. */
  remark: string | null;
  fields: readonly Field[];
  /** The query that `fields` are for. */
  answered: string | null;
  /** Enter was pressed before the matches of what is typed had come, and acts when they do. */
  isEntered: boolean;
};
export type PlacesView = TableState & { kind: 'table'; name: 'places'; places: readonly Place[] };
export type TableView = QueryView | CommandsView | NameFinderView | OutputFinderView | FieldFinderView | PlacesView;

/** What is known of a query's value. */
export interface Answer<Value = unknown> {
  /** The query, and all else that it was asked with. */
  key: readonly unknown[];
  /** That of the store when the work began. Null until there is a value or an error. */
  revision: number | null;
  progress: number;
  value?: Value;
  error?: string;
}

export interface MenuView {
  kind: 'menu';
  name: 'statusMenu' | 'runMenu';
  query?: typeof statusCountsQuery;
  cursor: number;
  /** Counts the moves of more than a row, each of which starts the menu afresh at the cursor. */
  jumps: number;
  /** The statuses that are ticked, once the user has ticked any. */
  ticked: ReadonlySet<Outcome> | null;
  typed: string;
}

export interface RerunChoice {
  title: string;
  command: string;
  cautions: readonly string[];
}

export type RerunView = Extract<DocumentView, { name: 'rerun' }>;

export type DocumentView = { kind: 'document'; document: Document } & (
  | { name: 'help' | 'details' | 'variants' }
  | { name: 'rerun'; choices: readonly RerunChoice[]; chosen: number }
  | { name: 'resultDiff'; first: Location; second: Location }
);

/** One row of the raw log on the screen: a line, and how many rows into its wrapping. */
export interface LogPlace {
  line: number;
  row: number;
}

export interface RawLogView {
  kind: 'rawLog';
  name: 'rawLog';
  log: RawLog;
  cursor: LogPlace;
  /** How many rows of the screen are above the cursor. */
  offset: number;
  wraps: boolean;
  /** How far it is scrolled sideways. */
  column: number;
  typed: string | null;
  /** The search that is under way. */
  seeking: { from: number; direction: 1 | -1 } | null;
}

/** What fills the screen in place of the panes. */
export type View = TableView | MenuView | DocumentView | RawLogView;

/** What `n` and `N` walk. */
export type Matches = { query: string; index: number } & ({ names: readonly NameMatch[] } | { hits: readonly Hit[] });

/**
 * What is writing the input and may want the terminal: a piped playbook, or the command of `playbill run`.
 * While that command waits for an answer, this holds its question.
 */
export type Writer = 'pipe' | 'command' | { question: string };

export interface InputStatus {
  /** What there is to show. For a huge log, that is at first a store with only its last run. */
  store: Store;
  /** `reading`: the rest of the input is there and is being read. `live`: it is still being written. */
  phase: 'reading' | 'live' | 'done';
  progress: number | null;
  /** The latest thing that happened to the input itself. */
  notice: string | null;
  isFollowedFile: boolean;
  writer: Writer | null;
  /** When this was true, in epoch milliseconds. */
  time: number;
}

/** What only the terminal can do. The explorer carries each out once. */
export type Request =
  | { type: 'quit' | 'suspend' | 'redraw' | 'lendTerminal' | 'interrupt' }
  | { type: 'setMouse'; isOn: boolean }
  | ({ type: 'copy' } & Copy)
  | { type: 'copyResult'; location: Location }
  | { type: 'edit'; path: string; line: number };

/** What the command line asked for. */
export interface Start {
  filter: Filter;
  run: number | null;
  query: ReportQuery | null;
  project: Project;
  hasMouse: boolean;
  /** It opens at the latest job, even if an earlier one failed. */
  isAtLatest?: boolean;
  /** Earlier recordings of the command that is running, which tell the time left. */
  earlier?: Store;
}

export interface State {
  store: Store;
  project: Project;
  /** Why the inventory could not be read. */
  projectProblem: string | null;
  /** The first frame is up, so work that would have held it up may start. */
  isOnScreen: boolean;
  input: InputStatus;
  start: Start;
  size: Size;
  /** Null until the input has one. */
  run: Run | null;
  filter: Filter;
  selection: Selection;
  panes: Panes;
  taskList: TaskList;
  hostList: HostList;
  result: ResultPane;
  /** Whether documents wrap their long lines. */
  wraps: boolean;
  /** The last is on the screen, and closing it shows the one before. */
  views: readonly View[];
  /** What Esc undoes, the last first. */
  jumps: readonly Jump[];
  /** The run's tables as they were left. */
  closedTables: Partial<Record<TableQuery['name'], QueryView>>;
  /** The latest of each query, which is kept while the user visits one of its results. */
  answers: Record<string, Answer>;
  /** What is being typed in the footer, to find in a document or the raw log. */
  findPrompt: string | null;
  matches: Matches | null;
  /** The first of two results to compare. */
  marked: Location | null;
  /** What `v` is looking for in the project. The first of these that has a place is opened. */
  toEdit: readonly Locatable[] | null;
  /** How often the editor has been run, after which sources are read again. */
  edits: number;
  /** One line in the footer, until the next key. */
  message: string;
  /** The first key of two, while the second is awaited. */
  chord: string;
  lastKey: string;
  /** Chosen from the menu of commands, for the view below it to take as a key. */
  queuedAction: Action | null;
  /** Until the user moves, the selection keeps up with the input. */
  isFollowing: boolean;
  /** Failures up to this entry are no news. Null until the backlog has been read. */
  seenUpTo: Entry | null;
  hasMouse: boolean;
  requests: readonly Request[];
}

/** A state that has a run to show, as all but the first few have. */
export type RunState = State & { run: Run };

export const hasRun = (state: State): state is RunState => state.run !== null;

export const say = <S extends State>(state: S, message: string): S => ({ ...state, message });

export const request = <S extends State>(state: S, wanted: Request): S => ({
  ...state,
  requests: [...state.requests, wanted],
});
