import { asString } from '../../util/json-value.ts';
import { speaksOfFailure } from '../cause/wording.ts';
import type { Failure, HintRule } from './rule.ts';

/** Ansible could not start a program. From 2.19, `msg` says only "Error executing command", without the errno. */
export const NOT_STARTED = /\[Errno 2\] No such file or directory|Error executing command/;

/**
 * The program that Ansible could not find, or null for any other failure. Every module that runs a program reports
 * this with `rc: 2` (ENOENT) and `cmd` as a string, not only the command module.
 */
export function missingProgram({ data: { cmd, rc } }: Failure): string | null {
  return rc === 2 && typeof cmd === 'string' ? (/^\S+/.exec(cmd)?.[0] ?? null) : null;
}

const SHELL_SYNTAX = /^(?:cd|source|\.|export|set|unset|alias|ulimit|umask|eval|exec|if|for|while|\w+=.*)$/;
const OPERATORS = ['|', '||', '&&', '>', '>>', '2>&1'];

/**
 * Whether the command module passed a shell operator to a program as an argument. Only that module reports `cmd` as a
 * list. The program's error must quote the operator, because some programs, such as ssh, rightly pass operators on.
 */
function passesShellSyntax({ data: { cmd }, subjects }: Failure): boolean {
  const quotedOperators: string[] = subjects.cause.match(/(?<=['"‘`]|: )[|&>12]{1,4}(?=['"’:]|$)/gm) ?? [];
  return Array.isArray(cmd) && OPERATORS.some((word) => cmd.includes(word) && quotedOperators.includes(word));
}

/**
 * Whether the error comes from the script's last command, and is the real reason for the failure. A script goes on
 * after most errors of cat, mv or mkdir. Even an error of the last command may only follow from an earlier failure,
 * such as that of a build, so stdout must not report one.
 */
function isLastCommand({ data: { cmd, rc, stdout, stderr }, subjects }: Failure): boolean {
  const last = (Array.isArray(cmd) ? cmd.map(asString).join(' ') : asString(cmd))?.trim().split(/[;\n]/).at(-1);
  const program = /^(\w+): /m.exec(subjects.error)?.[1] ?? '';
  const isFromLastCommand = last === undefined ? !subjects.cause.includes('\n') : last.split(/\W+/).includes(program);
  return isFromLastCommand && rc !== 0 && !(stderr && speaksOfFailure(asString(stdout) ?? ''));
}

const SEARCH = /^\s*(?:\S*\/)?(?:[ep]?grep|pkill|which)\s/;

/**
 * Whether the task is a single search, or a pipeline that ends in one, and printed nothing. A script of several
 * commands does not count, because another of them may have failed.
 */
function isSilentSearch({ data: { cmd, stdout, stderr, attempts, failed_when_result: failedWhen } }: Failure): boolean {
  if (stdout || stderr || attempts !== undefined || failedWhen !== undefined) return false;
  if (Array.isArray(cmd)) return typeof cmd[0] === 'string' && SEARCH.test(`${cmd[0]} `);
  if (typeof cmd !== 'string' || cmd.length > 1000 || /[;&\n]/.test(cmd.trim())) return false;
  return SEARCH.test(cmd.slice(cmd.lastIndexOf('|') + 1));
}

/**
 * The rule for shell operators in a command task. The program takes the operator and the words after it for files or
 * addresses, which causes errors of every kind, so rules.ts tries this rule before the rules for those errors.
 */
// prettier-ignore
export const MISSING_SHELL: HintRule = {
  name: 'shell syntax', on: 'status', pattern: /^rc [1-9]/,
  when: passesShellSyntax,
  hint: 'The `command` module does not use a shell, so the program received an operator such as `|`, `>` or `&&` as an ordinary argument. Use the `shell` module for this command.',
};

// prettier-ignore
export const COMMANDS: readonly HintRule[] = [
  {
    name: 'not bash', on: 'error', pattern: /Illegal option -o pipefail|sh: \d+: (?:(?:source|\[\[|pushd|shopt): not found|Bad substitution|Syntax error: (?:"\(" unexpected|redirection unexpected))/,
    hint: 'The script seems to use features of bash, but it was run by `/bin/sh`, which is a different shell on this host. For a `shell` task, add `executable: /bin/bash` under `args`.',
  },
  {
    name: 'line ends', on: 'error', pattern: /\^M: bad interpreter|\\r': command not found|env: ['‘]\w{1,20}\\r['’]/,
    hint: 'The script has Windows line endings (CRLF). Convert it with `dos2unix` or your editor. If it comes from git, check whether `core.autocrlf` changes it on checkout.',
  },
  {
    name: 'wrong format', on: 'error', pattern: /(?:\] |: )[Ee]xec format error/,
    hint: 'The program is built for another processor, is a broken download, or is a script with no `#!` line. Run `file` on it, and compare the answer with `uname -m` on the host.',
  },
  {
    name: 'shared library', on: 'error', pattern: /error while loading shared libraries: |version `GLIBC(?:XX)?_[\d.]{1,10}' not found/,
    hint: "The program needs a shared library that is missing or too old on this host. Install the library's package, or use a build of the program that was made for this OS release.",
  },
  {
    name: 'no terminal', on: 'error', pattern: /the input device is not a TTY/,
    hint: 'Docker was asked for a terminal, but an Ansible task has none. Remove `-t` from `docker run` or `docker exec`, or add `-T` to `docker compose run` or `docker compose exec`.',
  },
  {
    name: 'program path', on: 'cause', pattern: /\[Errno 2\] No such file|Error executing command|: \.{0,2}\/\S{1,300}: (?:not found|No such file or directory|cannot execute: required file not found)$/,
    when: (failure) => (failure.data.rc === 127 ? !NOT_STARTED.test(failure.subjects.cause) : /^[^=]*\//.test(missingProgram(failure) ?? '')),
    hint: 'The program at that path could not be started. Check that the file is on the host. If it is a script, its `#!` line may name a missing interpreter or have a Windows line ending.',
  },
  {
    name: 'command not found', on: 'status', pattern: /^rc 127$/,
    unless: /(?:Can't|cannot) open /,
    hint: 'Exit status 127 usually means that a command was not found. Install it, or give its full path. A task does not run in a login shell, so its `PATH` can differ from the one that you get by logging in.',
  },
  {
    name: 'shell builtin', on: 'message', pattern: NOT_STARTED,
    when: (failure) => SHELL_SYNTAX.test(missingProgram(failure) ?? ''),
    hint: 'The `command` module does not use a shell, so it cannot run builtins such as `cd` and `source`, or a leading `NAME=value`. Use the `shell` module, or the `chdir` option and the `environment` keyword.',
  },
  {
    name: 'program not found', on: 'message', pattern: NOT_STARTED,
    when: (failure) => missingProgram(failure) !== null,
    hint: "The program is not installed on the host, or is not on the task's `PATH`, which can differ from the one that you get by logging in. Install the program, or give its full path.",
  },
  {
    name: 'cannot execute', on: 'status', pattern: /^rc 126$/,
    hint: 'Exit status 126 usually means that the file was found but could not be run. Check that it has execute permission, and that its file system is not mounted with `noexec`.',
  },
  {
    name: 'timeout command', on: 'status', pattern: /^rc 124$/,
    hint: 'Exit status 124 usually means that `timeout` stopped the command because it took too long. Check whether the command hangs or waits for input before you give it more time.',
  },
  {
    name: 'killed', on: 'status', pattern: /^rc (?:137|-9)$/,
    when: ({ data }) => !/kill|timeout/.test(JSON.stringify(data.cmd ?? '')),
    hint: 'The command was killed with SIGKILL, most often by the kernel because memory ran out. Look for "Out of memory" in `dmesg` on the host. In a container, check the memory limit too.',
  },
  {
    name: 'nothing matched', on: 'status', pattern: /^rc 1$/,
    when: isSilentSearch,
    hint: '`grep`, `pgrep`, `pkill` and `which` exit with status 1 when they find nothing. If that is acceptable here, add `register: result` and `failed_when: result.rc not in [0, 1]` to the task.',
  },
  {
    name: 'missing path', on: 'error', pattern: /^(?:ls|cat|cp|mv|rm|chmod|chown|stat|sed|grep): [^\n]{1,400}: No such file or directory$/m,
    when: isLastCommand,
    hint: 'That path does not exist on the host, so check the task that should have created it. A relative path may need `chdir`, and a wildcard such as `*.conf` needs the `shell` module.',
  },
  {
    name: 'made before', on: 'error', pattern: /^(?:mkdir|ln): [^\n]{1,400}: File exists$/m,
    when: isLastCommand,
    hint: 'The path already exists, probably from an earlier run. Use the `file` module, which is safe to repeat, or give the command a `creates` option so that it is skipped when the path exists.',
  },
];
