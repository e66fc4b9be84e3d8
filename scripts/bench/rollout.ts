// A rolling deploy that aborted, with its project and its inventory.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { banner, hostNames, recapRow } from './fleet-inputs.ts';
import { FILES_PER_ROLE, ROLES, writeProject } from './project.ts';

const [HOSTS, GROUPS, BATCH] = [10_000, 500, 100];
const CHECKS = ['Check the clock', 'Check the disks', 'Check the mirror'];

/** The first batch fails at the end of this many roles. */
const ROLES_RUN = 10;

const range = (length: number) => Array.from({ length }, (_, index) => index);

const SITE = `- name: Prepare
  hosts: all
  gather_facts: false
  tasks:
${CHECKS.map((name) => `    - {name: ${name}, ping: }\n`).join('')}
- name: Roll out
  hosts: fleet
  gather_facts: false
  serial: ${BATCH}
  max_fail_percentage: 0
  roles:
${range(ROLES)
  .map((role) => `    - role_${role}\n`)
  .join('')}
  handlers:
    - {name: Restart the app, ping: }
`;

/** Writes the files below `root`, and returns the paths of the log and of the inventory. */
export function writeRollout(root: string): { log: string; inventory: string } {
  writeProject(root);
  writeFileSync(join(root, 'site.yml'), SITE);
  const imports = range(FILES_PER_ROLE).map((part) => `- import_tasks: part_${part}.yml\n  notify: Restart the app\n`);
  for (const role of range(ROLES)) writeFileSync(join(root, `roles/role_${role}/tasks/main.yml`), imports.join(''));

  const hosts = hostNames(HOSTS);
  const size = HOSTS / GROUPS;
  const entry = (host: string, at: number) => `        ${host}:\n          rack: ${at % 40}\n`;
  const group = (index: number) =>
    `    cell_${index}:\n      hosts:\n${hosts
      .slice(index * size, (index + 1) * size)
      .map(entry)
      .join('')}`;
  mkdirSync(join(root, 'inventory'));
  const inventory = join(root, 'inventory/hosts.yml');
  writeFileSync(inventory, `fleet:\n  children:\n${range(GROUPS).map(group).join('')}`);

  const names = range(ROLES_RUN).flatMap((role) =>
    range(FILES_PER_ROLE).flatMap((part) => {
      const text = readFileSync(join(root, `roles/role_${role}/tasks/part_${part}.yml`), 'utf8');
      return [...text.matchAll(/^- name: (.*)/gm)].map(
        ([, name = '']) => `role_${role} : ${name.replace(/\{\{.*\}\}/, 'main')}`,
      );
    }),
  );
  const task = (name: string, lines: string[]) => `${banner(`TASK [${name}]`)}${lines.join('\n')}\n`;
  const batch = hosts.slice(0, BATCH);
  const last = batch.map((host, at) =>
    at === 0 ? `fatal: [${host}]: FAILED! => {"msg": "the disk is full"}` : `ok: [${host}]`,
  );
  const row = (host: string, at: number) =>
    at < BATCH
      ? recapRow(host, CHECKS.length + names.length - Number(at === 0), 1, Number(at === 0))
      : recapRow(host, CHECKS.length, 0);
  const log = join(root, 'rollout.log');
  const parts = [
    banner('PLAY [Prepare]'),
    ...CHECKS.map((name) =>
      task(
        name,
        hosts.map((host) => `ok: [${host}]`),
      ),
    ),
    banner('PLAY [Roll out]'),
    ...names.map((name, at) =>
      task(name, at === names.length - 1 ? last : batch.map((host) => `${at === 0 ? 'changed' : 'ok'}: [${host}]`)),
    ),
    banner('NO MORE HOSTS LEFT'),
    banner('PLAY RECAP'),
    ...hosts.map(row),
  ];
  writeFileSync(log, parts.join(''));
  return { log, inventory };
}
