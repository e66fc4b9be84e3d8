interface Binding {
  keys: readonly string[];
  help: string;
}

/** Every key. The footer, the help screen and docs/keys.md are all made from this. */
export const KEY_GROUPS = {
  Move: {
    down: { keys: ['j', 'Down'], help: 'down' },
    up: { keys: ['k', 'Up'], help: 'up' },
    halfDown: { keys: ['Ctrl-d'], help: 'half a page down' },
    halfUp: { keys: ['Ctrl-u'], help: 'half a page up' },
    pageDown: { keys: ['PgDn'], help: 'a page down' },
    pageUp: { keys: ['PgUp'], help: 'a page up' },
    top: { keys: ['g', 'Home'], help: 'to the top' },
    bottom: { keys: ['G', 'End'], help: 'to the bottom' },
    nextFailure: { keys: ['e'], help: 'next failure' },
    previousFailure: { keys: ['E'], help: 'previous failure' },
  },
  Panes: {
    open: { keys: ['Enter'], help: 'go in, or to the result; open JSON in a string' },
    unfold: { keys: ['l', 'Right'], help: 'unfold, or go in' },
    fold: { keys: ['h', 'Left'], help: 'fold, or go out' },
    toggle: { keys: ['Space'], help: 'fold or unfold one node' },
    foldAll: { keys: ['-'], help: 'fold all nodes' },
    unfoldAll: { keys: ['='], help: 'unfold all nodes' },
    nextPane: { keys: ['Tab'], help: 'next pane; in the finder, names or all output' },
    previousPane: { keys: ['Shift-Tab'], help: 'previous pane' },
    plays: { keys: ['1'], help: 'the plays' },
    tasks: { keys: ['2'], help: 'the tasks' },
    hosts: { keys: ['3'], help: 'the hosts' },
    result: { keys: ['4'], help: 'the result' },
    collapse: { keys: ['x'], help: 'collapse or restore the pane' },
    zoom: { keys: ['z'], help: 'zoom the pane, with no side borders' },
    wrap: { keys: ['w'], help: 'wrap long lines or not' },
  },
  Find: {
    search: { keys: ['/'], help: 'find a task, play or host; in a result or the raw log, its text' },
    nextMatch: { keys: ['n'], help: 'next match' },
    previousMatch: { keys: ['N'], help: 'previous match' },
    regex: { keys: ['Ctrl-r'], help: 'search all output by regular expression, or literally' },
    hostFilter: { keys: ['@'], help: 'filter by host' },
    statusFilter: { keys: ['s'], help: 'filter by status' },
    runs: { keys: ['R'], help: 'choose a run' },
  },
  Ask: {
    failures: { keys: ['!'], help: 'failures by cause' },
    timings: { keys: ['t'], help: 'where the time went' },
    overview: { keys: ['H'], help: 'what happened on each host' },
    warnings: { keys: ['W'], help: 'warnings and deprecations' },
    details: { keys: ['i'], help: "the run's details and recap" },
    raw: { keys: ['r'], help: 'the raw log at this line' },
    changes: { keys: ['C'], help: 'what changed since the run before' },
    order: { keys: ['o'], help: 'change the order of a table' },
    group: { keys: ['c'], help: 'group hosts with the same result' },
    mark: { keys: ['d'], help: 'mark a result, then compare another with it' },
    copyValue: { keys: ['y y'], help: 'copy the value' },
    copyPath: { keys: ['y p'], help: 'copy its jq path' },
  },
  Live: {
    follow: { keys: ['F'], help: 'follow the newest task or not' },
    handOver: { keys: ['P'], help: 'give the terminal to a piped playbook, to answer its prompt' },
  },
  Leave: {
    help: { keys: ['?'], help: 'these keys' },
    back: { keys: ['Esc'], help: 'undo one layer: a view, zoom, a search, a filter; never quits' },
    close: { keys: ['q'], help: 'close the view, else quit' },
    quit: { keys: ['Ctrl-c'], help: 'quit at once' },
    suspend: { keys: ['Ctrl-z'], help: 'suspend, unless a pipe is being read' },
    redraw: { keys: ['Ctrl-l'], help: 'draw the screen again' },
  },
} as const satisfies Record<string, Record<string, Binding>>;

type Groups = typeof KEY_GROUPS;
export type Action = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

const BINDINGS = Object.values(KEY_GROUPS).flatMap((group) => Object.entries(group) as [Action, Binding][]);
const ACTIONS = new Map(BINDINGS.flatMap(([action, { keys }]) => keys.map((key) => [key, action] as const)));

export const actionOf = (keys: string): Action | undefined => ACTIONS.get(keys);

export const startsChord = (key: string): boolean => [...ACTIONS.keys()].some((keys) => keys.startsWith(`${key} `));

export const keyOf = (action: Action): string => BINDINGS.find(([each]) => each === action)?.[1].keys[0] ?? '';

/** An action in the footer, and what it is called there. */
export type Hint = readonly [Action, string];
