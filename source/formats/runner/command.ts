import { asArray, asString, type Json } from '../../util/json-value.ts';
import { shellCommand } from '../../util/shell.ts';

/**
 * Ansible's part of the command that ansible-runner started. Earlier words are dropped, since they may start a
 * container and set its environment.
 */
export function commandIn(list: Json | undefined): string | null {
  const words = asArray(list).map((word) => asString(word) ?? '');
  const start = words.findIndex((word) => /^(?:\/\S*\/bin\/|\/bin\/)?ansible$|^[^\s=]*ansible-playbook$/.test(word));
  // When ansible-runner has an ssh key, Ansible's command is at the end of a shell script in the last word.
  return start < 0
    ? (/\bansible-playbook .*/s.exec(words.at(-1) ?? '')?.[0] ?? null)
    : shellCommand(words.slice(start));
}
