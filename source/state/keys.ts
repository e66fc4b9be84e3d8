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
import type { View } from './state.ts';

export interface KeyHelp {
  keys: readonly string[];
  help: string;
}

export interface Binding extends KeyHelp {
  action: Action;
}

/** What each key does. The footer, the help, the menu of commands and docs/keys.md are made from this. */
// prettier-ignore
export const COMMAND_GROUPS = {
  Moving: {
    down: { keys: ['j', 'Down'], help: 'move down', action: { type: 'move', movement: 'down' } },
    up: { keys: ['k', 'Up'], help: 'move up', action: { type: 'move', movement: 'up' } },
    halfDown: { keys: ['Ctrl-d'], help: 'move half a page down', action: { type: 'move', movement: 'halfDown' } },
    halfUp: { keys: ['Ctrl-u'], help: 'move half a page up', action: { type: 'move', movement: 'halfUp' } },
    pageDown: { keys: ['PgDn'], help: 'move a page down', action: { type: 'move', movement: 'pageDown' } },
    pageUp: { keys: ['PgUp'], help: 'move a page up', action: { type: 'move', movement: 'pageUp' } },
    top: { keys: ['g', 'Home'], help: 'go to the top', action: { type: 'move', movement: 'top' } },
    bottom: { keys: ['G', 'End'], help: 'go to the bottom', action: { type: 'move', movement: 'bottom' } },
    nextFailure: { keys: ['e'], help: 'go to the next failure', action: { type: 'nextFailure', direction: 1 } },
    previousFailure: { keys: ['E'], help: 'go to the previous failure', action: { type: 'nextFailure', direction: -1 } },
  },
  'The panes': {
    open: { keys: ['Enter'], help: 'unfold the row, or go to the next pane', action: { type: 'open' } },
    unfold: { keys: ['l', 'Right'], help: 'unfold the row or go to the next pane, as Enter does', action: { type: 'unfold' } },
    fold: { keys: ['h', 'Left'], help: 'fold the row, or go to the previous pane', action: { type: 'fold' } },
    toggle: { keys: ['Space'], help: 'fold or unfold the row', action: { type: 'toggle' } },
    foldAll: { keys: ['-'], help: 'fold everything in the pane', action: { type: 'foldAll' } },
    unfoldAll: { keys: ['+', '='], help: 'unfold everything in the pane', action: { type: 'unfoldAll' } },
    collapse: { keys: ['x'], help: 'collapse the pane to one line, or restore it', action: { type: 'collapse' } },
    zoom: { keys: ['z'], help: 'give the pane the whole screen, or go back', action: { type: 'zoom' } },
    group: { keys: ['c'], help: 'group the hosts that have the same result', action: { type: 'group' } },
    nextPane: { keys: ['Tab'], help: 'go to the next pane', action: { type: 'nextPane', direction: 1 } },
    previousPane: { keys: ['Shift-Tab'], help: 'go to the previous pane', action: { type: 'nextPane', direction: -1 } },
    plays: { keys: ['1'], help: 'go to the plays pane', action: { type: 'focus', pane: 'plays' } },
    tasks: { keys: ['2'], help: 'go to the tasks pane', action: { type: 'focus', pane: 'tasks' } },
    hosts: { keys: ['3'], help: 'go to the hosts pane', action: { type: 'focus', pane: 'hosts' } },
    result: { keys: ['4'], help: 'go to the result pane', action: { type: 'focus', pane: 'result' } },
  },
  'The result': {
    json: { keys: ['J'], help: 'switch the result between a tree and JSON text', action: { type: 'toggleJson' } },
    findField: { keys: ['.'], help: 'find a field by its path, with fuzzy matching', action: { type: 'findField' } },
    previousHost: { keys: ['['], help: 'show the same field on the previous host', action: { type: 'nextHost', direction: -1 } },
    nextHost: { keys: [']'], help: 'show the same field on the next host', action: { type: 'nextHost', direction: 1 } },
    field: { keys: ['f'], help: "show the selected field's value on every host", action: { type: 'openField' } },
    mark: { keys: ['d'], help: 'mark a result; press d on another to compare the two', action: { type: 'mark' } },
    copyValue: { keys: ['y y'], help: 'copy the selected value', action: { type: 'copyValue' } },
    copyPath: { keys: ['y p'], help: 'copy the jq path of the selected field', action: { type: 'copyPath' } },
    copyResult: { keys: ['y j'], help: 'copy the whole result as JSON', action: { type: 'copyResult' } },
    wrap: { keys: ['w'], help: 'turn line wrapping on or off', action: { type: 'wrap' } },
  },
  'Finding and filtering': {
    find: { keys: ['/'], help: 'find a task, play or host by name', action: { type: 'find' } },
    filterByQuery: { keys: ['Ctrl-f'], help: 'in the / search, filter the tasks by what you typed', action: { type: 'filterByQuery' } },
    nextMatch: { keys: ['n'], help: 'go to the next match', action: { type: 'nextMatch', direction: 1 } },
    previousMatch: { keys: ['N'], help: 'go to the previous match', action: { type: 'nextMatch', direction: -1 } },
    regex: { keys: ['Ctrl-r'], help: 'in a search of all output, turn regexes on or off', action: { type: 'toggleRegex' } },
    hostFilter: { keys: ['@'], help: 'filter by host or group', action: { type: 'openTable', query: hostNamesQuery } },
    statusFilter: { keys: ['s'], help: 'filter by status', action: { type: 'openMenu', name: 'statusMenu' } },
    runs: { keys: ['R'], help: 'choose another run', action: { type: 'openMenu', name: 'runMenu' } },
  },
  Views: {
    failures: { keys: ['!'], help: 'failures, grouped by cause', action: { type: 'toggleTable', query: failuresQuery } },
    changes: { keys: ['D'], help: 'changes: what each task changed, and which hosts differ', action: { type: 'toggleTable', query: changesQuery } },
    hostsView: { keys: ['H'], help: 'hosts: how far each host got, with its counts', action: { type: 'toggleTable', query: hostsQuery } },
    timings: { keys: ['t'], help: 'timings: where the time went', action: { type: 'toggleTable', query: timingsQuery } },
    timeline: { keys: ['L'], help: 'timeline: when each host did what, and which was slowest', action: { type: 'toggleTable', query: timelineQuery } },
    warnings: { keys: ['W'], help: 'warnings and deprecations', action: { type: 'toggleTable', query: warningsQuery } },
    details: { keys: ['i'], help: 'details of the run, with its recap and all notices', action: { type: 'toggleDocument', name: 'details' } },
    rawLog: { keys: ['r'], help: 'raw log, at the selected row', action: { type: 'openRawLog' } },
    history: { keys: ['T'], help: 'history: what is flaky, failing or slower across runs', action: { type: 'toggleTable', query: historyQuery() } },
    comparison: { keys: ['C'], help: 'compare this run with the previous run', action: { type: 'compareWithPrevious' } },
    order: { keys: ['o'], help: 'change the order of the rows in a view', action: { type: 'nextOrder' } },
    commands: { keys: [':'], help: 'open a menu of the views and actions', action: { type: 'openCommands' } },
  },
  'Fixing and following': {
    edit: { keys: ['v'], help: "open the task, or a variable's file, in your editor", action: { type: 'edit' } },
    copyLimit: { keys: ['y r'], help: 'copy a command or a --limit to run the playbook again', action: { type: 'copyLimit' } },
    settle: { keys: ['X'], help: 'in the hosts view, mark a lost handler as dealt with', action: { type: 'settle' } },
    follow: { keys: ['F'], help: 'start or stop following the newest task', action: { type: 'toggleFollowing' } },
    lend: { keys: ['P'], help: 'give the terminal to a running playbook, to answer its prompt', action: { type: 'lendTerminal' } },
  },
  'Leaving, and the terminal': {
    help: { keys: ['?'], help: 'help: list the keys', action: { type: 'toggleDocument', name: 'help' } },
    back: { keys: ['Esc'], help: 'go back: undo a jump or a filter, or close a view', action: { type: 'back' } },
    close: { keys: ['q'], help: 'close the view, or quit if no view is open', action: { type: 'close' } },
    quit: { keys: ['Ctrl-c'], help: 'quit; under playbill run, ask whether to interrupt the command', action: { type: 'quit' } },
    suspend: { keys: ['Ctrl-z'], help: 'suspend, unless a playbook is piped in or running', action: { type: 'suspend' } },
    redraw: { keys: ['Ctrl-l'], help: 'redraw the screen', action: { type: 'redraw' } },
    mouse: { keys: ['M'], help: 'turn the mouse on or off', action: { type: 'toggleMouse' } },
  },
} as const satisfies Record<string, Record<string, Binding>>;

