import { parseCommandLine, usage, usesAscii } from './options.ts';

export const RUN_FLAGS = {
  resume: { type: 'boolean' },
  out: { type: 'string' },
  full: { type: 'boolean' },
  plain: { type: 'boolean' },
  mouse: { type: 'boolean' },
  ascii: { type: 'boolean' },
  help: { type: 'boolean', shortFlag: 'h' },
} as const;

export interface RunOptions {
  command: string[];
  /** Null for the user's own store. */
  out: string | null;
  /** The recording may leave the machine, so it holds only the values that Ansible printed. */
  keepsOnlyPrinted: boolean;
  resumes: boolean;
  isPlain: boolean;
  hasMouse: boolean;
  isAscii: boolean;
}

/** `words` are those after `run`. The first that is no flag of ours starts the command, and the rest are the command's. */
export function parseRunOptions(words: string[]): RunOptions {
  let count = 0;
  while (words[count]?.startsWith('-') && words[count] !== '--') count += words[count] === '--out' ? 2 : 1;
  const own = words.slice(0, count);
  const cli = parseCommandLine(RUN_FLAGS, own);
  const { flags } = cli;
  if (flags.help) cli.showHelp(0);
  const unknown = own.find(
    (word, index) =>
      own[index - 1] !== '--out' && !/^(?:-h|--(?:out(?:=.*)?|resume|full|plain|mouse|ascii))$/s.test(word),
  );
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
