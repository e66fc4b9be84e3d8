// What recording costs, on real Ansible. ANSIBLE_PLAYBOOK can name another than Debian's.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { BUNDLE, PLAYBILL, quote } from '../scripts/pty.ts';
import * as measure from './measure.ts';

const ANSIBLE = process.env.ANSIBLE_PLAYBOOK ?? '/usr/bin/ansible-playbook';
const RECORDINGS = 1000;

const HOSTS = '[web]\nweb[01:40]\n[web:vars]\nansible_connection=local\nansible_python_interpreter=/usr/bin/python3\n';

// The hosts are local, so their modules count as Ansible's time. Without those, the plugin has its largest share.
const PLAYBOOK = `- name: Site
  hosts: web
  gather_facts: false
  handlers:
    - {name: Restart, debug: {msg: restarted}}
  tasks:
    - {name: Gather facts, setup: {}, tags: module}
    - {name: Read the release, command: cat /etc/os-release, tags: module}
    - {name: Configure, debug: {msg: done}, changed_when: true, notify: Restart}
    - {name: Choose the port, set_fact: {port: "{{ 8000 + groups.web.index(inventory_hostname) }}"}}
    - {name: List the sites, debug: {msg: "{{ item }} on {{ port }}"}, loop: [shop, blog, docs, api, admin]}
    - {name: Only elsewhere, debug: {}, when: port == 1}
    - {name: Check the port, assert: {that: port | int > 0}}
    - block: [{name: Try, fail: {msg: not yet}}]
      rescue: [{name: Mend, debug: {msg: mended}}]
`;

type Report = (name: string, value: number, unit: string, most?: number, remark?: string) => void;

export async function recording(parent: string, report: Report): Promise<void> {
  const folder = join(parent, 'recorded');
  mkdirSync(folder);
  writeFileSync(join(folder, 'hosts'), HOSTS);
  writeFileSync(join(folder, 'site.yml'), PLAYBOOK);
  const env = { PATH: '/usr/bin:/bin', HOME: folder, LC_ALL: 'C.UTF-8', ANSIBLE_REMOTE_TMP: join(folder, 'tmp') };

  cpSync(new URL('meter.py', import.meta.url), join(folder, 'connection_plugins/meter.py'));

  const seconds = (...command: string[]) => {
    const [program = '', ...words] = command;
    const { status, stderr } = spawnSync(program, words, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
    if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
    return JSON.parse(readFileSync(join(folder, 'meter.json'), 'utf8')) as { metered: number; all: number };
  };
  const reportShare = (name: string, out: string, rounds: number, ...flags: string[]) => {
    const ansible = [ANSIBLE, '-i', 'hosts', 'site.yml', ...flags];
    const pairs = Array.from({ length: rounds }, () => {
      const [bare, recorded] = [
        seconds(...ansible),
        seconds(process.execPath, BUNDLE, 'run', '--out', out, '--full', ...ansible),
      ];
      return { added: recorded.metered - bare.metered, all: bare.all };
    });
    const [added, all] = [
      measure.median(pairs.map((pair) => pair.added)),
      measure.median(pairs.map((pair) => pair.all)),
    ];
    report(name, (added / all) * 100, '%', 5, `${added.toFixed(2)} s on ${all.toFixed(1)} s`);
  };
  reportShare("added to Ansible's CPU time", 'out', 1);
  reportShare('the same with no module run', 'other', 7, '--skip-tags', 'module');
  const nothing = () => measure.timeCommand(process.execPath, [BUNDLE, 'run', '--out', join(folder, 'other'), 'true']);
  const [start, around] = await measure.sideBySide([measure.timeNode, nothing]);
  report('playbill run true', around / start, 'x node -e 0', undefined, `${around.toFixed(0)} ms`);

  const one = join(folder, 'out', readdirSync(join(folder, 'out'))[0] ?? '');
  const size = readdirSync(one).reduce((sum, name) => sum + statSync(join(one, name)).size, 0);
  const text = gunzipSync(readFileSync(join(one, 'console.log.gz'))).length;
  report('size of the recording', size / text, 'x its text', 3, `${size} bytes against ${text}`);

  const many = join(folder, 'many');
  for (let number = 0; number < RECORDINGS; number++) cpSync(one, join(many, String(number)), { recursive: true });
  const isOpen = (screen: string) =>
    screen.includes(`${RECORDINGS}/${RECORDINGS}`) && screen.includes('OK on 40 hosts');
  const [node, ours] = await measure.sideBySide([
    measure.timeNode,
    () => measure.timeOpening(`${PLAYBILL} ${quote(many)}`, isOpen),
  ]);
  report('a thousand recordings open in', ours / 1000, 's', 1, `${(ours / node).toFixed(1)} x node -e 0`);
}
