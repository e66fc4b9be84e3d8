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
import type { Holders } from './document/search.ts';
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

/** What a row stands for, as far as `r`, `y`, `d`, `f` and `v` care. */
export interface Target {
  /** For `y y`. */
  copy: Copy | null;
  /** Entry 0 is the task's most telling result. */
  location: Location | null;
  /** For `r`, where that is not the location's line. */
  place?: { run: Run; line: number | null };
  /** For `v`, where that is not just the location. */
  sources?: readonly Locatable[];
  /** For `y r`, where those are not all that the run has to run again. */
  hosts?: readonly string[];
  /** For `X`: a host, and what it is still owed. */
  owed?: Settling;
  /** For `f`: the jq path of a field. */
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

/** These act on the row under the cursor. With no `target`, one is taken from the panes or the raw log. */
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
  /** A table knows its own rows, so it adds them to a key's action. */
  | { type: 'moveInTable'; movement: Movement; count: number; height: number }
  | { type: 'selectInTable'; cursor: number; top: number }
  | { type: 'foldInTable'; id: number; isOpen: boolean; cursor: number }
  | { type: 'pickRun'; run: Run }
  | { type: 'moveInTime'; moment: Moment; zoom: number }
  | { type: 'highlight'; index: number }
  /** The search in the document that has the keys has ended. */
  | { type: 'holdersFound'; holders: Holders };

/** These act on the result pane from any of the four panes. */
export type ResultCommand = { type: 'toggleJson' | 'findField' } | { type: 'nextHost'; direction: 1 | -1 };

/** These mean the same wherever the focus is. */
export type Command =
  /** The first replaces any view that is open, and the second lies over it. */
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
  /** Leaves a list of hosts for the panes, with a filter that Esc undoes by going back to the list. */
  | { type: 'showHosts'; hosts: HostFilter }
  | { type: 'setFilter'; change: Partial<Filter> }
  /** The key that answers the question of `X`. */
  | { type: 'answerSettling'; key: string }
  | { type: 'queue'; action: Action };

/** What a job has found out. */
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

/** These work before there is a run. */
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
