// The one table of flags. The parser, --help, the man page and the shells' completions are all made from it.
import { OUTCOMES } from '../store/outcome.ts';

export const SHELLS = ['bash', 'zsh', 'fish'] as const;
export type Shell = (typeof SHELLS)[number];

/** What a shell offers as a flag's value: paths, one of some words, or several of them with commas between. */
export type Offer = 'nothing' | 'paths' | 'folders' | { oneOf: readonly string[] } | { listOf: readonly string[] };

/** meow's settings for a flag, and what the user is told about it. */
export type Flag = { shortFlag?: string; text: string } & (
  { type: 'boolean'; default?: true } | { type: 'string'; isMultiple?: true; valueName: string; offer: Offer }
);

export type Flags = Record<string, Flag>;

const toggle = (text: string) => ({ type: 'boolean', text }) as const;
const withValue = (valueName: string, offer: Offer, text: string) =>
  ({ type: 'string', valueName, offer, text }) as const;

const INPUT = {
  follow: { ...toggle('keep reading a file that is growing, or a job that is running on AWX'), shortFlag: 'f' },
  project: withValue(
    'dir',
    'folders',
    'the folder of the playbooks and roles; the default is the current folder, or the one in which a recording was made',
  ),
  inventory: {
    ...withValue('path', 'paths', "the run's inventory: a file, a folder, or the output of ansible-inventory --list"),
    shortFlag: 'i',
    isMultiple: true,
  },
} as const satisfies Flags;

const FILTERS = {
  host: withValue(
    'pattern',
    'nothing',
    'show only these hosts; give parts of names, globs, ~regexes or groups, separated by commas (! excludes and & intersects)',
  ),
  status: withValue(
    'list',
    { listOf: OUTCOMES },
    `show only results with these statuses; separate them by commas (${OUTCOMES.join(', ')})`,
  ),
  search: withValue('text', 'nothing', 'show only tasks whose names match; abbreviations and typing errors work'),
  run: withValue('n', 'nothing', 'show only this run of an input that has several; the first is 1'),
} as const satisfies Flags;

const VIEWS = {
  byHost: toggle('show which hosts finished, and which handlers never ran'),
  changes: toggle('show what the run changed or would change, file by file'),
  field: withValue('path', 'nothing', 'show one field of a result on every host; --search chooses the task'),
  history: toggle('show what is flaky, failing, slower or fixed over many runs'),
  compare: toggle(
    'show how two inputs differ, or the last two runs of one input; with --changes, show how a run differs from its dry run',
  ),
} as const satisfies Flags;

const REPORTS = {
  summary: toggle('print a summary as plain text; this is the default when the output is not a terminal'),
  markdown: toggle('print the summary as Markdown'),
  json: toggle('print every run, task and result as JSON'),
  csv: toggle('print a CSV row for each result, or for each value of --field'),
  junit: toggle('print JUnit XML, for the test tab of Jenkins or GitLab'),
  retry: toggle('print the hosts that need another run, one on each line'),
} as const satisfies Flags;

const RECORDING = {
  resume: toggle(
    'also run the handlers that earlier runs notified but never ran; only runs with the same folder, playbooks and inventories count',
  ),
  out: withValue(
    'dir',
    'folders',
    'put the recording in this folder; it then holds only the values that Ansible printed',
  ),
  full: toggle('with --out, keep whole results; treat that recording as secret'),
  plain: toggle("pass the command's output through, instead of opening the explorer"),
} as const satisfies Flags;

const OTHERS = {
  all: toggle('do not shorten a report; list every cause, host and line'),
  mask: { ...toggle('do not mask likely secrets in a report'), default: true },
  exitCode: toggle('exit with 1 if the logged job did not pass; with --run, judge only that run'),
  mouse: toggle('start with the mouse on; M turns it on or off'),
  ascii: toggle('draw with ASCII characters only'),
  completion: withValue('shell', { oneOf: SHELLS }, 'print a completion script for bash, zsh or fish'),
  help: { ...toggle('print the help'), shortFlag: 'h' },
  version: toggle('print the version and the commit'),
} as const satisfies Flags;

export const FLAGS = { ...INPUT, ...FILTERS, ...VIEWS, ...REPORTS, ...OTHERS };

/** The flags that may come between `playbill run` and the user's command. */
export const RUN_FLAGS = { ...RECORDING, mouse: OTHERS.mouse, ascii: OTHERS.ascii, help: OTHERS.help };

export type Report = keyof typeof REPORTS;
export const REPORT_NAMES = Object.keys(REPORTS) as Report[];

export const FLAG_GROUPS: readonly { title: string; remark?: string; flags: Flags }[] = [
  { title: 'Input', flags: INPUT },
  { title: 'Filters', flags: FILTERS },
  { title: 'Views', remark: 'choose one; each also prints with --summary, --markdown or --json', flags: VIEWS },
  { title: 'Reports', remark: 'choose one; it is printed instead of opening the explorer', flags: REPORTS },
  { title: 'Options of playbill run', remark: "it exits with the command's status", flags: RECORDING },
  { title: 'Other options', flags: OTHERS },
];

/** A flag with the ways in which it is typed. */
export type SpelledFlag = Flag & { long: string; spellings: string[] };

/** Adds each flag's spellings. `byHost` is typed as `--by-host`, and `mask`, which is on by default, as `--no-mask`. */
export const spelled = (flags: Flags): SpelledFlag[] =>
  Object.entries(flags).map(([name, flag]) => {
    const long = `${'default' in flag ? 'no-' : ''}${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return { ...flag, long, spellings: [`--${long}`, ...(flag.shortFlag ? [`-${flag.shortFlag}`] : [])] };
  });

/** Whether a name, without its leading dashes, is a flag's. Keys such as `byHost` count, because meow reports them. */
export const isKnownFlag = (name: string): boolean =>
  Object.hasOwn(FLAGS, name) || spelled(FLAGS).some(({ long, shortFlag }) => name === long || name === shortFlag);

/** The start of a flag's text, which is short enough for a shell's menu of completions. */
export const summaryOf = ({ text }: Flag): string => text.replace(/[;:].*/, '');
