import type { HintRule } from './rule.ts';

// prettier-ignore
export const BECOME: readonly HintRule[] = [
  {
    name: 'sudo password', on: 'message', pattern: /Missing sudo password|sudo: a password is required/,
    hint: 'sudo wants a password for this user. Run the playbook with -K, or give the user NOPASSWD in sudoers.',
  },
  {
    name: 'wrong sudo password', on: 'message', pattern: /Incorrect (?:sudo|su) password|sudo: \d incorrect password attempt/,
    hint: 'The become password was refused. sudo wants that of the user who logs in, and su wants that of the become_user. Note that ansible_become_password overrides -K.',
  },
  {
    name: 'not a sudoer', on: 'error', pattern: /is not in the sudoers file|is not allowed to (?:execute '|run sudo on)/,
    hint: "sudoers does not let this user do that. Ansible's become runs a shell, so a rule that allows only certain commands is not enough.",
  },
  {
    name: 'sudo terminal', on: 'error', pattern: /sudo: (?:sorry, you must have a tty|no tty present|a terminal is required)/,
    hint: 'sudo wants a terminal, either to ask for a password or because sudoers has requiretty. Use become instead of writing sudo in a command. For requiretty, turn pipelining off.',
  },
  {
    name: 'no sudo', on: 'error', pattern: /\bsudo: (?:command )?not found/,
    hint: 'The host has no sudo, as is usual in a container. If the task already runs as root, turn become off; otherwise choose another become_method.',
  },
  {
    name: 'become timeout', on: 'message', pattern: /waiting for privilege escalation (?:password )?prompt|Timed out waiting for become success/,
    hint: "Ansible saw no answer from sudo or su in time. Try it by hand on the host. If it is only slow, raise the connection's timeout with -T.",
  },
  {
    name: 'unprivileged become', on: 'message', pattern: /Failed to set permissions on the temporary files/,
    hint: 'Ansible cannot share its files with the become_user. Install the acl package on the host, or turn pipelining on.',
  },
];
