import { posix } from 'node:path';

/** Where a command ran and with which variables, as far as the commands before it show. */
export interface ShellState {
  /** The working folder: absolute, or relative to the folder in which the log starts. */
  readonly folder: string;
  readonly variables: Readonly<Record<string, string>>;
}

export const UNTOUCHED_SHELL: ShellState = { folder: '.', variables: {} };

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word);

/** Whether `afterCommand` handles this command. The arguments of such a command never name a program to run. */
export const changesShell = ([program = '']: readonly string[]): boolean =>
  /^(?:cd|pushd|popd|source|\.|unset|export)$/.test(program);

/** The state after one command. A file that is sourced may set anything, so its name counts as a variable. */
export function afterCommand(state: ShellState, [program = '', ...words]: readonly string[]): ShellState {
  if (program === 'cd' || program === 'pushd') return { ...state, folder: entered(state.folder, words.at(-1) ?? '~') };
  if (program === 'popd') return { ...state, folder: `${state.folder}/(left)` };
  if (program === 'source' || program === '.') return withVariables(state, [`source=${words.join(' ')}`]);
  if (program === 'unset') return withoutVariables(state, words);
  return program === 'export' ? withVariables(state, words.filter(isAssignment)) : state;
}

export function withVariables(state: ShellState, assignments: readonly string[]): ShellState {
  const pairs = assignments.map(
    (word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)] as const,
  );
  return { ...state, variables: { ...state.variables, ...Object.fromEntries(pairs) } };
}

/**
 * The state after `unset`. A variable that the log never showed may have been set all along, so removing it is noted as
 * a change. Otherwise a run after `unset AWS_PROFILE` would seem to have the same environment as the run before.
 */
function withoutVariables(state: ShellState, names: readonly string[]): ShellState {
  const kept = Object.entries(state.variables).filter(([name]) => !names.includes(name));
  const unseen = names.filter((name) => !Object.hasOwn(state.variables, name)).map((name) => `unset ${name}=`);
  return withVariables({ ...state, variables: Object.fromEntries(kept) }, unseen);
}

function entered(folder: string, target: string): string {
  const path = posix.normalize(target).replace(/(?<=.)\/$/, '');
  if (/^[/~$]/.test(path)) return path;
  // A log does not show a subshell's end, so `(cd prod; …)` twice would otherwise seem to go into prod/prod.
  return !path.startsWith('.') && `/${folder}`.endsWith(`/${path}`) ? folder : posix.join(folder, path);
}
