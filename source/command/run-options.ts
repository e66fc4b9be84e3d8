import { RUN_FLAGS, spelled } from './flags.ts';
import { parseCommandLine, usage, usesAscii } from './options.ts';

export interface RunOptions {
  command: string[];
  /** The folder that `--out` names, or null to record into the user's own store. */
  out: string | null;
  /** Whether to keep only the values that Ansible printed, because the recording may leave the machine. */
  keepsOnlyPrinted: boolean;
  resumes: boolean;
  isPlain: boolean;
  hasMouse: boolean;
  isAscii: boolean;
}

/** Parses the words after `run`. The user's command starts at the first word that is not a flag of playbill's. */
export function parseRunOptions(words: string[]): RunOptions {
  let count = 0;
  let unknown: string | undefined;
  for (let word = words[0]; word?.startsWith('-') && word !== '--'; word = words[++count]) {
    const [name = '', value] = word.split('=');
    const flag = spelled(RUN_FLAGS).find(({ spellings }) => spellings.includes(name));
    if (!flag || (flag.type === 'boolean' && value !== undefined)) unknown ??= word;
    else if (flag.type === 'string' && value === undefined) count++;
  }
  const { flags } = parseCommandLine(RUN_FLAGS, words.slice(0, count));
  if (unknown) throw usage(`playbill run has no flag ${unknown}`);
  if (flags.out === '') throw usage('--out needs a value');
  const command = words.slice(words[count] === '--' ? count + 1 : count);
  if (!command[0]) throw usage('playbill run needs a command, such as: playbill run ansible-playbook site.yml');
  return {
    command,
    out: flags.out ?? null,
    keepsOnlyPrinted: flags.out !== undefined && !flags.full,
    resumes: Boolean(flags.resume),
    isPlain: Boolean(flags.plain),
    hasMouse: Boolean(flags.mouse),
    isAscii: usesAscii(flags.ascii),
  };
}