const line = (keys: string, help: string): KeyHelp => ({ keys: keys.split(', '), help });

/** The keys at the top of the help, which are enough to answer most questions about a log. */
export const ESSENTIAL_KEYS = [
  line('j, k', 'move down and up; the arrow keys do the same'),
  line('Enter', 'open the selected row'),
  line('Tab', 'go to the next pane'),
  line('Esc', 'go back one step'),
  line('/', 'find a task by a part of its name'),
  line('@', 'show only one host or group'),
  line('s', 'show only one status, such as changed'),
  line('x', 'collapse the pane, or restore it'),
  line('e', 'go to the next failure'),
  line('!', 'list all failures, grouped by cause'),
  line('J', 'show the result as JSON'),
  line(':', 'open a menu of the views, such as the changes and the timings'),
  line('q', 'close the view, or quit'),
];

interface ViewKeys {
  title: string;
  views: readonly View['name'][];
  keys: readonly KeyHelp[];
}

/** The keys that have a special meaning in some view. The help shows those of the open view below the essentials. */
export const VIEW_KEYS: readonly ViewKeys[] = [
  {
    title: 'In the failures view',
    views: ['failures'],
    keys: [line('Space', 'list the hosts that failed with this cause'), line('y r', 'copy a --limit for those hosts')],
  },
  {
    title: 'In the changes view',
    views: ['changes'],
    keys: [
      line('Space', 'list the variants of the change, and their hosts'),
      line('z', "show all of the change's diffs in full"),
    ],
  },
  {
    title: 'In the hosts view',
    views: ['hosts', 'fleet'],
    keys: [
      line('Enter', 'show only this host in the panes'),
      line('Space', "list the host's tasks, or the group's hosts"),
      line('Tab', 'switch between this run and all recordings of its deployment'),
      line('X', 'mark the handlers and tasks owed to the host as dealt with'),
    ],
  },
  {
    title: 'In the timings and the timeline',
    views: ['timings', 'timeline'],
    keys: [
      line('Tab', 'switch between the timings and the timeline'),
      line('h, l', 'in the timeline, select the previous or the next task'),
      line('[, ]', 'in the timeline, jump back or ahead'),
      line('+, -', 'in the timeline, zoom in or out'),
    ],
  },
  {
    title: 'In the history',
    views: ['history'],
    keys: [
      line('h, l', 'select an earlier or a later run'),
      line('[, ]', 'jump back or ahead by several runs'),
      line('E, e', "select the row's previous or next failure"),
      line('C', "compare the selected run with the row's last good run"),
    ],
  },
  {
    title: 'In a comparison of two runs',
    views: ['comparison'],
    keys: [line('D', 'show how the changes of the two runs differ')],
  },
  {
    title: 'In every list',
    views: [
      'failures',
      'changes',
      'hosts',
      'fleet',
      'timings',
      'timeline',
      'history',
      'comparison',
      'dry-run',
      'field',
      'warnings',
    ],
    keys: [
      line('Enter', "go to the row's result; Esc comes back"),
      line('/', 'find a row'),
      line('r', 'show the row in the raw log'),
      line('y y', 'copy the row'),
    ],
  },
  {
    title: 'In the raw log',
    views: ['rawLog'],
    keys: [
      line('Enter', "go to the line's result; Esc comes back"),
      line('/', 'search the text; n and N go to the other matches'),
      line('w', 'turn line wrapping on or off'),
      line('h, l', 'with wrapping off, scroll left or right'),
    ],
  },
  {
    title: 'In a result, the details and other text',
    views: ['details', 'variants', 'resultDiff'],
    keys: [
      line('/', 'search the text; n and N go to the other matches'),
      line('Enter', 'fold or unfold a section, or open the JSON in a string'),
    ],
  },
  {
    title: 'In the status filter',
    views: ['statusMenu'],
    keys: [line('Enter', 'show only this status'), line('Space', 'tick several statuses')],
  },
];

export const TYPING_KEYS = [
  line('Tab', 'in the / search, switch between names and all output'),
  line('Tab', "in the . search, fill in the selected field's path"),
  line('Backspace', 'delete a character'),
  line('Ctrl-w', 'delete a word'),
  line('Ctrl-u', 'delete the line'),
];

type Groups = typeof COMMAND_GROUPS;
export type BindingName = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

const BINDINGS = Object.assign({}, ...Object.values(COMMAND_GROUPS)) as Record<BindingName, Binding>;
const ACTIONS = new Map(
  Object.values(BINDINGS).flatMap(({ keys, action }) => keys.map((key) => [key, action] as const)),
);

/** The action that a key is bound to. For a two-key sequence, `keys` has a space between them, as in `y y`. */
export const actionOfKeys = (keys: string): Action | undefined => ACTIONS.get(keys);

export const startsChord = (key: string): boolean => [...ACTIONS.keys()].some((keys) => keys.startsWith(`${key} `));

export const bindingOf = (name: BindingName): Binding => BINDINGS[name];

export const keyOf = (name: BindingName): string => BINDINGS[name].keys[0] ?? '';
