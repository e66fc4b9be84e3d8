// A small project for `playbill run`, with a home folder of its own.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { stringify } from 'yaml';
import { BUNDLE, PLAYBILL } from '../../scripts/pty.ts';
import { fixturePath, folderWith, playbill } from '../support/read.ts';
import { inTerminal } from '../support/shell.ts';

/** .ci/run runs these tests again with a newer Ansible. */
const BIN = process.env.TEST_ANSIBLE_BIN ?? '/usr/bin';

const HOSTS = `[web]\nweb1\nweb2\nweb3\n[all:vars]\nansible_connection=local\nansible_python_interpreter=/usr/bin/python3\n`;

export const playOf = (tasks, more = {}) => ({ name: 'Site', hosts: 'web1', gather_facts: false, ...more, tasks });
export const yamlOf = (...plays) => stringify(plays, { aliasDuplicateObjects: false });
export const say = (name, more = {}) => ({ name, debug: { msg: 'fine' }, ...more });
export const touch = (file) => ({ name: `Make ${file}`, copy: { dest: `{{ playbook_dir }}/${file}`, content: 'x' } });
export const gate = (file) => ({
  name: `Wait for ${file}`,
  shell: `cd {{ playbook_dir }}; touch ${file}.reached; timeout 80 sh -c 'until [ -e ${file} ]; do sleep 0.1; done'`,
});

export function projectWith(files, variables = {}) {
  const folder = folderWith({ hosts: HOSTS, 'ansible.cfg': '[defaults]\ninventory = hosts\n', ...files });
  for (const name of Object.keys(files)) if (files[name].startsWith('#!')) chmodSync(join(folder, name), 0o755);
  const home = folderWith({});
  const env = {
    PATH: `${BIN}:/usr/bin:/bin`,
    HOME: home,
    XDG_STATE_HOME: join(home, 'state'),
    LC_ALL: 'C.UTF-8',
    ANSIBLE_REMOTE_TMP: join(home, 'tmp'),
    ANSIBLE_SSH_EXECUTABLE: fixturePath('playbooks/no-route'),
    ...variables,
  };
  const exec = (program, ...words) =>
    spawnSync(program, words, { cwd: folder, env, encoding: 'utf8', timeout: 90_000 });
  const store = join(home, 'state/playbill/recordings');
  const recordings = () =>
    readdirSync(store).flatMap((own) => readdirSync(join(store, own)).map((name) => join(store, own, name)));
  const pathOf = (name) => join(folder, name);
  return {
    folder,
    env,
    store,
    exec,
    pathOf,
    run: (...words) => exec(process.execPath, BUNDLE, 'run', ...words),
    latest: () => recordings().sort().at(-1),
    report(...flags) {
      return JSON.parse(playbill(['--json', '--no-mask', ...flags, this.latest()], { env }).stdout);
    },
    /** The text of one of the latest recording's compressed files. */
    stored(name) {
      return String(gunzipSync(readFileSync(join(this.latest(), `${name}.gz`))));
    },
    has: (name) => existsSync(pathOf(name)),
  };
}

export const isExploring = (pty) => pty.terminal.buffer.active.type === 'alternate';
export const exploring = (pty, pattern) => pty.waitFor(() => isExploring(pty) && pattern.test(pty.screen));
export const open = (project, name) => writeFileSync(project.pathOf(name), '');

/** Ansible discards what is typed before it has set the terminal up, and gives no sign of when that is. */
export async function answer(pty, prompt, text) {
  await pty.waitFor(() => !isExploring(pty) && pty.screen.includes(prompt));
  await delay(500);
  pty.send(`${text}\r`);
}

export const start = (t, project, words, more = {}) =>
  inTerminal(t, `${PLAYBILL} run ${words}; echo "ended with $?"; read never`, {
    cwd: project.folder,
    env: project.env,
    ...more,
  });

/** Types the command into a shell with job control, which takes the terminal back when the command dies. */
export async function startInShell(t, project, words, wrapper = `${PLAYBILL} run`) {
  const pty = await inTerminal(t, "PS1='ready $?> ' bash --norc", { cwd: project.folder, env: project.env });
  await pty.waitFor('ready 0>');
  pty.send(`clear; sh -c 'echo $$ > pid; exec "$@"' sh ${wrapper} ${words}\r`);
  return { pty, kill: (signal) => process.kill(Number(readFileSync(project.pathOf('pid'), 'utf8')), signal) };
}
