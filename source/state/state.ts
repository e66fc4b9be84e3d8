import type { Field, FieldSearch } from '../analysis/field/field-search.ts';
import type { Filter } from '../analysis/filter.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import type { Owed } from '../analysis/owed.ts';
import type { Hit } from '../analysis/output-search.ts';
import type { ReportQuery, statusCountsQuery, TableQuery } from '../analysis/queries.ts';
import type { ResultGroup } from '../analysis/similar-results.ts';
import type { Locatable, Place } from '../project/places.ts';
import type { Project } from '../project/project.ts';
import type { DebtLedger } from '../store/debt.ts';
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

// The explorer's state. Everything on the screen is worked out from this and the store. The state is plain data, and is
// never changed in place: `reduce` makes a new state from the old one and an action.

export interface Size {
  width: number;
  height: number;
}

export const PANES = ['plays', 'tasks', 'hosts', 'result'] as const;
export type PaneName = (typeof PANES)[number];
export type ListPaneName = Exclude<PaneName, 'result'>;

/** What is selected in the panes, as objects and not row numbers, so that it survives filters and new input. */
export interface Selection {
  /** The selected play. Null on the overview, and in a run with no play. */
  play: Play | null;
  task: Task | null;
  entry: Entry;
  /** The host that the user last chose, which is kept from task to task. */
  host: string | null;
  /** True if the cursor is on a group's row. That row and its first member's row have the same `entry`. */
  isOnGroup: boolean;
  /** If the cursor is on a section that contains the task, such as its role, the id of that section. */
  section: string | null;
}

/** How many rows each pane asks for. The counts only grow, until any of the values in `key` changes. */
export interface PaneNeeds {
  rows: Record<PaneName, number>;
  key: readonly unknown[];
}

export interface Panes {
  focus: PaneName;
  isZoomed: boolean;
  collapsed: ReadonlySet<PaneName>;
  /** The first visible row of each list. */
  tops: Record<ListPaneName, number>;
  needs: PaneNeeds;
}

/** Which sections of the tasks pane are unfolded, by id. */
export interface TaskList {
  /** The sections that the user has folded (false) or unfolded (true). */
  folds: ReadonlyMap<string, boolean>;
  /** The sections that the last jump unfolded to show the selected task. */
  revealed: ReadonlySet<string>;
  /** True after "unfold all", false after "fold all", and null before either. `folds` and `revealed` override it. */
  opensAll: boolean | null;
}

export const NO_FOLDS: TaskList = { folds: new Map(), revealed: new Set(), opensAll: null };

export interface HostList {
  isGrouped: boolean;
  /** The groups of hosts that have the same result. Null until a job has worked them out. */
  grouping: { task: Task; filter: Filter; groups: ResultGroup[] } | null;
  /** The progress of the grouping, from 0 to 1. Null unless the grouping is slow. */
  progress: number | null;
  /** The rows that the user has folded or unfolded, by entry. A group's key is its first member's entry, negated. */
  folds: ReadonlyMap<number, boolean>;
  /** True after "unfold all", false after "fold all", and null before either. `folds` overrides it. */
  opensAll: boolean | null;
}

export interface ResultPane {
  /** The task and the result that `document` shows. */
  location: Location | null;
  document: Document;
  /**
   * The previous result, kept while this one is loading or lacks the field that the cursor was on. The next result
   * takes over its cursor and folds, unless the user has moved the cursor away from `shownInstead` meanwhile.
   */
  earlier: { location: Location; document: Document; shownInstead: Document['cursor'] } | null;
  /** Whether results are shown as JSON text instead of sections. */
  isJson: boolean;
  outcome: 'loading' | 'loaded' | 'failed';
  /** A counter that is increased to load the same result again. */
  attempt: number;
  /** Text to find in the result once it has loaded. */
  wanted: string | null;
}

export interface TableState {
  cursor: number;
  top: number;
  /** How often the user has pressed `o`, which cycles through the table's sort orders. */
  order: number;
  /** The ids of the unfolded rows. Each table numbers its rows in its own way. */
  unfolded: ReadonlySet<number>;
  /** What has been typed, in a table that narrows as the user types. Null in any other. */
  typed: string | null;
  /** True in the copy of a table that `/` opens over the original, to narrow its rows. */
  isFindingRow: boolean;
}

export interface OutputMatches {
  hits: readonly Hit[];
  /** The progress of the search, from 0 to 1. Null once the search is over. */
  progress: number | null;
  problem: string | null;
}

/** The cursor in the timeline: a task, and a time in milliseconds to use in lanes that do not have that task. */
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
  /** The cursor in the timeline, once the user has moved it. `zoom` is how often the visible time span was halved. */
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
  /** The search over the result's fields. Null while the result loads, and if the result has no fields. */
  search: FieldSearch | null;
  /** A sentence that says why the result has no fields, or which fields are missing. */
  remark: string | null;
  fields: readonly Field[];
  /** The query that `fields` are for. */
  answered: string | null;
  /** True if Enter was pressed before the matches had arrived. The key then takes effect when they do. */
  isEntered: boolean;
};
export type PlacesView = TableState & { kind: 'table'; name: 'places'; places: readonly Place[] };
export type TableView = QueryView | CommandsView | NameFinderView | OutputFinderView | FieldFinderView | PlacesView;

/** The value of a query, or its progress or error. */
export interface Answer<Value = unknown> {
  /** The query and everything else that its value depends on, such as the filter and the run. */
  key: readonly unknown[];
  /** The store's revision when the query was run. Null until there is a value or an error. */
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
  /** A counter of moves that ink-select-input did not make. A change remounts the menu at `cursor`. */
  jumps: number;
  /** The statuses that are ticked, once the user has ticked any. */
  ticked: ReadonlySet<Outcome> | null;
  typed: string;
}

