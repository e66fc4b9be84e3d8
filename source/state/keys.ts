import { CHANGES, HISTORY } from '../analysis/subject.ts';
import type { Action } from './actions.ts';

export interface Binding {
  keys: readonly string[];
  help: string;
  action: Action;
}

/** Every key. The footer, the menu of commands, the help screen and docs/keys.md are all made from this. */
// prettier-ignore
export const KEY_GROUPS = {
  Move: {
    down: { keys: ['j', 'Down'], help: 'down', action: { type: 'move', movement: 'down' } },
    up: { keys: ['k', 'Up'], help: 'up', action: { type: 'move', movement: 'up' } },
    halfDown: { keys: ['Ctrl-d'], help: 'half a page down', action: { type: 'move', movement: 'halfDown' } },
    halfUp: { keys: ['Ctrl-u'], help: 'half a page up', action: { type: 'move', movement: 'halfUp' } },
    pageDown: { keys: ['PgDn'], help: 'a page down', action: { type: 'move', movement: 'pageDown' } },
    pageUp: { keys: ['PgUp'], help: 'a page up', action: { type: 'move', movement: 'pageUp' } },
    top: { keys: ['g', 'Home'], help: 'to the top', action: { type: 'move', movement: 'top' } },
    bottom: { keys: ['G', 'End'], help: 'to the bottom', action: { type: 'move', movement: 'bottom' } },
    nextFailure: { keys: ['e'], help: 'next failure', action: { type: 'nextFailure', direction: 1 } },
    previousFailure: { keys: ['E'], help: 'previous failure', action: { type: 'nextFailure', direction: -1 } },
  },
  Panes: {
    open: { keys: ['Enter'], help: 'go in, or to the result; open JSON in a string', action: { type: 'open' } },
    unfold: { keys: ['l', 'Right'], help: 'unfold, or go in; in the history, a later run', action: { type: 'unfold' } },
    fold: { keys: ['h', 'Left'], help: 'fold, or go out; in the history, an earlier run', action: { type: 'fold' } },
    toggle: { keys: ['Space'], help: 'fold or unfold one node', action: { type: 'toggle' } },
    foldAll: { keys: ['-'], help: 'fold all nodes', action: { type: 'foldAll' } },
    unfoldAll: { keys: ['='], help: 'unfold all nodes', action: { type: 'unfoldAll' } },
    nextPane: { keys: ['Tab'], help: 'next pane; in the finder, names or all output', action: { type: 'nextPane', direction: 1 } },
    previousPane: { keys: ['Shift-Tab'], help: 'previous pane', action: { type: 'nextPane', direction: -1 } },
    plays: { keys: ['1'], help: 'the plays', action: { type: 'focus', pane: 'plays' } },
    tasks: { keys: ['2'], help: 'the tasks', action: { type: 'focus', pane: 'tasks' } },
    hosts: { keys: ['3'], help: 'the hosts', action: { type: 'focus', pane: 'hosts' } },
    result: { keys: ['4'], help: 'the result', action: { type: 'focus', pane: 'result' } },
    collapse: { keys: ['x'], help: 'collapse or restore the pane', action: { type: 'collapse' } },
    zoom: { keys: ['z'], help: 'zoom the pane, with no side borders; in the changes, all of a diff', action: { type: 'zoom' } },
    wrap: { keys: ['w'], help: 'wrap long lines or not', action: { type: 'wrap' } },
    mouse: { keys: ['M'], help: 'turn the mouse on or off', action: { type: 'toggleMouse' } },
  },
  Find: {
    find: { keys: ['/'], help: 'find a task, play or host; in a result or the raw log, its text', action: { type: 'find' } },
    nextMatch: { keys: ['n'], help: 'next match', action: { type: 'nextMatch', direction: 1 } },
    previousMatch: { keys: ['N'], help: 'previous match', action: { type: 'nextMatch', direction: -1 } },
    regex: { keys: ['Ctrl-r'], help: 'search all output by regular expression, or literally', action: { type: 'toggleRegex' } },
    hostFilter: { keys: ['@'], help: 'filter by host', action: { type: 'openPicker', name: 'hostPicker' } },
    statusFilter: { keys: ['s'], help: 'filter by status', action: { type: 'openMenu', name: 'statusMenu' } },
    runs: { keys: ['R'], help: 'choose a run', action: { type: 'openMenu', name: 'runMenu' } },
    commands: { keys: [':'], help: 'a menu of every view and command', action: { type: 'openPicker', name: 'commands' } },
  },
  Ask: {
    failures: { keys: ['!'], help: 'failures by cause', action: { type: 'toggleTable', name: 'failures' } },
    changes: { keys: ['D'], help: 'changes: the diffs by file, and the hosts that differ', action: { type: 'toggleSurvey', subject: CHANGES } },
    field: { keys: ['f'], help: 'this field of the result on every host', action: { type: 'openField' } },
    history: { keys: ['T'], help: 'history: tasks across runs; what is flaky, failing or slower', action: { type: 'toggleSurvey', subject: HISTORY } },
    timings: { keys: ['t'], help: 'timings: where the time went', action: { type: 'toggleTable', name: 'timings' } },
    overview: { keys: ['H'], help: 'hosts: what happened on each', action: { type: 'toggleTable', name: 'hosts' } },
    warnings: { keys: ['W'], help: 'warnings and deprecations', action: { type: 'toggleTable', name: 'warnings' } },
    details: { keys: ['i'], help: "the run's details and recap", action: { type: 'toggleDocument', name: 'details' } },
    rawLog: { keys: ['r'], help: 'the raw log at this row', action: { type: 'openRawLog' } },
    comparison: { keys: ['C'], help: 'compare this run with the one before; in the history, with the last good one', action: { type: 'compareWithPrevious' } },
    order: { keys: ['o'], help: 'change the order of a table', action: { type: 'nextOrder' } },
    group: { keys: ['c'], help: 'group hosts with the same result', action: { type: 'group' } },
    mark: { keys: ['d'], help: 'mark a result, then compare another with it', action: { type: 'mark' } },
    copyValue: { keys: ['y y'], help: 'copy the value', action: { type: 'copyValue' } },
    copyPath: { keys: ['y p'], help: 'copy its jq path', action: { type: 'copyPath' } },
  },
  Fix: {
    edit: { keys: ['v'], help: 'edit the task in $VISUAL or $EDITOR', action: { type: 'edit' } },
    copyCommand: { keys: ['y r'], help: 'copy the command that runs the failed hosts again', action: { type: 'copyCommand' } },
  },
  Live: {
    follow: { keys: ['F'], help: 'follow the newest task or not', action: { type: 'toggleFollowing' } },
    lend: { keys: ['P'], help: 'give the terminal to a piped playbook, to answer its prompt', action: { type: 'lendTerminal' } },
  },
  Leave: {
    help: { keys: ['?'], help: 'help: all keys', action: { type: 'toggleDocument', name: 'help' } },
    back: { keys: ['Esc'], help: 'undo one layer: a view, zoom, a search, a filter; never quits', action: { type: 'back' } },
    close: { keys: ['q'], help: 'close the view, else quit', action: { type: 'close' } },
    quit: { keys: ['Ctrl-c'], help: 'quit at once', action: { type: 'quit' } },
    suspend: { keys: ['Ctrl-z'], help: 'suspend, unless a pipe is being read', action: { type: 'suspend' } },
    redraw: { keys: ['Ctrl-l'], help: 'draw the screen again', action: { type: 'redraw' } },
  },
} as const satisfies Record<string, Record<string, Binding>>;

type Groups = typeof KEY_GROUPS;
export type BindingName = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

const BINDINGS = new Map(Object.values(KEY_GROUPS).flatMap((group) => Object.entries<Binding>(group)));
const ACTIONS = new Map(
  [...BINDINGS.values()].flatMap(({ keys, action }) => keys.map((key) => [key, action] as const)),
);

/** `keys` is one key, or the two of a chord with a space between them. */
export const actionOfKeys = (keys: string): Action | undefined => ACTIONS.get(keys);

export const startsChord = (key: string): boolean => [...ACTIONS.keys()].some((keys) => keys.startsWith(`${key} `));

export const keyOf = (name: BindingName): string => BINDINGS.get(name)?.keys[0] ?? '';
