import type { FileChange } from '../analysis/changes/changes.ts';
import type { Field, FieldSearch } from '../analysis/field/field-search.ts';
import type { Filter, HostFilter } from '../analysis/filter.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import type { TableQuery } from '../analysis/queries.ts';
import type { Locatable, Place } from '../project/places.ts';
import type { Run } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import type { Copy } from './copying.ts';
import type { Node } from './document/node.ts';
import type { MatchingNodes } from './document/search.ts';
import type { Movement } from './scroll.ts';
import type {
  Answer,
  HostList,
  InputStatus,
  ListPaneName,
  Moment,
  OutputMatches,
  PaneName,
  ResultPane,
  Settling,
  Size,
} from './state.ts';

/** What the row under the cursor means to the keys that act on a row: `r`, `y`, `d`, `f`, `v` and `X`. */
export interface Target {
  /** What `y y` copies. */
  copy: Copy | null;
  /** The row's result. With entry 0 the row is a task, and its most relevant result is used. */
  location: Location | null;
  /** The line at which `r` opens the raw log, if that is not the line of `location`. */
  place?: { run: Run; line: number | null };
  /** The tasks and errors that `v` looks for, if not only `location`. */
  sources?: readonly Locatable[];
  /** The hosts that `y r` puts in the limit. The default is all hosts that have to run again. */
  hosts?: readonly string[];
  /** The host that `X` asks about, with the handlers and tasks that it still needs. */
  owed?: Settling;
  /** The jq path of the field that `f` shows on every host. */
  path?: string | null;
}

const ROW_COMMANDS = [
  'openRawLog',
  'copyValue',
  'copyResult',
  'mark',
  'edit',
  'copyLimit',
  'openField',
  'settle',
] as const;

/** An action on the row under the cursor. With no `target`, `targetAtCursor` works one out from the state. */
export interface RowCommand {
  type: (typeof ROW_COMMANDS)[number];
  target?: Target;
}

export const isRowCommand = (action: Action): action is RowCommand => ROW_COMMANDS.some((type) => type === action.type);

/** Keys whose meaning depends on what has the focus. */
export type FocusAction =
  | { type: 'move'; movement: Movement; pane?: PaneName }
  | { type: 'open' | 'fold' | 'unfold' | 'toggle' | 'foldAll' | 'unfoldAll' }
  | { type: 'find' | 'wrap' | 'back' | 'copyPath' | 'nextOrder' | 'toggleRegex' | 'filterByQuery' }
  | { type: 'nextMatch'; direction: 1 | -1 }
  | { type: 'nextPane'; direction: 1 | -1 }
  | { type: 'focus'; pane: PaneName }
  | { type: 'collapse' | 'zoom' | 'group' }
  /** A click on a row of a pane, a document or the raw log. */
  | { type: 'clickList'; pane: ListPaneName; index: number; folds: boolean }
  | { type: 'clickText'; index: number }
  /** A move in a table. Only the table's component knows its rows, so it adds their count and its height. */
  | { type: 'moveInTable'; movement: Movement; count: number; height: number }
  | { type: 'selectInTable'; cursor: number; top: number }
  | { type: 'foldInTable'; id: number; isOpen: boolean; cursor: number }
  | { type: 'pickRun'; run: Run }
  | { type: 'moveInTime'; moment: Moment; zoom: number }
  | { type: 'highlight'; index: number }
  /** The result of the job that searches the focused document. */
  | { type: 'documentSearched'; found: MatchingNodes };

/** An action on the result pane, which works from any of the four panes. */
export type ResultCommand = { type: 'toggleJson' | 'findField' } | { type: 'nextHost'; direction: 1 | -1 };

/** An action that means the same wherever the focus is. */
export type Command =
  /** `toggleTable` replaces any view that is open, and `openTable` opens on top of it. */
  | { type: 'toggleTable' | 'openTable'; query: TableQuery }
  | { type: 'showVariants'; change: FileChange }
  | { type: 'openMenu'; name: 'statusMenu' | 'runMenu' }
  | { type: 'toggleDocument'; name: 'help' | 'details' }
  | { type: 'openCommands' | 'compareWithPrevious' | 'closeView' | 'toggleFollowing' }
  | RowCommand
  | ResultCommand
  | { type: 'editPlace'; place: Place }
  | { type: 'nextFailure'; direction: 1 | -1 }
  | { type: 'goTo'; location: Location }
  | { type: 'showRun'; run: Run }
  /** Closes the hosts view and filters the panes by these hosts. Esc then goes back to the view. */
  | { type: 'showHosts'; hosts: HostFilter }
  | { type: 'setFilter'; change: Partial<Filter> }
  /** The user's answer to the question that `X` asked. */
  | { type: 'answerSettling'; key: string }
  | { type: 'queue'; action: Action };

/** An action with which a job reports its result. */
export type JobAction =
  | { type: 'resultLoaded'; location: Location | null; nodes: Node[]; outcome: ResultPane['outcome'] }
  | { type: 'documentLoaded'; name: string; nodes: Node[] }
  | { type: 'sourceFound'; below: string; nodes: Node[] }
  | { type: 'placesFound'; places: readonly Place[] }
  | { type: 'consulted'; problem: string | null }
  | { type: 'ledgerRead' }
  | { type: 'edited'; message: string }
  | { type: 'grouped'; grouping: HostList['grouping'] }
  | { type: 'groupingProgressed'; progress: number }
  | { type: 'answered'; name: string; answer: Answer }
  | { type: 'runFetched'; run: Run }
  | { type: 'namesFound'; query: string; matches: readonly NameMatch[] }
  | { type: 'previewLoaded'; match: NameMatch; nodes: Node[] }
  | { type: 'fieldsListed'; search: FieldSearch | null; remark: string | null }
  | { type: 'fieldsFound'; query: string; fields: readonly Field[] }
  | { type: 'outputSearched'; search: OutputMatches }
  | { type: 'lineFound'; line: number | null };

/** An action that works even before the input has a run. */
export type BasicAction =
  | { type: 'keyPressed'; key: string; chord: string }
  | { type: 'editText'; edit: 'insert'; text: string }
  | { type: 'editText'; edit: 'deleteCharacter' | 'deleteWord' | 'deleteLine' }
  | { type: 'inputChanged'; input: InputStatus }
  | { type: 'resized'; size: Size }
  | { type: 'say'; message: string }
  | {
      type:
        | 'close'
        | 'quit'
        | 'interrupt'
        | 'suspend'
        | 'redraw'
        | 'lendTerminal'
        | 'toggleMouse'
        | 'dequeue'
        | 'requestsTaken'
        | 'onScreen';
    };

export type Action = BasicAction | JobAction | Command | FocusAction;
