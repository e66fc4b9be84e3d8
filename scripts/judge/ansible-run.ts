// Runs a generated project with real Ansible, and collects its log and the facts that playbill is checked against.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { seeded } from '../random.ts';
import { generateProject, type Project } from './playbook.ts';

interface TaskEvent {
  task: string;
  inRescuedBlock: boolean;
  /** The task is inside a block with an `always` section, or its play has `force_handlers`. */
  inBlockWithAlways: boolean;
  /** A failure of the task can stop other hosts, through `run_once`, `any_errors_fatal` or `max_fail_percentage`. */
  stopsOthers: boolean;
}

export interface FailureEvent extends TaskEvent {
  kind: 'failure';
  host: string;
  /** The recap counter that Ansible raised for this failure. `dark` is Ansible's name for unreachable. */
  counted: 'failures' | 'dark' | 'rescued' | 'ignored' | null;
  isHandler: boolean;
  isInclude: boolean;
  isRunOnce: boolean;
}

/** One event of a run, as written by the judge's callback plugin, fixtures/judge/callback_plugins/witness.py. */
export type Event =
  | { kind: 'play' }
  /** 'planned' lists all the hosts of a play. 'batch' lists the hosts of one serial batch that started. */
  | { kind: 'planned' | 'batch'; play: string; hosts: string[] }
  /** A handler was still notified on the host when its batch ended, so it never ran. */
  | { kind: 'pending'; host: string; handler: string }
  | { kind: 'passed'; host: string; task: string; isHandler: boolean }
  | ({ kind: 'meta'; action: string } & TaskEvent)
  /** Ansible searched for the role of an `include_role` and did not find it. */
  | ({ kind: 'missing-role' } & TaskEvent)
  | FailureEvent;

/** One real run of Ansible: the path of its log, and Ansible's own account of what happened. */
export interface AnsibleRun {
  seed: number;
  setting: string;
  folder: string;
  log: string;
  exitStatus: number;
  retryHosts: string[];
  events: Event[];
}

/** One way of configuring Ansible's output. */
interface Setting {
  name: string;
  flags?: string[];
  env?: Record<string, string>;
  /** The setting needs a collection or ansible-runner, which the judge expects only in Debian's installation. */
  needsDebian?: boolean;
}

const SETTINGS: Setting[] = [
  { name: 'default' },
  { name: 'default' },
  { name: 'stdout-only' },
  { name: 'colour', flags: ['-v'], env: { ANSIBLE_FORCE_COLOR: '1' } },
  { name: 'vvv', flags: ['-vvv'] },
  { name: 'yaml', flags: ['-vv'], env: { ANSIBLE_CALLBACK_RESULT_FORMAT: 'yaml' } },
  { name: 'no-skipped', env: { ANSIBLE_DISPLAY_SKIPPED_HOSTS: '0' } },
  { name: 'no-ok', env: { ANSIBLE_DISPLAY_OK_HOSTS: '0', ANSIBLE_DISPLAY_SKIPPED_HOSTS: '0' } },
  { name: 'log-path', env: { ANSIBLE_LOG_PATH: 'ansible.log' } },
  { name: 'debug', flags: ['-v'], env: { ANSIBLE_STDOUT_CALLBACK: 'ansible.posix.debug' }, needsDebian: true },
  { name: 'json', env: { ANSIBLE_STDOUT_CALLBACK: 'ansible.posix.json' }, needsDebian: true },
  { name: 'jsonl', env: { ANSIBLE_STDOUT_CALLBACK: 'ansible.posix.jsonl' }, needsDebian: true },
  { name: 'runner', needsDebian: true },
];

export const DEBIAN_BIN = '/usr/bin';

const fixture = (path: string) => fileURLToPath(new URL(`../../fixtures/${path}`, import.meta.url));
const linesOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : []);

/**
 * Generates the project for `seed`, and runs it in `folder` with the Ansible in `bin`. `wrapper` is a command to put in
 * front, such as `playbill run`. If the folder already holds a finished run, returns that without running Ansible.
 */
export async function runSeed(seed: number, bin: string, folder: string, wrapper: string[] = []): Promise<AnsibleRun> {
  const saved = join(folder, 'recording.json');
  if (existsSync(saved)) return JSON.parse(readFileSync(saved, 'utf8')) as AnsibleRun;

  const random = seeded(seed);
  const project = generateProject(random);
  writeProject(project, folder);
  const setting = random.pick(SETTINGS.filter(({ needsDebian }) => bin === DEBIAN_BIN || !needsDebian));
  const exitStatus = await runAnsible(setting, project.limit, bin, folder, wrapper);
  const log = join(folder, setting.env?.ANSIBLE_LOG_PATH ?? 'output.log');
  // Most logs lose the line that names the retry file. Few people turn retry files on, and that line would tell
  // playbill that the run failed.
  if (random.chance(85)) writeFileSync(log, readFileSync(log, 'utf8').replace(/^.*to retry, use: .*\n/m, ''));

  const ansibleRun: AnsibleRun = {
    seed,
    setting: setting.name,
    folder,
    log,
    exitStatus,
    retryHosts: linesOf(join(folder, 'site.retry')),
    events: eventsIn(folder),
  };
  writeFileSync(saved, JSON.stringify(ansibleRun));
  return ansibleRun;
}

export const eventsIn = (folder: string): Event[] =>
  linesOf(join(folder, 'witness.jsonl')).map((line) => JSON.parse(line) as Event);

export function writeProject({ files, settings }: Project, folder: string): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), stringify(content, { aliasDuplicateObjects: false }));
  }
  writeFileSync(join(folder, 'ansible.cfg'), ['[defaults]', ...settings, ''].join('\n'));
}

export async function runAnsible(
  setting: Setting,
  limit: string | null,
  bin: string,
  folder: string,
  wrapper: string[],
): Promise<number> {
  const inventory = join(folder, 'hosts.yml');
  const [program, args] =
    setting.name === 'runner'
      ? ['ansible-runner', ['run', '.', '--project-dir', '.', '--inventory', inventory, '-p', 'site.yml', '--json']]
      : ['ansible-playbook', ['-i', inventory, 'site.yml', ...(setting.flags ?? [])]];
  const env = {
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: folder,
    LC_ALL: 'C.UTF-8',
    ANSIBLE_NOCOWS: '1',
    ANSIBLE_SSH_EXECUTABLE: fixture('playbooks/no-route'),
    ANSIBLE_CALLBACK_PLUGINS: fixture('judge/callback_plugins'),
    ANSIBLE_ACTION_PLUGINS: fixture('judge/action_plugins'),
    WITNESS_FILE: join(folder, 'witness.jsonl'),
    ...setting.env,
  };
  const output = openSync(join(folder, 'output.log'), 'w');
  const errors = setting.name === 'stdout-only' ? 'ignore' : output;
  const [first = '', ...words] = [
    ...wrapper,
    join(bin, program),
    ...args,
    ...(limit === null ? [] : ['--limit', limit]),
  ];
  const child = spawn(first, words, { cwd: folder, env, stdio: ['ignore', output, errors] });
  const [status] = (await once(child, 'exit').finally(() => closeSync(output))) as [number | null];
  if (status === null) throw new Error(`${program} was killed in ${folder}`);
  return status;
}
