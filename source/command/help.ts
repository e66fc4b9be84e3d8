import { wrap } from '../util/width.ts';
import { FLAG_GROUPS, spelled, type SpelledFlag } from './flags.ts';

/** A part of --help and of the man page. Each row is a term, such as a flag, and its explanation. */
export interface HelpSection {
  title: string;
  remark?: string;
  rows: readonly (readonly [term: string, text: string])[];
  /** The width that --help gives the terms. A longer term gets a line of its own. */
  termWidth: number;
}

export const USAGE = [
  'playbill [options] <file | folder | AWX or ARA address | ->...',
  'ansible-playbook site.yml 2>&1 | playbill',
  'playbill run [--resume] [--out <dir> [--full]] [--plain] [--] <command>...',
];

const EXAMPLES: HelpSection['rows'] = [
  ['playbill install.log', 'explore a log; ? lists the keys'],
  ["playbill --host 'web*,!web3' run.log", 'show only some hosts'],
  ['ssh bastion cat run.log | playbill', 'read a log on another machine'],
  ['playbill -f run.log', 'watch a run that writes the file'],
  ['playbill run ansible-playbook site.yml', 'run it, watch it and record it'],
  ['playbill', "open this folder's recordings"],
  ['playbill run --resume make deploy', 'finish a rollout that failed'],
  ['playbill -i hosts --by-host run.log', 'see which hosts finished'],
  ['playbill --compare monday.log today.log', 'see how two runs differ'],
  ['playbill --changes check.log', 'review a run of --check --diff'],
  ['playbill --field .stdout audit.log', 'list one value for every host'],
  ['playbill --history logs/', 'look back over many runs'],
  ['playbill --markdown run.log', 'print a report for a ticket'],
  ['playbill http://localhost:8000', 'choose a playbook from ARA'],
  ["playbill 'https://awx/#/jobs/playbook/42'", 'open a job on AWX or AAP'],
];

const EXIT_STATUSES: HelpSection['rows'] = [
  ['0', 'the input was read, even if the run in it failed'],
  ['1', 'with --exit-code, the job did not pass; with --retry, no host is listed'],
  ['2', 'wrong usage, unreadable input, or output that could not be written'],
  ['3', 'with --retry, the list may lack hosts that need another run'],
  ['70', 'a bug in playbill'],
];

const ENVIRONMENT: HelpSection['rows'] = [
  ['Editor', 'VISUAL, EDITOR'],
  ['Terminal', 'NO_COLOR, TERM, LC_ALL, LC_CTYPE, LANG; TMUX, STY and TERM_PROGRAM, to choose a way to copy'],
  [
    'Files',
    'TMPDIR, for the copy of piped, compressed or followed input; XDG_STATE_HOME and HOME, for recordings; XDG_CACHE_HOME, for compiled code that makes the next start quicker',
  ],
  ['Run', 'PATH, for python3; ANSIBLE_CONFIG and ANSIBLE_HOME, for the become plugins that Ansible would find'],
  [
    'AWX',
    'CONTROLLER_OAUTH_TOKEN (or CONTROLLER_TOKEN), CONTROLLER_USERNAME, CONTROLLER_PASSWORD, CONTROLLER_HOST, CONTROLLER_VERIFY_SSL, each also with TOWER_ for CONTROLLER_; CONTROLLER_REQUEST_TIMEOUT, AWXKIT_API_BASE_PATH, CONTROLLER_OPTIONAL_API_URLPATTERN_PREFIX',
  ],
  [
    'ARA',
    'ARA_API_USERNAME, ARA_API_PASSWORD, ARA_API_SERVER, ARA_API_CA, ARA_API_CERT, ARA_API_KEY, ARA_API_INSECURE, ARA_API_TIMEOUT',
  ],
  ['Network', 'https_proxy, http_proxy, all_proxy, no_proxy, REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE'],
];

const termOf = (flag: SpelledFlag) =>
  flag.spellings.join(', ') + (flag.type === 'string' ? ` <${flag.valueName}>` : '');

export const helpSections = (): HelpSection[] => [
  { title: 'Examples', rows: EXAMPLES, termWidth: 42 },
  ...FLAG_GROUPS.map(({ flags, ...heading }) => ({
    ...heading,
    rows: spelled(flags).map((flag) => [termOf(flag), flag.text] as const),
    termWidth: 18,
  })),
  { title: 'Exit status', rows: EXIT_STATUSES, termWidth: 4 },
  { title: 'Environment', rows: ENVIRONMENT, termWidth: 10 },
];

const [WIDTH, INDENT] = [80, '    '];

function linesOf({ title, remark, rows, termWidth }: HelpSection): string[] {
  const lines = rows.flatMap(([term, text]) => {
    // `wrap` ends each line with a space. It gets one extra column for that space, which is then trimmed.
    const texts = wrap(`${text} `, WIDTH - INDENT.length - termWidth + 1).map((line) => line.trimEnd());
    if (term.length >= termWidth) texts.unshift('');
    return texts.map((line, index) => INDENT + (index === 0 ? term : '').padEnd(termWidth) + line);
  });
  return [`  ${title}${remark ? ` (${remark})` : ''}`, ...lines, ''];
}

export const helpText = (): string =>
  ['', '  Usage', ...USAGE.map((line) => INDENT + line), '', ...helpSections().flatMap(linesOf)].join('\n');
