import { existsSync } from 'node:fs';
import meow, { type AnyFlags } from 'meow';
import manifest from '../../package.json' with { type: 'json' };
import { runsToCompare } from '../analysis/choice.ts';
import { parsePath } from '../analysis/field/path.ts';
import { hostMatcher, hostPattern, type Filter } from '../analysis/filter.ts';
import {
  changesQuery,
  comparisonQuery,
  fieldQuery,
  historyQuery,
  hostsQuery,
  dryRunQuery,
  type ReportQuery,
} from '../analysis/queries.ts';
import { Project } from '../project/project.ts';
import { Ledger } from '../recorder/ledger.ts';
import { isFolder } from '../sources/disk/folder.ts';
import { recordingsOf } from '../sources/disk/own-store.ts';
import { parsePage } from '../sources/awx/address.ts';
import { UserError } from '../util/limits.ts';
import { VERSION } from '../util/version.ts';
import { OUTCOMES, type Outcome } from '../store/outcome.ts';

const HELP = `
  Usage
    playbill [options] <file | folder | AWX or ARA address | ->...
    ansible-playbook site.yml 2>&1 | playbill
    playbill run [--resume] [--out <dir> [--full]] [--plain] [--] <command>...
    playbill [options]                        open this folder's recordings

  Examples
    playbill install.log                      see what broke; ? lists the keys
    playbill -f run.log                       watch a run that writes the file
    playbill run ansible-playbook site.yml    run it, watch it and record it
    playbill run --resume make deploy         finish a rollout that failed
    ssh bastion cat run.log | playbill        read a log on another machine
    playbill --host 'web*,!web3' run.log      show only some hosts
    playbill -i hosts --by-host run.log       see where each host stands
    playbill --compare monday.log today.log   see how two runs differ
    playbill --changes check.log              review a run of --check --diff
    playbill --field .stdout audit.log        list one value for every host
    playbill --history logs/                  look back over many runs
    playbill --markdown run.log               print a report for a ticket
    playbill http://localhost:8000            choose a playbook from ARA
    playbill 'https://awx/#/jobs/playbook/42' open a job on AWX or AAP

  Input
    --follow, -f      keep reading a growing file, or a running job on AWX
    --project <dir>   where the playbooks and roles are (default: here, or
                      the folder that a recording was made in)
    --inventory, -i <path>
                      the run's inventory: INI, YAML, a folder of them, or the
                      saved output of ansible-inventory --list

  Filters
    --host <pattern>  only these hosts: substrings, globs, ~regexes or groups,
                      separated by commas; ! excludes and & intersects
    --status <list>   only these results, separated by commas: ok, changed,
                      skipped, failed, unreachable, ignored, rescued
    --search <text>   only tasks whose names match; abbreviations and typos work
    --run <n>         only this run, where the input has several (from 1)

  Views (choose one; each also prints with --summary, --markdown or --json)
    --by-host         where each host stands, and the handlers that never ran
    --changes         what the run changed or would change, file by file
    --field <path>    one field on every host; --search chooses the task
    --history         what is flaky, failing, slower or fixed, over many runs
    --compare         how two inputs differ, or the last two runs of one input;
                      with --changes, how a run differs from its dry run

  Reports (choose one; it is printed instead of opening the explorer)
    --summary         plain text; the default when output is not a terminal
    --markdown        the summary as Markdown
    --json            every run, task and result
    --csv             a row for each result, or for each value of --field
    --junit           JUnit XML, for the test tab of Jenkins or GitLab
    --retry           the hosts to run again, one per line

  Options of playbill run, which exits with the command's status
    --resume          also run the handlers that earlier runs of this
                      deployment lost, at their usual place in the play
    --out <dir>       put the recording in this folder, not in your own store;
                      it then holds only the values that Ansible printed
    --full            with --out, keep whole results, as your own store does
    --plain           pass the output through, instead of opening the explorer

  Other options
    --all             do not shorten a report: list every cause, host and line
    --no-mask         do not mask likely secrets in a report
    --exit-code       exit with 1 if the job (or --run) did not pass
    --mouse           start with the mouse on; M turns it on or off
    --ascii           draw with ASCII characters only
    --help, -h        print this help
    --version         print the version

  Exit status
    0   the input was read, even if the run in it failed
    1   --exit-code: the job did not pass; --retry: it lists no host
    2   wrong usage, unreadable input, or output that could not be written
    3   --retry: hosts that need a re-run may be missing from the list
    70  a bug in playbill

  Environment
    Editor    VISUAL, EDITOR
    Terminal  NO_COLOR, TERM, TMUX, LC_ALL, LC_CTYPE, LANG
    Files     TMPDIR, for the copy of piped, compressed or followed input;
              XDG_STATE_HOME and HOME, for recordings; XDG_CACHE_HOME, for
              compiled code that makes the next start quicker
    Run       PATH, for python3; ANSIBLE_CONFIG and ANSIBLE_HOME, for the
              become plugins that Ansible would find
    AWX       CONTROLLER_OAUTH_TOKEN (or CONTROLLER_TOKEN), CONTROLLER_USERNAME,
              CONTROLLER_PASSWORD, CONTROLLER_HOST, CONTROLLER_VERIFY_SSL, each
              also with TOWER_ for CONTROLLER_; CONTROLLER_REQUEST_TIMEOUT,
              AWXKIT_API_BASE_PATH, CONTROLLER_OPTIONAL_API_URLPATTERN_PREFIX
    ARA       ARA_API_USERNAME, ARA_API_PASSWORD, ARA_API_SERVER, ARA_API_CA,
              ARA_API_CERT, ARA_API_KEY, ARA_API_INSECURE, ARA_API_TIMEOUT
    Network   https_proxy, http_proxy, all_proxy, no_proxy,
              REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE
`;

