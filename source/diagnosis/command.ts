import { perRevision } from '../store/run.ts';
import { AnsibleOptions, isAnsibleProgram } from '../util/ansible-options.ts';
import { shellCommands } from '../util/shell.ts';
import { afterCommand, changesShell, isAssignment, withVariables, type ShellState } from '../util/shell-state.ts';

/**
 * How a run was started. This comes from a recording, a command echoed in the log, or the options that `-vvvv` lists.
 */
export interface Command extends ShellState {
  /** The arguments of ansible-playbook. Null if the input does not show them. */
  readonly options: AnsibleOptions | null;
  /**
   * The words that ran Ansible on another machine or as another user, such as `ssh bastion`. If no ansible-playbook was
   * found in the command, this holds the whole command.
   */
  readonly launcher: readonly string[];
}

/** Words that can precede a command without changing where it runs. */
const TRANSPARENT = /^(?:time|timeout|nohup|exec|env|nice|command|if|then|else|do|until|while|!|\{|\d+[smh]?)$/;

/** Maps the names that `-vvvv` uses in its list of options to the command-line options that matter here. */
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

/** The inventories, as they are written in the command. Ansible reads ANSIBLE_INVENTORY only if there is no `-i`. */
export function inventoriesOf({ options, variables }: Command): string[] {
  const given = options?.valuesOf('inventory') ?? [];
  return given.length > 0 ? given : (variables.ANSIBLE_INVENTORY?.split(',') ?? []);
}

/**
 * The first ansible-playbook on a line such as `cd prod && ANSIBLE_INVENTORY=hosts ansible-playbook site.yml`. The word
 * "ansible" alone is not looked for, since it is more often a folder or a user than the ad-hoc program.
 */
function inLine(line: string, before: ShellState): Command | null {
  let state = before;
  for (const words of shellCommands(line)) {
    const start = changesShell(words)
      ? -1
      : words.findIndex((word) => /ansible-playbook(?:[\d.-]*$|\s)/.test(word) && !isAssignment(word));
    if (start < 0) {
      state = afterCommand(state, words.every(isAssignment) ? ['export', ...words] : words);
      continue;
    }
    const [lead, program = ''] = [words.slice(0, start), words[start]];
    const launcher = lead.filter((word) => !isAssignment(word) && !TRANSPARENT.test(word));
    state = withVariables(state, lead.filter(isAssignment));
    if (isAnsibleProgram(program)) return { ...state, options: new AnsibleOptions(words.slice(start)), launcher };
    // The whole command is quoted as one word, as in `sh -c '…'`.
    const inner = program.length < line.length ? inLine(program, state) : null;
    return inner && { ...inner, launcher: [...launcher, ...inner.launcher] };
  }
  return null;
}

/** Parses the options that `-vvvv` lists, such as "Positional arguments: site.yml; tags: ('all',); subset: web". */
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
