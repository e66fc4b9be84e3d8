import type { HintRule } from './rule.ts';

// prettier-ignore
export const BECOME: readonly HintRule[] = [
  {
    name: 'sudo password', on: 'message', pattern: /Missing sudo password|sudo: a password is required/,
    hint: 'sudo needs a password for this user, and Ansible has none. Run the playbook with `-K` to be asked for it, or set `ansible_become_password` in a file encrypted with Vault.',
  },
  {
    name: 'wrong sudo password', on: 'message', pattern: /Incorrect (?:sudo|su) password|sudo: \d incorrect password attempt/,
    hint: 'The become password was rejected. sudo needs the password of the user who logs in, and su needs that of `become_user`. If `ansible_become_password` is set, it overrides `-K`.',
  },
  {
    name: 'not a sudoer', on: 'error', pattern: /is not in the sudoers file|is not allowed to (?:execute '|run sudo on)/,
    hint: "The host's sudoers rules do not allow this user to do that. Check with `sudo -l` there. `become` runs each task through a shell, so a rule that allows only certain commands is not enough.",
  },
  {
    name: 'sudo terminal', on: 'error', pattern: /sudo: (?:sorry, you must have a tty|no tty present|a terminal is required)/,
    hint: 'sudo needs a terminal, either to ask for a password or because sudoers has `requiretty`. Use `become: true` instead of writing `sudo` in a command. For `requiretty`, turn pipelining off.',
  },
  {
    name: 'no sudo', on: 'error', pattern: /\bsudo: (?:command )?not found/,
    hint: 'sudo is not installed on the host, which is common in containers. If Ansible already logs in as root, set `become: false`. Otherwise install sudo, or use another `become_method`, such as `su`.',
  },
  {
    name: 'become timeout', on: 'message', pattern: /waiting for privilege escalation (?:password )?prompt|Timed out waiting for become success/,
    hint: 'sudo or su did not respond in time. Run it by hand on the host, to see whether it hangs or asks something unexpected. If it is only slow, raise the connection timeout, for example with `-T 60`.',
  },
  {
    name: 'unprivileged become', on: 'message', pattern: /Failed to set permissions on the temporary files/,
    hint: 'Ansible could not make its temporary files readable by `become_user`, who is not root. Install the `acl` package on the host. Turning pipelining on also works, except for modules that copy files.',
  },
];