export const FLAGS = {
  host: { type: 'string' },
  status: { type: 'string' },
  search: { type: 'string' },
  run: { type: 'string' },
  follow: { type: 'boolean', shortFlag: 'f' },
  compare: { type: 'boolean' },
  changes: { type: 'boolean' },
  history: { type: 'boolean' },
  field: { type: 'string' },
  project: { type: 'string' },
  inventory: { type: 'string', shortFlag: 'i', isMultiple: true },
  byHost: { type: 'boolean' },
  summary: { type: 'boolean' },
  markdown: { type: 'boolean' },
  json: { type: 'boolean' },
  csv: { type: 'boolean' },
  junit: { type: 'boolean' },
  retry: { type: 'boolean' },
  all: { type: 'boolean' },
  mask: { type: 'boolean', default: true },
  exitCode: { type: 'boolean' },
  mouse: { type: 'boolean' },
  ascii: { type: 'boolean' },
  help: { type: 'boolean', shortFlag: 'h' },
  version: { type: 'boolean' },
} as const;

const ALIASES = ['f', 'h', 'i', 'by-host', 'exit-code', 'no-mask'];

export const isKnownFlag = (name: string): boolean => Object.hasOwn(FLAGS, name) || ALIASES.includes(name);

const REPORTS = ['summary', 'markdown', 'json', 'csv', 'junit', 'retry'] as const;

export interface Options {
  /** `-` is standard input. */
  targets: string[];
  filter: Filter;
  run: number | null;
  follows: boolean;
  query: ReportQuery | null;
  project: Project;
  ledger: Ledger;
  /** Null for the explorer. */
  report: (typeof REPORTS)[number] | null;
  showsAll: boolean;
  masks: boolean;
  setsExitCode: boolean;
  hasMouse: boolean;
  isAtLatest: boolean;
  isAscii: boolean;
}

