import { HIDDEN } from '../store/record.ts';
import { AnsibleOptions, isAnsibleProgram } from '../util/ansible-options.ts';

const OPTIONS_WITH_SECRETS = /^(?:extra-vars|args|(?:ssh|sftp|scp)-\w+-args)$/;

/**
 * Hides the values in a command that may be secrets, so that it can be shown outside this machine. An Ansible command
 * keeps names such as playbooks, inventories and `-e @file`. Any other command keeps only the program's name, since the
 * meaning of its arguments is unknown.
 */
export function withValuesHidden(words: readonly string[]): string[] {
  const [program = '', ...rest] = words;
  if (!isAnsibleProgram(program)) return rest.length > 0 ? [program, HIDDEN] : [program];
  const shown = [...words];
  for (const { name, value, last } of new AnsibleOptions(words).all) {
    const isFile = name === 'extra-vars' && value?.startsWith('@');
    if (value && OPTIONS_WITH_SECRETS.test(name) && !isFile)
      shown[last] = (words[last] ?? '').slice(0, -value.length) + HIDDEN;
  }
  return shown;
}
