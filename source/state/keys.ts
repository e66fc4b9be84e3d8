import {
  changesQuery,
  failuresQuery,
  historyQuery,
  hostNamesQuery,
  hostsQuery,
  timelineQuery,
  timingsQuery,
  warningsQuery,
} from '../analysis/queries.ts';
import type { Action } from './actions.ts';

export interface Binding {
  keys: readonly string[];
  help: string;
  action: Action;
}

/** What each key does. The footer and the menu of commands are made from this. */
// prettier-ignore
export const COMMAND_GROUPS = {
  Ask: {
    failures: { keys: ['!'], help: 'failures, grouped by cause', action: { type: 'toggleTable', query: failuresQuery } },
    changes: { keys: ['D'], help: 'changes: the diffs by file, and which hosts differ', action: { type: 'toggleTable', query: changesQuery } },
    field: { keys: ['f'], help: "field: the selected field's value on every host", action: { type: 'openField' } },
    history: { keys: ['T'], help: 'history: what is flaky, failing or slower across runs', action: { type: 'toggleTable', query: historyQuery() } },
    timings: { keys: ['t'], help: 'timings: where the time went', action: { type: 'toggleTable', query: timingsQuery } },
    timeline: { keys: ['L'], help: 'timeline: when each host did what, and which was slowest', action: { type: 'toggleTable', query: timelineQuery } },
    overview: { keys: ['H'], help: 'hosts: where each host stands', action: { type: 'toggleTable', query: hostsQuery } },
    warnings: { keys: ['W'], help: 'warnings and deprecations', action: { type: 'toggleTable', query: warningsQuery } },
    details: { keys: ['i'], help: "the run's details and recap", action: { type: 'toggleDocument', name: 'details' } },
    rawLog: { keys: ['r'], help: 'the raw log, at the selected row', action: { type: 'openRawLog' } },
    comparison: { keys: ['C'], help: 'compare this run with the previous run', action: { type: 'compareWithPrevious' } },
    order: { keys: ['o'], help: 'change the order of the timings, timeline, hosts or changes', action: { type: 'nextOrder' } },
    group: { keys: ['c'], help: 'group the hosts that have the same result', action: { type: 'group' } },
    mark: { keys: ['d'], help: 'mark a result; press again on another to compare the two', action: { type: 'mark' } },
  },
  Result: {
    json: { keys: ['J'], help: 'show the result as JSON text, or as a tree again', action: { type: 'toggleJson' } },
    findField: { keys: ['.'], help: 'go to a field, by its path or a fuzzy part of it', action: { type: 'findField' } },
    previousHost: { keys: ['['], help: "show the previous host's result, at the same field", action: { type: 'nextHost', direction: -1 } },
    nextHost: { keys: [']'], help: "show the next host's result, at the same field", action: { type: 'nextHost', direction: 1 } },
    copyValue: { keys: ['y y'], help: 'copy the selected value', action: { type: 'copyValue' } },
    copyPath: { keys: ['y p'], help: 'copy the jq path of the selected field', action: { type: 'copyPath' } },
    copyResult: { keys: ['y j'], help: 'copy the whole result as JSON', action: { type: 'copyResult' } },
  },
  Fix: {
    edit: { keys: ['v'], help: 'edit the task, or where its variable is set, in your editor', action: { type: 'edit' } },
    copyLimit: { keys: ['y r'], help: 'copy the --limit, or a recording\'s command, for the failed hosts', action: { type: 'copyLimit' } },
  },
  Find: {
    find: { keys: ['/'], help: 'find a task, play or host by name', action: { type: 'find' } },
    filterByQuery: { keys: ['Ctrl-f'], help: 'after /, keep only the tasks that match what is typed', action: { type: 'filterByQuery' } },
    nextMatch: { keys: ['n'], help: 'go to the next match', action: { type: 'nextMatch', direction: 1 } },
    previousMatch: { keys: ['N'], help: 'go to the previous match', action: { type: 'nextMatch', direction: -1 } },
    regex: { keys: ['Ctrl-r'], help: 'in a search of all output, switch to or from regexes', action: { type: 'toggleRegex' } },
    hostFilter: { keys: ['@'], help: 'filter by host or group', action: { type: 'openTable', query: hostNamesQuery } },
    statusFilter: { keys: ['s'], help: 'filter by status', action: { type: 'openMenu', name: 'statusMenu' } },
    runs: { keys: ['R'], help: 'choose a run', action: { type: 'openMenu', name: 'runMenu' } },
    commands: { keys: [':'], help: 'open a menu of every view and command', action: { type: 'openCommands' } },
  },
  Panes: {
    open: { keys: ['Enter'], help: 'open the row, or go to the next pane', action: { type: 'open' } },
    unfold: { keys: ['l', 'Right'], help: 'unfold the row, or go to the next pane', action: { type: 'unfold' } },
    fold: { keys: ['h', 'Left'], help: 'fold the row, or go to the previous pane', action: { type: 'fold' } },
    toggle: { keys: ['Space'], help: 'fold or unfold the row', action: { type: 'toggle' } },
    foldAll: { keys: ['-'], help: 'fold everything in the pane', action: { type: 'foldAll' } },
    unfoldAll: { keys: ['+', '='], help: 'unfold everything in the pane', action: { type: 'unfoldAll' } },
    nextPane: { keys: ['Tab'], help: 'go to the next pane', action: { type: 'nextPane', direction: 1 } },
    previousPane: { keys: ['Shift-Tab'], help: 'go to the previous pane', action: { type: 'nextPane', direction: -1 } },
    plays: { keys: ['1'], help: 'go to the plays pane', action: { type: 'focus', pane: 'plays' } },
    tasks: { keys: ['2'], help: 'go to the tasks pane', action: { type: 'focus', pane: 'tasks' } },
    hosts: { keys: ['3'], help: 'go to the hosts pane', action: { type: 'focus', pane: 'hosts' } },
    result: { keys: ['4'], help: 'go to the result pane', action: { type: 'focus', pane: 'result' } },
    collapse: { keys: ['x'], help: 'collapse or restore the pane', action: { type: 'collapse' } },
    zoom: { keys: ['z'], help: 'zoom the pane to the full screen, without side borders', action: { type: 'zoom' } },
    wrap: { keys: ['w'], help: 'turn line wrapping on or off', action: { type: 'wrap' } },
    mouse: { keys: ['M'], help: 'turn the mouse on or off', action: { type: 'toggleMouse' } },
  },
  Move: {
    down: { keys: ['j', 'Down'], help: 'move down', action: { type: 'move', movement: 'down' } },
    up: { keys: ['k', 'Up'], help: 'move up', action: { type: 'move', movement: 'up' } },
    halfDown: { keys: ['Ctrl-d'], help: 'half a page down', action: { type: 'move', movement: 'halfDown' } },
    halfUp: { keys: ['Ctrl-u'], help: 'half a page up', action: { type: 'move', movement: 'halfUp' } },
    pageDown: { keys: ['PgDn'], help: 'a page down', action: { type: 'move', movement: 'pageDown' } },
    pageUp: { keys: ['PgUp'], help: 'a page up', action: { type: 'move', movement: 'pageUp' } },
    top: { keys: ['g', 'Home'], help: 'go to the top', action: { type: 'move', movement: 'top' } },
    bottom: { keys: ['G', 'End'], help: 'go to the bottom', action: { type: 'move', movement: 'bottom' } },
    nextFailure: { keys: ['e'], help: 'go to the next failure', action: { type: 'nextFailure', direction: 1 } },
    previousFailure: { keys: ['E'], help: 'go to the previous failure', action: { type: 'nextFailure', direction: -1 } },
  },
  Live: {
    follow: { keys: ['F'], help: 'start or stop following the newest task', action: { type: 'toggleFollowing' } },
    lend: { keys: ['P'], help: 'give the terminal to a running playbook, to answer its prompt', action: { type: 'lendTerminal' } },
  },
  Leave: {
    help: { keys: ['?'], help: 'help: list all keys', action: { type: 'toggleDocument', name: 'help' } },
    back: { keys: ['Esc'], help: 'close a view, or clear a zoom, search or filter; never quits', action: { type: 'back' } },
    close: { keys: ['q'], help: 'close the view, or quit if no view is open', action: { type: 'close' } },
    quit: { keys: ['Ctrl-c'], help: 'quit at once; in playbill run, offer to interrupt the command', action: { type: 'quit' } },
    suspend: { keys: ['Ctrl-z'], help: 'suspend, unless a playbook is piped in or running', action: { type: 'suspend' } },
    redraw: { keys: ['Ctrl-l'], help: 'redraw the screen', action: { type: 'redraw' } },
  },
} as const satisfies Record<string, Record<string, Binding>>;