export interface RerunChoice {
  title: string;
  what: 'the command' | 'the limit';
  text: string;
  cautions: readonly string[];
}

/** The lost handlers and tasks of one host that `X` has yet to ask about. The first is the current question. */
export interface Settling {
  host: string;
  owed: readonly Owed[];
}

export type RerunView = Extract<DocumentView, { name: 'rerun' }>;

export type DocumentView = { kind: 'document'; document: Document } & (
  | { name: 'help' | 'details' | 'variants' }
  | { name: 'rerun'; choices: readonly RerunChoice[]; chosen: number }
  | { name: 'resultDiff'; first: Location; second: Location }
);

/** A screen row of the raw log: a line number, and the row within that line once it is wrapped. */
export interface LogPosition {
  line: number;
  row: number;
}

export interface RawLogView {
  kind: 'rawLog';
  name: 'rawLog';
  log: RawLog;
  cursor: LogPosition;
  /** How many rows of the screen are above the cursor. */
  offset: number;
  wraps: boolean;
  /** How many columns the view is scrolled to the right. */
  column: number;
  typed: string | null;
  /** The search that a job is running: the line that it starts from, and its direction. */
  seeking: { from: number; direction: 1 | -1 } | null;
}

/** A view, which fills the screen in place of the panes. */
export type View = TableView | MenuView | DocumentView | RawLogView;

/** The matches of the last search, which `n` and `N` go through. */
export type Matches = { query: string; index: number } & ({ names: readonly NameMatch[] } | { hits: readonly Hit[] });

/**
 * The process that is writing the input and may need the terminal: a piped playbook, or the command of `playbill run`.
 * While that command is waiting at a prompt, the value holds the prompt's text.
 */
export type Writer = 'pipe' | 'command' | { question: string };

export interface InputStatus {
  /** The store to show. For a huge log, this is at first a store that has only the last run. */
  store: Store;
  /** `reading`: the input is all there, and is still being read. `live`: the input is still being written. */
  phase: 'reading' | 'live' | 'done';
  progress: number | null;
  /** The latest message about the input itself, for the header. */
  notice: string | null;
  isFollowedFile: boolean;
  writer: Writer | null;
  /** When this status was taken, in epoch milliseconds. */
  time: number;
}

/** A side effect that the reducer asks for, such as copying or quitting. The explorer carries out each one once. */
export type Request =
  | { type: 'quit' | 'suspend' | 'redraw' | 'lendTerminal' | 'interrupt' }
  | { type: 'setMouse'; isOn: boolean }
  | ({ type: 'copy' } & Copy)
  | { type: 'copyResult'; location: Location }
  | { type: 'settle'; key: string; hosts: readonly string[] }
  | { type: 'edit'; path: string; line: number };

/** What the command line asked for. */
export interface Start {
  filter: Filter;
  run: number | null;
  query: ReportQuery | null;
  project: Project;
  hasMouse: boolean;
  /** Whether to open at the latest job, even if an earlier one failed. */
  isAtLatest?: boolean;
  /** The ledger of the handlers and tasks that the user's own recorded runs left undone. */
  ledger?: DebtLedger;
  /** Earlier recordings of the command that is running, from which the time left is estimated. */
  earlier?: Store;
}

export interface State {
  store: Store;
  project: Project;
  /** Why the inventory could not be read. */
  projectProblem: string | null;
  /** True once the first frame is drawn. Jobs that would delay that frame wait for this. */
  isOnScreen: boolean;
  input: InputStatus;
  start: Start;
  size: Size;
  /** The run on the screen. Null until the input has a run. */
  run: Run | null;
  filter: Filter;
  selection: Selection;
  panes: Panes;
  taskList: TaskList;
  hostList: HostList;
  result: ResultPane;
  wraps: boolean;
  /** The stack of open views. The last one is on the screen. */
  views: readonly View[];
  /** The stack of jumps that Esc can undo, with the latest at the end. */
  jumps: readonly Jump[];
  /** The tables that the user has closed in this run, so that each reopens as it was left. */
  closedTables: Partial<Record<TableQuery['name'], QueryView>>;
  /** The latest answer to each query, by name. An answer is kept while the user visits one of its results. */
  answers: Record<string, Answer>;
  /** The text being typed in the footer to search a document or the raw log. Null while that prompt is closed. */
  findPrompt: string | null;
  matches: Matches | null;
  /** The first of two results to compare. */
  marked: Location | null;
  /** The tasks and errors that `v` is looking for in the project. The first one that is found is opened. */
  toEdit: readonly Locatable[] | null;
  settling: Settling | null;
  /** How often the editor has been run. A change makes the task's source load again. */
  edits: number;
  /** A message that the footer shows until the next key. */
  message: string;
  /** The first key of a two-key sequence such as `y y`, while the second is awaited. Otherwise empty. */
  chord: string;
  lastKey: string;
  /** An action chosen from the `:` menu, which the view below the menu then handles as if its key was pressed. */
  queuedAction: Action | null;
  /** Whether the selection follows new input, which it does until the user moves. */
  isFollowing: boolean;
  /** Failures up to this entry are not announced as new. Null until the existing input has been read. */
  seenUpTo: Entry | null;
  hasMouse: boolean;
  requests: readonly Request[];
}

/** A state that has a run to show. Only the first few states after the start have none. */
export type RunState = State & { run: Run };

export const hasRun = (state: State): state is RunState => state.run !== null;

export const say = <S extends State>(state: S, message: string): S => ({ ...state, message });

export const request = <S extends State>(state: S, wanted: Request): S => ({
  ...state,
  requests: [...state.requests, wanted],
});