/** Prints and exits for --help and --version. */
export function parseOptions(): Options {
  const cli = parseCommandLine(FLAGS);
  const { flags, input } = cli;
  if (flags.help) cli.showHelp(0);
  if (flags.version) cli.showVersion();
  // meow's own refusal prints the whole help, where one line is wanted.
  const unknown = Object.keys(cli.unnormalizedFlags).find((name) => !isKnownFlag(name));
  if (unknown)
    throw usage(
      `unknown flag ${process.argv.find((word) => word.startsWith('-') && word.includes(unknown)) ?? unknown}`,
    );
  for (const [name, value] of Object.entries(flags))
    if ([value].flat().includes('')) throw usage(`--${name} needs a value`);

  const reports = REPORTS.filter((name) => flags[name]);
  if (reports.length > 1) throw usage(`choose one of --${reports.join(' and --')}`);
  const report = reports[0] ?? (process.stdout.isTTY ? null : 'summary');
  const isAtLatest = input.length === 0 && Boolean(process.stdin.isTTY);
  if (isAtLatest && !isFolder(recordingsOf(process.cwd())))
    throw usage('name a log, or pipe one in; playbill run has recorded nothing in this folder');
  const targets = input.length > 0 ? input : [isAtLatest ? recordingsOf(process.cwd()) : '-'];
  if (targets.filter((target) => target === '-').length > 1) throw usage('standard input can be read only once');
  if (flags.follow && targets.length > 1) throw usage('--follow takes one file');
  // A pipe and a job on AWX come to an end.
  if (flags.follow && report && targets[0] !== '-' && !parsePage(targets[0] ?? ''))
    throw usage('--follow needs the explorer, since a report of a growing file would never be printed');
  if (flags.compare && (targets.length > 2 || flags.follow)) throw usage('--compare takes one or two finished inputs');
  const { compare, changes, field, history, byHost } = flags;
  const asked = { compare, changes: changes && !compare, field, history, 'by-host': byHost };
  const [question, ...others] = Object.entries(asked).flatMap(([name, value]) => (value ? name : []));
  if (others.length > 0) throw usage(`choose one of --${[question, ...others].join(' and --')}`);
  if (flags.compare && flags.retry) throw usage('--retry is about one run, so it does not go with --compare');
  if (question && (report === 'retry' || report === 'junit' || (report === 'csv' && question !== 'field')))
    throw usage(`--${question} prints with --summary, --markdown or --json, and not with --${report}`);
  if (flags.run !== undefined && !/^[1-9]\d*$/.test(flags.run))
    throw usage(`--run takes a number from 1, not "${flags.run}"`);

  const run = flags.run === undefined ? null : Number(flags.run);
  const hosts = flags.host === undefined ? null : hostPattern(flags.host);
  // This refuses a wrong regular expression now, and not once the input has been read.
  hostMatcher(hosts, []);

  return {
    targets,
    filter: {
      hosts,
      outcomes: flags.status === undefined ? null : new Set(flags.status.split(',').map(outcomeOf)),
      search: flags.search ?? null,
    },
    run,
    follows: Boolean(flags.follow),
    query: queryOf(flags, run),
    project: new Project(
      flags.project === undefined ? undefined : folderOf(flags.project),
      flags.inventory?.map(inventoryOf),
    ),
    ledger: new Ledger(),
    report,
    showsAll: Boolean(flags.all),
    masks: flags.mask,
    setsExitCode: Boolean(flags.exitCode),
    hasMouse: Boolean(flags.mouse),
    isAtLatest,
    isAscii: usesAscii(flags.ascii),
  };
}

export const usesAscii = (flag = false): boolean =>
  flag || !/utf-?8/i.test(process.env.LC_ALL || process.env.LC_CTYPE || process.env.LANG || '');

/** The host filter may name groups. Only then, or for a report, is the inventory read before anything is shown. */
export async function withInventory(options: Options): Promise<Options> {
  const { filter, report, project } = options;
  const inventory = filter.hosts || report ? await project.inventory() : null;
  return { ...options, filter: { ...filter, hosts: filter.hosts && hostPattern(filter.hosts.text, inventory) } };
}

export function parseCommandLine<Flags extends AnyFlags>(flags: Flags, argv = process.argv.slice(2)) {
  // Given `pkg`, meow does not look for a package.json, which near a copied bundle would be somebody else's.
  const pkg = { name: manifest.name, version: VERSION, description: manifest.description };
  try {
    return meow(HELP, {
      importMeta: import.meta,
      pkg,
      flags,
      argv,
      autoHelp: false,
      autoVersion: false,
      helpIndent: 0,
    });
  } catch (error) {
    throw usage((error as Error).message);
  }
}

function queryOf(
  flags: ReturnType<typeof parseCommandLine<typeof FLAGS>>['flags'],
  run: number | null,
): ReportQuery | null {
  if (flags.field !== undefined) return fieldQuery({ path: parsePath(flags.field), tasks: null });
  if (flags.history) return historyQuery(run ?? Infinity);
  if (flags.compare) return (flags.changes ? dryRunQuery : comparisonQuery)((store) => runsToCompare(store, run));
  if (flags.byHost) return hostsQuery;
  return flags.changes ? changesQuery : null;
}

function folderOf(path: string): string {
  if (isFolder(path)) return path;
  throw usage(`--project takes a folder, and "${path}" is not one`);
}

function inventoryOf(path: string): string {
  if (existsSync(path)) return path;
  throw usage(`--inventory takes a file or a folder, and there is no "${path}"`);
}

function outcomeOf(word: string): Outcome {
  const outcome = OUTCOMES.find((each) => each === word.trim().toLowerCase());
  if (!outcome) throw usage(`--status takes ${OUTCOMES.join(', ')}, not "${word}"`);
  return outcome;
}

export const usage = (problem: string) => new UserError(`${problem} (see playbill --help)`);
