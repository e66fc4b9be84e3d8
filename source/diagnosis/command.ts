import { perRevision } from '../store/run.ts';
import { AnsibleOptions, isAnsibleProgram } from '../util/ansible-options.ts';
import { shellCommands } from '../util/shell.ts';
import { afterCommand, isAssignment, withVariables, type ShellState } from '../util/shell-state.ts';

/** How a run was started, whether a recording, an echo or the listing of -vvvv tells it. */
export interface Command extends ShellState {
  /** Null where the input shows no command of Ansible's. */
  readonly options: AnsibleOptions | null;
  /** The words that ran Ansible somewhere else or as someone else, such as `ssh bastion`, or a script's whole command. */
  readonly launcher: readonly string[];
}

/** These stand in front of a command and change nothing about where it runs. */
const TRANSPARENT = /^(?:time|timeout|nohup|exec|env|nice|command|if|then|else|do|until|while|!|\{|\d+[smh]?)$/;

/** The options in the listing of -vvvv that matter here, by their names in it. */
const LISTED: Record<string, string | undefined> = {
  inventory: 'inventory',
  extra_vars: 'extra-vars',
  subset: 'limit',
  tags: 'tags',
  skip_tags: 'skip-tags',
  start_at_task: 'start-at-task',
};

export const commandOf = perRevision(({ record, command, shell }): Command => {
  if (record) {
    const { words, folder, environment } = record.invocation;
    const options = new AnsibleOptions(['ansible-playbook', ...words.slice(1)]);
    return { folder: folder ?? '.', variables: environment, options, launcher: [] };
  }
  if (command?.startsWith('Positional arguments: ')) return { ...shell, options: listedOptions(command), launcher: [] };
  return inLine(command ?? '', shell) ?? { ...shell, options: null, launcher: command === null ? [] : [command] };
});

/** The first command of Ansible's on a line such as `cd prod && ANSIBLE_INVENTORY=hosts ansible-playbook site.yml`. */
function inLine(line: string, before: ShellState): Command | null {
  let state = before;
  for (const words of shellCommands(line)) {
    const start = words.findIndex((word) => isAnsibleProgram(word) || /(?:^|\s)\S*ansible-playbook\s/.test(word));
    if (start < 0) {
      state = afterCommand(state, words.every(isAssignment) ? ['export', ...words] : words);
      continue;
    }
    const [lead, program = ''] = [words.slice(0, start), words[start]];
    const launcher = lead.filter((word) => !isAssignment(word) && !TRANSPARENT.test(word));
    state = withVariables(state, lead.filter(isAssignment));
    if (isAnsibleProgram(program)) return { ...state, options: new AnsibleOptions(words.slice(start)), launcher };
    // The command is one word, as in `sh -c '…'`.
    const inner = program.length < line.length ? inLine(program, state) : null;
    return inner && { ...inner, launcher: [...launcher, ...inner.launcher] };
  }
  return null;
}

/** From "Positional arguments: site.yml; tags: ('all',); inventory: ('/srv/hosts',); subset: web". */
function listedOptions(listing: string): AnsibleOptions {
  const words = listing.split(/; (?=[a-z_]+: )/).flatMap((row, index) => {
    const [, name = '', value = ''] = /^([^:]+): (.*)/s.exec(row) ?? [];
    const option = LISTED[name];
    if (index === 0) return value.split(' ');
    if (option === undefined || /^\(u?'all',\)$/.test(value)) return [];
    const items = value.startsWith('(') ? value.matchAll(/'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g) : [['', value]];
    return Array.from(items, ([, single, double]) => `--${option}=${single ?? double}`);
  });
  return new AnsibleOptions(['ansible-playbook', ...words]);
}
