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
import { completionScript } from './completion/completion.ts';
import { FLAGS, isKnownFlag, REPORT_NAMES, SHELLS, type Report, type Shell } from './flags.ts';
import { helpText } from './help.ts';

export interface Options {
  /** The files, folders and addresses to read. `-` is standard input. */
  targets: string[];
  filter: Filter;
  run: number | null;
  follows: boolean;
  query: ReportQuery | null;
  project: Project;
  ledger: Ledger;
  /** The report to print, or null to open the explorer. */
  report: Report | null;
  showsAll: boolean;
  masks: boolean;
  setsExitCode: boolean;
  hasMouse: boolean;
  /** True if no input was named, so that playbill opens the latest of this folder's recordings. */
  isAtLatest: boolean;
  isAscii: boolean;
}

/** Parses and checks the command line. For --help, --version and --completion, it prints the text and exits. */
export function parseOptions(): Options {
  const cli = parseCommandLine(FLAGS);
  const { flags, input } = cli;
  if (flags.version) cli.showVersion();
  // meow's own check for unknown flags would print the whole help, and one line is enough.
  const unknown = Object.keys(cli.unnormalizedFlags).find((name) => !isKnownFlag(name));
  if (unknown)
    throw usage(
      `unknown flag ${process.argv.find((word) => word.startsWith('-') && word.includes(unknown)) ?? unknown}`,
    );
  for (const [name, value] of Object.entries(flags))
    if ([value].flat().includes('')) throw usage(`--${name} needs a value`);
  if (flags.completion !== undefined) {
    process.stdout.write(completionScript(shellOf(flags.completion)));
    process.exit(0);
  }

  const reports = REPORT_NAMES.filter((name) => flags[name]);
  if (reports.length > 1) throw usage(`choose one of --${reports.join(' and --')}`);
  const report = reports[0] ?? (process.stdout.isTTY ? null : 'summary');
  const isAtLatest = input.length === 0 && Boolean(process.stdin.isTTY);
  if (isAtLatest && !isFolder(recordingsOf(process.cwd())))
    throw usage('name a log, or pipe one in; playbill run has recorded nothing in this folder');
  const targets = input.length > 0 ? input : [isAtLatest ? recordingsOf(process.cwd()) : '-'];
  if (targets.filter((target) => target === '-').length > 1) throw usage('standard input can be read only once');
  if (flags.follow && targets.length > 1) throw usage('--follow takes one file');
  // A report can wait for a pipe or a job on AWX, because those come to an end.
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
  // Build a matcher only to refuse an invalid regular expression before any input is read.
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

/**
 * Resolves the groups in `--host` from the inventory. The inventory is read this early only if there is a host filter
 * or a report, so that the explorer does not usually wait for it.
 */
export async function withInventory(options: Options): Promise<Options> {
  const { filter, report, project } = options;
  const inventory = filter.hosts || report ? await project.inventory() : null;
  return { ...options, filter: { ...filter, hosts: filter.hosts && hostPattern(filter.hosts.text, inventory) } };
}

/** Parses the flags with meow. For --help, it prints the help and exits. */
export function parseCommandLine<Flags extends AnyFlags>(flags: Flags, argv = process.argv.slice(2)) {
  // Given `pkg`, meow does not look for a package.json, which near a copied bundle would be somebody else's.
  const pkg = { name: manifest.name, version: VERSION, description: manifest.description };
  const settings = { importMeta: import.meta, pkg, flags, argv, autoHelp: false, autoVersion: false, helpIndent: 0 };
  try {
    const cli = meow(settings);
    // Laying out the help takes about a millisecond, so meow gets the text only when it is to be printed.
    if (cli.flags.help) meow(helpText(), settings).showHelp(0);
    return cli;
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

function shellOf(name: string): Shell {
  const shell = SHELLS.find((each) => each === name);
  if (!shell) throw usage(`--completion takes one of ${SHELLS.join(', ')}, not "${name}"`);
  return shell;
}

function outcomeOf(word: string): Outcome {
  const outcome = OUTCOMES.find((each) => each === word.trim().toLowerCase());
  if (!outcome) throw usage(`--status takes ${OUTCOMES.join(', ')}, not "${word}"`);
  return outcome;
}

export const usage = (problem: string) => new UserError(`${problem} (see playbill --help)`);
