// The project in which the benchmark looks for a task. It is seeded, so every run measures the same files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { seeded, type Random } from '../random.ts';

export const ROLES = 200;
export const FILES_PER_ROLE = 9;
const PLAYBOOKS = 200;
const TASKS_PER_FILE = 12;

// With so few words, most files have every word of any name, so a search cannot skip files by a rare word.
const VERBS = ['Install', 'Configure', 'Restart', 'Check', 'Create', 'Remove', 'Render', 'Enable'];
const NOUNS = ['docker', 'nginx', 'firewall', 'kernel', 'user', 'volume', 'network', 'service', 'package', 'cache'];

/** The task to find. Only one task has this name, and it is in the last file of the last role. */
export const SOUGHT = {
  role: `role_${ROLES - 1}`,
  name: 'Restart the nginx cache service',
  file: `part_${FILES_PER_ROLE - 1}.yml`,
};

const task = (name: string, noun: string) => `- name: ${name}
  ansible.builtin.template:
    src: ${noun}.conf.j2
    dest: "/etc/${noun}/{{ item.name }}.conf"
    mode: "0644"
  loop: "{{ ${noun}_instances }}"
  when: ${noun}_enabled | bool
  tags: [${noun}]
`;

function tasks({ pick, chance }: Random): string {
  const written = Array.from({ length: TASKS_PER_FILE }, () => {
    const noun = pick(NOUNS);
    return task(`${pick(VERBS)} the ${noun} for ${chance(15) ? `{{ ${noun}_name }}` : pick(NOUNS)}`, noun);
  });
  return written.join('\n');
}

/** Writes 2,000 YAML files below `root`, all of them playbooks or tasks. */
export function writeProject(root: string): void {
  const random = seeded(1);
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (let index = 0; index < PLAYBOOKS; index++) {
    const indented = tasks(random).replace(/^(?=.)/gm, '    ');
    write(`playbooks/stage_${index}.yml`, `- name: Stage ${index}\n  hosts: all\n  tasks:\n${indented}`);
  }
  for (let role = 0; role < ROLES; role++) {
    for (let part = 0; part < FILES_PER_ROLE; part++) write(`roles/role_${role}/tasks/part_${part}.yml`, tasks(random));
  }
  write(`roles/${SOUGHT.role}/tasks/${SOUGHT.file}`, `${tasks(random)}\n${task(SOUGHT.name, 'nginx')}`);
}

/** Writes a log at default verbosity, which does not say where its failed task is written. */
export function writeFailure(path: string, taskName: string): string {
  const stars = '*'.repeat(30);
  writeFileSync(
    path,
    `PLAY [Stage 0] ${stars}\n\nTASK [${taskName}] ${stars}\nfatal: [web1]: FAILED! => {"msg": "the sought failure"}\n`,
  );
  return path;
}
