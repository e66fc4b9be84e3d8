import { asArray, asString, type Json } from '../../util/json-value.ts';
import { shellCommand } from '../../util/shell.ts';

/** Ansible's part of the command that ansible-runner started. The words before it may start a container, with its environment. */
export function commandIn(list: Json | undefined): string | null {
  const words = asArray(list).map((word) => asString(word) ?? '');
  const start = words.findIndex((word) => /^(?:\/\S*\/bin\/|\/bin\/)?ansible$|^[^\s=]*ansible-playbook$/.test(word));
  // With an ssh key it is the end of a shell's script.
  return start < 0
    ? (/\bansible-playbook .*/s.exec(words.at(-1) ?? '')?.[0] ?? null)
    : shellCommand(words.slice(start));
}
