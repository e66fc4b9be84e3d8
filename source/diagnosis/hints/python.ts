import type { HintRule } from './rule.ts';

// prettier-ignore
export const PYTHON: readonly HintRule[] = [
  {
    name: 'interpreter', on: 'message', pattern: /you probably need to set the interpreter|The module interpreter '[^'\n]{1,300}' was not found|python[\d.]{0,8}: (?:(?:command )?not found|No such file or directory)/,
    also: /python/,
    hint: 'The host has no Python at that path. Set ansible_python_interpreter to one that it has, or install Python with the raw module.',
  },
  {
    name: 'old python', on: 'message', pattern: /future feature annotations is not defined|SyntaxError: invalid syntax|requires (?:a minimum of Python|Python [\d.]{1,8} or newer on the target)/,
    also: /AnsiballZ_\w{1,80}\.py", line \d+\r?\n|\/ansible\/module_utils\/[\w/]{1,100}\.py", line \d+\r?\n|future feature|[Aa]nsible(?:-core)? requires/,
    hint: "The host's Python is too old for this ansible-core. Install a newer one and set ansible_python_interpreter to it, or use an older ansible-core.",
  },
  {
    name: 'old ansible', on: 'message', pattern: /No module named '?ansible\.module_utils\.six\.moves/,
    hint: 'This Ansible is too old for Python 3.12 and later. Upgrade Ansible; installing six does not help.',
  },
  {
    name: 'distutils', on: 'error', pattern: /No module named '?(?:distutils|imp)\b(?!\.)/,
    hint: 'Python 3.12 removed distutils and imp. Upgrade whatever imports it; for distutils, installing setuptools for that Python often helps.',
  },
  {
    name: 'selinux bindings', on: 'message', pattern: /target uses selinux but python bindings|Failed to import the required Python library \(libselinux/,
    hint: "The Python that ran the module lacks the SELinux bindings. Install the system's package for them, and use the system's Python rather than a virtualenv.",
  },
  {
    name: 'package bindings', on: 'message', pattern: /Could not import the (?:dnf|libdnf5) python module|Python 2 (?:bindings for rpm are|yum module is) needed|python3?-apt must be installed/,
    hint: "The package manager's bindings exist only for the system's own Python. Set ansible_python_interpreter to that, and install them if they are absent.",
  },
  {
    name: 'python library', on: 'message', pattern: /Failed to import the required Python library/,
    hint: 'Install the library for the Python and on the machine that the message names, or set ansible_python_interpreter to a Python that has it.',
  },
  {
    name: 'controller library', on: 'message', pattern: /You need to install "?jmespath|passlib must be installed|(?:winrm or requests|paramiko) is not installed/,
    hint: 'This library is needed on the controller, by the Python that runs Ansible. ansible --version names that Python; with pipx, use pipx inject.',
  },
  {
    name: 'python import', on: 'error', pattern: /ModuleNotFoundError: No module named '(?!ansible)|ImportError: No module named (?!ansible)/,
    hint: 'The Python that ran this lacks that package. It may be installed for another Python, another user or a virtualenv, so check which one ran.',
  },
];
