import type { Run } from '../store/run.ts';
import { escapeRegExp } from '../util/words.ts';
import type { Playbook } from './project/find-playbook.ts';

// Commands for the user to paste into a shell. Their names come from a log, and must stay names.

const quoted = (word: string) => (/^[\w.,:@/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** A name that Ansible would read as a wildcard, an exclusion, a file or an option becomes an exact regular expression. */
function patternOf(host: string): string {
  if (/^[\p{L}\d_:](?:[\p{L}\d_.:@/'+= -]*[\p{L}\d_:])?$/u.test(host)) return host;
  // A comma would end the pattern, and a control character would act as a key.
  const asEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `~^${escapeRegExp(host).replace(/[,\p{Cc}]/gu, asEscape)}$`;
}

/** `hosts` must not be empty, since Ansible takes an empty limit as every host. */
export function limitOption(hosts: readonly string[]): string {
  const pattern = hosts.map(patternOf).join(',');
  // Where there is no comma, Ansible splits at spaces and colons.
  const needsComma = hosts.length === 1 && /[\s:]/.test(pattern);
  return `--limit ${quoted(needsComma ? `${pattern},` : pattern)}`;
}

/** With no playbook, the user adds its name at the end. The run's other options are never taken from the log. */
export function rerunCommand(run: Run, playbook: Playbook | null, hosts: readonly string[]): string {
  if (run.isAdHoc) return limitOption(hosts);
  const file = playbook?.file.replace(/^(?=-)/, './');
  const names = file === undefined || /\p{Cc}/u.test(file) ? [] : [quoted(file)];
  // Running a check again must not make it the real thing.
  return ['ansible-playbook', ...names, ...(run.isCheckMode ? ['--check'] : []), limitOption(hosts)].join(' ');
}

/** What the user has to add to the command, or to check. */
export function adviceOnCommand(run: Run, playbook: Playbook | null): string {
  if (run.isAdHoc) return 'Add it to the same ansible command.';
  if (playbook === null) return "Add the playbook and the run's options, such as -i.";
  return playbook.isFoundByPlays
    ? "The playbook's name is a guess: check it, and add any -i or -e."
    : "Add the run's options, such as -i and -e.";
}
