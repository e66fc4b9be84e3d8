import { basename } from 'node:path';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { HIDDEN, SECRET, type Invocation } from '../store/record.ts';
import type { Run } from '../store/run.ts';
import { AnsibleOptions } from '../util/ansible-options.ts';
import { printable } from '../util/printable.ts';
import { shellCommand, shellWord } from '../util/shell.ts';
import { someOf } from '../util/words.ts';

// The command that runs a recorded playbook again. playbill only ever shows it and copies it.

/** Why the recorded command must not be offered to the user. Null if it is safe to offer. */
export function whyNoCommand({ words, folder, environment, withheld, wrapper, isTrusted }: Invocation): string | null {
  const texts = [...words, folder ?? '', ...Object.entries(environment).flat()];
  if (!isTrusted) return 'the recording is not in your own store, so its command is not trusted';
  if (folder === null || !basename(words[0] ?? '').startsWith('ansible-playbook'))
    return 'it was not started as ansible-playbook';
  if (wrapper && withheld.length > 0) return `it needs ${someOf(withheld, 3)}, which the recording does not keep`;
  if (texts.some((text) => text.includes(HIDDEN))) return 'some of its values are hidden in the recording';
  if (texts.some((text) => text.includes(SECRET))) return 'it holds a value from a vault';
  if (words.some((word) => /\/dev\/(?:fd\/|stdin)|\/proc\/self\//.test(word))) return 'it read from a pipe';
  const isShown = (text: string) =>
    text.split('\n').every((line) => printable(line) === line && !line.includes('\ufffd'));
  return texts.every(isShown) ? null : 'it has characters that cannot be shown';
}

/** Whether `y r` can copy the run's whole command. */
export const mayResume = (run: Run): boolean =>
  run.record !== null &&
  endingOf(run).isOver() &&
  run.reported === null &&
  whyNoCommand(run.record.invocation) === null;

/**
 * The recorded command, prefixed with `playbill run --resume`. `limit`, already quoted, replaces the command's own
 * limit.
 */
export function commandToResume({ words, folder, environment }: Invocation, limit: string | null): string {
  const endOfOptions = words.includes('--') ? words.indexOf('--') : words.length;
  const options = words.slice(0, endOfOptions);
  const variables = Object.entries(environment).filter(([name]) => /^\w+$/.test(name));
  return [
    `cd ${shellWord(folder ?? '.')} &&`,
    ...variables.map(([name, value]) => `${name}=${shellWord(value)}`),
    'playbill run --resume',
    ...(limit === null ? [shellCommand(options)] : [shellCommand(withoutLimit(options)), limit]),
    ...words.slice(endOfOptions).map(shellWord),
  ].join(' ');
}

/**
 * Removes `--limit` from a command. One that shares a word with other options, as in `-vl web`, stays, which is
 * harmless because Ansible uses the last limit.
 */
function withoutLimit(words: readonly string[]): string[] {
  const limits = new AnsibleOptions(words).all.filter(({ name, isJoined }) => name === 'limit' && !isJoined);
  return words.filter((_word, index) => !limits.some(({ first, last }) => index >= first && index <= last));
}