const { Move, Panes, Find } = COMMAND_GROUPS;

/** Every key, with the meanings that views give to some. The help screen and docs/keys.md are made from this. */
// prettier-ignore
export const KEY_GROUPS = {
  ...COMMAND_GROUPS,
  'In the history': {
    earlier: { ...Panes.fold, help: 'select an earlier run' },
    later: { ...Panes.unfold, help: 'select a later run' },
    muchEarlier: { ...Panes.previousPane, help: 'jump back by a twelfth of the runs' },
    muchLater: { ...Panes.nextPane, help: 'jump ahead by a twelfth of the runs' },
    earlierFailure: { ...Move.previousFailure, help: "select the row's previous failure" },
    laterFailure: { ...Move.nextFailure, help: "select the row's next failure" },
    lastGood: { ...COMMAND_GROUPS.Ask.comparison, help: "compare the selected run with the row's last good run" },
  },
  'In the timeline': {
    earlierTask: { ...Panes.fold, help: "select the lane's previous task" },
    laterTask: { ...Panes.unfold, help: "select the lane's next task" },
    jumpBack: { ...Panes.previousPane, help: 'jump back by a twelfth of the screen' },
    jumpAhead: { ...Panes.nextPane, help: 'jump ahead by a twelfth of the screen' },
    zoomIn: { ...Panes.unfoldAll, help: 'zoom in' },
    zoomOut: { ...Panes.foldAll, help: 'zoom out' },
  },
  'In other views': {
    findText: { ...Find.find, help: 'in a result, the details or the raw log: search its text' },
    findRow: { ...Find.find, help: 'in a view that lists rows: find one of them' },
    parse: { ...Panes.open, help: 'in a result: open JSON in a string, or retry a failed fetch' },
    onlyHost: { ...Panes.open, help: 'in the hosts view (H): filter to the selected host' },
    story: { ...Panes.toggle, help: "in the hosts view (H): show a host's run, or a group's hosts" },
    promised: { ...COMMAND_GROUPS.Ask.changes, help: 'in a comparison (C): how the changes of the two runs differ' },
    scrollLeft: { ...Panes.fold, help: 'in the raw log, with wrapping off: scroll left' },
    scrollRight: { ...Panes.unfold, help: 'in the raw log, with wrapping off: scroll right' },
    variants: { ...Panes.zoom, help: 'in the changes view (D): show every diff of the row in full' },
    tick: { ...Panes.toggle, help: 'in the status filter (s): tick several statuses' },
  },
  'While typing': {
    allOutput: { ...Panes.nextPane, help: 'after /, switch between names and all output' },
    completePath: { ...Panes.nextPane, help: "after ., fill in the selected field's path" },
    deleteCharacter: { keys: ['Backspace'], help: 'delete a character', action: { type: 'editText', edit: 'deleteCharacter' } },
    deleteWord: { keys: ['Ctrl-w'], help: 'delete a word', action: { type: 'editText', edit: 'deleteWord' } },
    deleteLine: { keys: ['Ctrl-u'], help: 'delete the line', action: { type: 'editText', edit: 'deleteLine' } },
  },
} as const satisfies Record<string, Record<string, Binding>>;

type Groups = typeof COMMAND_GROUPS;
export type BindingName = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

const BINDINGS = new Map(Object.values(COMMAND_GROUPS).flatMap((group) => Object.entries<Binding>(group)));
const ACTIONS = new Map(
  [...BINDINGS.values()].flatMap(({ keys, action }) => keys.map((key) => [key, action] as const)),
);

/** `keys` is one key, or the two of a chord with a space between them. */
export const actionOfKeys = (keys: string): Action | undefined => ACTIONS.get(keys);

export const startsChord = (key: string): boolean => [...ACTIONS.keys()].some((keys) => keys.startsWith(`${key} `));

export const keyOf = (name: BindingName): string => BINDINGS.get(name)?.keys[0] ?? '';
