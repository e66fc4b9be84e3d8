import type { HintRule } from './rule.ts';

// prettier-ignore
export const DEVICES: readonly HintRule[] = [
  {
    name: 'device timeout', on: 'message', pattern: /command timeout triggered|timeout value \d+ seconds reached while trying to send command/,
    hint: "The device did not return to its prompt in time. Check whether the command asks for confirmation or cuts off Ansible's own connection. If it is only slow, raise `ansible_command_timeout`.",
  },
  {
    name: 'network os', on: 'message', pattern: /Unable to automatically determine host network os|network os \S{1,100} is not supported|ansible_network_os must be specified/,
    hint: "Ansible does not know which platform this device runs. Set `ansible_network_os` to the platform's full name, such as `cisco.ios.ios`, and check that its collection is installed.",
  },
  {
    name: 'device connection', on: 'message', pattern: /Connection type \S{1,100} is not valid for /,
    hint: "This module does not work over the host's connection type. Look up the module with `ansible-doc`, and set `ansible_connection` to a type that it supports, such as `network_cli`, `netconf` or `httpapi`.",
  },
  {
    name: 'enable mode', on: 'message', pattern: /operation requires privilege escalation|(?:unable|failed) to elevate privilege to enable mode/,
    hint: 'The command needs enable mode on the device. Set `become: true` and `become_method: enable`, and put the enable password in `ansible_become_password`.',
  },
  {
    name: 'incomplete command', on: 'message', pattern: /% Incomplete command/,
    hint: 'The device received only part of a command. Check what the task sends for a variable that was empty, or for a command that was split over two lines.',
  },
  {
    name: 'invalid command', on: 'message', pattern: /% Invalid (?:input|command)(?: detected)? at '\^' marker/,
    hint: 'The device rejected the command that the message quotes. Check its syntax and values against this model and software version, and that it is allowed in that mode and for that user.',
  },
];
