import { asString } from '../../util/json-value.ts';
import { speaksOfFailure } from '../cause/wording.ts';
import type { Failure, HintRule } from './rule.ts';

/** From 2.19 the message itself no longer holds the reason. */
export const NOT_STARTED = /\[Errno 2\] No such file or directory|Error executing command/;

/** The program that was not there. Every module that starts one fails in this shape, not only the command module. */
export function programOf({ data: { cmd, rc } }: Failure): string | null {
  return rc === 2 && typeof cmd === 'string' ? (/^\S+/.exec(cmd)?.[0] ?? null) : null;
}

const SHELL_SYNTAX = /^(?:cd|source|\.|export|set|unset|alias|ulimit|umask|eval|exec|if|for|while|\w+=.*)$/;
const OPERATORS = ['|', '||', '&&', '>', '>>', '2>&1'];

/** Only the command module gives a list. The program must have complained, since ssh and others pass operators on. */
function passesShellSyntax({ data: { cmd }, subjects }: Failure): boolean {
  const said: string[] = subjects.cause.match(/(?<=['"‘`]|: )[|&>12]{1,4}(?=['"’:]|$)/gm) ?? [];
  return Array.isArray(cmd) && OPERATORS.some((word) => cmd.includes(word) && said.includes(word));
}

/** A script goes on after most errors of cat, mv or mkdir. Even the last one may only follow from a failed build. */
function isLastCommand({ data: { cmd, rc, stdout, stderr }, subjects }: Failure): boolean {
  const last = (Array.isArray(cmd) ? cmd.map(asString).join(' ') : asString(cmd))?.trim().split(/[;\n]/).at(-1);
  const program = /^(\w+): /m.exec(subjects.error)?.[1] ?? '';
  const isOwn = last === undefined ? !subjects.cause.includes('\n') : last.split(/\W+/).includes(program);
  return isOwn && rc !== 0 && !(stderr && speaksOfFailure(asString(stdout) ?? ''));
}

const SEARCH = /^\s*(?:\S*\/)?(?:[ep]?grep|pkill|which)\s/;

/** In a script of several commands, another one may have failed. */
function isSilentSearch({ data: { cmd, stdout, stderr, attempts, failed_when_result: failedWhen } }: Failure): boolean {
  if (stdout || stderr || attempts !== undefined || failedWhen !== undefined) return false;
  if (Array.isArray(cmd)) return typeof cmd[0] === 'string' && SEARCH.test(`${cmd[0]} `);
  if (typeof cmd !== 'string' || cmd.length > 1000 || /[;&\n]/.test(cmd.trim())) return false;
  return SEARCH.test(cmd.slice(cmd.lastIndexOf('|') + 1));
}

/** The words that the program then takes for files or addresses give errors of every kind, so this is tried first. */
// prettier-ignore
export const MISSING_SHELL: HintRule = {
  name: 'shell syntax', on: 'status', pattern: /^rc [1-9]/,
  when: passesShellSyntax,
  hint: 'The command module runs no shell, so the program got a pipe, a redirection or && as a plain argument. Use the shell module for those.',
};

// prettier-ignore
export const COMMANDS: readonly HintRule[] = [
  {
    name: 'not bash', on: 'error', pattern: /Illegal option -o pipefail|sh: \d+: (?:(?:source|\[\[|pushd|shopt): not found|Bad substitution|Syntax error: (?:"\(" unexpected|redirection unexpected))/,
    hint: 'The shell module runs /bin/sh, which is not bash on this host. If the script is written for bash, set executable: /bin/bash under args.',
  },
  {
    name: 'line ends', on: 'error', pattern: /\^M: bad interpreter|\\r': command not found|env: ['‘]\w{1,20}\\r['’]/,
    hint: "The script has Windows line ends. Save it with Unix ones, and check git's autocrlf setting.",
  },
  {
    name: 'wrong format', on: 'error', pattern: /(?:\] |: )[Ee]xec format error/,
    hint: 'The program is built for another processor, is a broken download, or is a script with no #! line. Compare what `file` says of it with `uname -m`.',
  },
  {
    name: 'shared library', on: 'error', pattern: /error while loading shared libraries: |version `GLIBC(?:XX)?_[\d.]{1,10}' not found/,
    hint: 'The program needs a library that this host lacks or has too old. Install it, or use a build that is made for this system.',
  },
  {
    name: 'no terminal', on: 'error', pattern: /the input device is not a TTY/,
    hint: 'A task does not run in a terminal, so Docker cannot attach one. Leave -t out of docker run or docker exec, or add -T to docker compose.',
  },
  {
    name: 'program path', on: 'cause', pattern: /\[Errno 2\] No such file|Error executing command|: \.{0,2}\/\S{1,300}: (?:not found|No such file or directory|cannot execute: required file not found)$/,
    when: (failure) => (failure.data.rc === 127 ? !NOT_STARTED.test(failure.subjects.cause) : /^[^=]*\//.test(programOf(failure) ?? '')),
    hint: 'Nothing could be started from that path. Either the file is not on the host, or its #! line names a missing interpreter or ends with a Windows line end.',
  },
  {
    name: 'command not found', on: 'status', pattern: /^rc 127$/,
    unless: /(?:Can't|cannot) open /,
    hint: "Status 127 usually means that a command was not found. Install it, or give its full path, since a task's PATH is not that of a login shell.",
  },
  {
    name: 'shell builtin', on: 'message', pattern: NOT_STARTED,
    when: (failure) => SHELL_SYNTAX.test(programOf(failure) ?? ''),
    hint: 'The command module runs no shell, so it knows neither builtins such as cd nor settings such as NAME=value. Use the shell module, or chdir and environment.',
  },
  {
    name: 'program not found', on: 'message', pattern: NOT_STARTED,
    when: (failure) => programOf(failure) !== null,
    hint: "The program is not installed on the host, or is not on the task's PATH, which is not that of a login shell.",
  },
  {
    name: 'cannot execute', on: 'status', pattern: /^rc 126$/,
    hint: 'Status 126 usually means that a file was found but could not be run. Check its execute permission, and that its file system is not mounted noexec.',
  },
  {
    name: 'timeout command', on: 'status', pattern: /^rc 124$/,
    hint: 'Status 124 usually means that timeout ended the command before it had finished.',
  },
  {
    name: 'killed', on: 'status', pattern: /^rc (?:137|-9)$/,
    when: ({ data }) => !/kill|timeout/.test(JSON.stringify(data.cmd ?? '')),
    hint: "The command was killed, most often by the kernel for lack of memory. Look in dmesg on the host, and at any container's memory limit.",
  },
  {
    name: 'nothing matched', on: 'status', pattern: /^rc 1$/,
    when: isSilentSearch,
    hint: 'grep, pgrep, pkill and which give status 1 when they find nothing. If that is no failure here, allow it with failed_when.',
  },
  {
    name: 'missing path', on: 'error', pattern: /^(?:ls|cat|cp|mv|rm|chmod|chown|stat|sed|grep): [^\n]{1,400}: No such file or directory$/m,
    when: isLastCommand,
    hint: 'The path is not on the host. Check the task that should have made it. A relative path may need chdir, and a wildcard needs the shell module.',
  },
  {
    name: 'made before', on: 'error', pattern: /^(?:mkdir|ln): [^\n]{1,400}: File exists$/m,
    when: isLastCommand,
    hint: 'An earlier run probably made it already. Use the file module, which can be repeated, or give the command a creates option.',
  },
];
