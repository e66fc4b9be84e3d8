import type { HintRule } from './rule.ts';

// prettier-ignore
export const PYTHON: readonly HintRule[] = [
  {
    name: 'interpreter', on: 'message', pattern: /you probably need to set the interpreter|The module interpreter '[^'\n]{1,300}' was not found|python[\d.]{0,8}: (?:(?:command )?not found|No such file or directory)/,
    also: /python/,
    hint: 'The host has no Python at the path that Ansible tried. Set `ansible_python_interpreter` to one that exists. If there is none, install Python with the `raw` module, before facts are gathered.',
  },
  {
    name: 'old python', on: 'message', pattern: /future feature annotations is not defined|SyntaxError: invalid syntax|requires (?:a minimum of Python|Python [\d.]{1,8} or newer on the target)/,
    also: /AnsiballZ_\w{1,80}\.py", line \d+\r?\n|\/ansible\/module_utils\/[\w/]{1,100}\.py", line \d+\r?\n|future feature|[Aa]nsible(?:-core)? requires/,
    hint: "The host's Python is too old for this version of ansible-core. Install a newer Python beside it and set `ansible_python_interpreter` to that, or use an older ansible-core for this host.",
  },
  {
    name: 'old ansible', on: 'message', pattern: /No module named '?ansible\.module_utils\.six\.moves/,
    hint: 'This version of Ansible is too old for hosts with Python 3.12 or later. Upgrade Ansible on the controller. Installing `six` does not help, because Ansible uses its own copy.',
  },
  {
    name: 'distutils', on: 'error', pattern: /No module named '?(?:distutils|imp)\b(?!\.)/,
    hint: 'Python 3.12 removed the `distutils` and `imp` modules. Upgrade the program or collection that imports them. For `distutils`, installing `setuptools` for that Python often helps.',
  },
  {
    name: 'selinux bindings', on: 'message', pattern: /target uses selinux but python bindings|Failed to import the required Python library \(libselinux/,
    hint: "The Python that ran the module has no SELinux bindings. Install the system's package for them, such as `python3-libselinux`, and set `ansible_python_interpreter` to the system Python, not a virtualenv.",
  },
  {
    name: 'package bindings', on: 'message', pattern: /Could not import the (?:dnf|libdnf5) python module|Python 2 (?:bindings for rpm are|yum module is) needed|python3?-apt must be installed/,
    hint: "The module needs the package manager's Python bindings, which only the system Python has. Set `ansible_python_interpreter` to that Python, and install `python3-apt` or `python3-dnf` if it is missing.",
  },
  {
    name: 'python library', on: 'message', pattern: /Failed to import the required Python library/,
    hint: 'The module could not import a Python library. Install it on the machine and for the Python that the message names, or set `ansible_python_interpreter` to a Python that has it.',
  },
  {
    name: 'controller library', on: 'message', pattern: /You need to install "?jmespath|passlib must be installed|(?:winrm or requests|paramiko) is not installed/,
    hint: 'This library must be installed on the controller, for the Python that runs Ansible. `ansible --version` shows which Python that is. If you installed Ansible with pipx, add the library with `pipx inject`.',
  },
  {
    name: 'python import', on: 'error', pattern: /ModuleNotFoundError: No module named '(?!ansible)|ImportError: No module named (?!ansible)/,
    hint: 'The Python that ran this code cannot find that package. Check which Python it was, because the package may be installed only for another version, another user or a virtualenv.',
  },
];
