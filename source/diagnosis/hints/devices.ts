import type { HintRule } from './rule.ts';

// prettier-ignore
export const DEVICES: readonly HintRule[] = [
  {
    name: 'device timeout', on: 'message', pattern: /command timeout triggered|timeout value \d+ seconds reached while trying to send command/,
    hint: "The device's prompt did not return in time. Raise ansible_command_timeout, unless the command asks a question or cuts off the session's own link.",
  },
  {
    name: 'network os', on: 'message', pattern: /Unable to automatically determine host network os|network os \S{1,100} is not supported|ansible_network_os must be specified/,
    hint: "Set ansible_network_os to the platform's full name, such as cisco.ios.ios, and check that its collection is installed.",
  },
  {
    name: 'device connection', on: 'message', pattern: /Connection type \S{1,100} is not valid for /,
    hint: 'This module needs another ansible_connection, such as network_cli, netconf or httpapi. Its documentation says which.',
  },
  {
    name: 'enable mode', on: 'message', pattern: /operation requires privilege escalation|(?:unable|failed) to elevate privilege to enable mode/,
    hint: 'The device must be in enable mode. Set become: true and become_method: enable, and give the enable secret as ansible_become_password.',
  },
  {
    name: 'incomplete command', on: 'message', pattern: /% Incomplete command/,
    hint: 'The device got only part of a command. Look for a variable that was empty, or a line that was split, in what the task sends.',
  },
  {
    name: 'invalid command', on: 'message', pattern: /% Invalid (?:input|command)(?: detected)? at '\^' marker/,
    hint: 'The device did not accept the command that the message quotes. Check the values in it, and try it by hand in the same mode and as the same user.',
  },
];
