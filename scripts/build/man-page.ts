// The man page, in roff. Apart from its description, it says what --help says.
import manifest from '../../package.json' with { type: 'json' };
import { helpSections, USAGE, type HelpSection } from '../../source/command/help.ts';

const DESCRIPTION = [
  'playbill opens an Ansible log in the terminal, with collapsible panes of plays, tasks and hosts, and a viewer for ' +
    "each host's JSON result. If the run failed, it opens at the cause. When its output is not a terminal, it prints a " +
    'summary instead.',
  'Move with the arrow keys, open a row with Enter, and go back with Esc. Press / to find a task, @ to filter by host, ' +
    '! to list the failures, ? to see every key, and q to quit.',
  'playbill run starts a command and records each ansible-playbook that it runs, with whole results. To open those ' +
    'recordings later, run playbill with no arguments in the same folder.',
];

/** Left alone, roff would turn these into typographic marks, and a command could not be copied from the page. */
const ESCAPES: Record<string, string> = { '\\': '\\e', '-': '\\-', "'": '\\(aq', '~': '\\(ti' };

/** `\&` keeps a leading full stop from being read as a macro. */
const escaped = (text: string) => `\\&${text.replace(/[\\'~-]/g, (char) => ESCAPES[char] ?? char)}`;

const linesOf = ({ title, remark, rows }: HelpSection) => [
  `.SH ${title.toUpperCase()}`,
  ...(remark ? [escaped(`(${remark})`)] : []),
  ...rows.flatMap(([term, text]) => ['.TP', `\\fB${escaped(term)}\\fR`, escaped(text)]),
];

/** `date` is that of the commit, so that a build gives the same page on any day. */
export const manPage = (date: string): string =>
  [
    `.TH PLAYBILL 1 ${date} "playbill ${manifest.version}"`,
    '.nh',
    '.ad l',
    '.SH NAME',
    `playbill \\- ${manifest.description}`,
    '.SH SYNOPSIS',
    USAGE.map(escaped).join('\n.br\n'),
    '.SH DESCRIPTION',
    DESCRIPTION.map(escaped).join('\n.PP\n'),
    ...helpSections().flatMap(linesOf),
    '.SH SEE ALSO',
    '.BR ansible\\-playbook (1).',
    "The full manual is in the docs folder of playbill's repository.\n",
  ].join('\n');
