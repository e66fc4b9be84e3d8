// What is done with each input. A new report or view gets a row here.

/** The flags of each report. */
export const REPORTS = [
  '--summary',
  '--markdown --all',
  '--json',
  '--csv',
  '--junit',
  '--retry',
  '--changes --summary --all',
  '--field .msg --summary',
  '--field .msg --csv',
  '--history --summary --all',
  '--compare --summary --all',
  '--compare --changes --summary --all',
  '--by-host --markdown --all',
];

export interface Visit {
  name: string;
  /** The keys to press, separated by spaces. Each is timed by itself. */
  keys: string;
  /** Text that one of the keys must bring to the screen, so that a visit cannot miss its view unnoticed. */
  shows: RegExp;
}

/** The views to visit. Each visit starts from the panes, with the selection where the previous visit left it. */
export const VISITS: Visit[] = [
  { name: 'the result', keys: '4 = G -', shows: /4 Result/ },
  { name: 'JSON text', keys: 'J G J', shows: /Result as JSON|No result is selected/ },
  { name: 'going to a field', keys: '. m', shows: /Go to a field|No result is selected/ },
  { name: 'the field', keys: 'Field Space', shows: /─ \.msg/ },
  { name: 'groups', keys: 'c c', shows: /3 Hosts.*(?:group|no fields)/ },
  { name: 'failures', keys: '! Space G', shows: /Failures: \d/ },
  { name: 'changes', keys: 'D Space z', shows: /─ Changes/ },
  { name: 'the history', keys: 'T j', shows: /History: / },
  { name: 'timings', keys: 't', shows: /Timings/ },
  { name: 'the timeline', keys: 'L j l + ] e o G', shows: /\[Timeline\]/ },
  { name: 'hosts', keys: 'H Space', shows: /Hosts: \d/ },
  { name: 'warnings', keys: 'W', shows: /Warnings: \d/ },
  { name: 'details', keys: 'i', shows: /─ This run/ },
  { name: 'the raw log', keys: 'r', shows: /Raw log|no raw log/ },
  { name: 'the comparison', keys: 'C D', shows: /Comparing run/ },
  { name: 'the finders', keys: '/ e Tab', shows: /Search all output: .*lines?/ },
  { name: 'two results', keys: 'd R Up Enter d', shows: /Two results compared/ },
  { name: 'the panes', keys: 'R End Enter 3 G e 2 G', shows: /2 Tasks/ },
  { name: 'the roles', keys: '= k Space - g', shows: /2 Tasks/ },
  { name: 'the filters', keys: '@ n Enter s Down Enter', shows: /Filter: host \S+ . status failed/ },
];
