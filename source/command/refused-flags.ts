import { openSync, readSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FLAGS, isKnownFlag } from './flags.ts';

const SAMPLE_BYTES = 65_536;

/**
 * The inputs that a command line names, though it was refused. The word after an unknown flag may be that flag's value,
 * and to take it for an input would close a playbook's pipe. It therefore counts only if it is plainly a log.
 */
export function inputsOnCommandLine(): string[] {
  const options = Object.fromEntries(Object.entries(FLAGS).map(([name, { type }]) => [name, { type }]));
  const { tokens } = parseArgs({ options, strict: false, tokens: true });
  return tokens.flatMap((token, index) => {
    if (token.kind !== 'positional') return [];
    const before = tokens[index - 1];
    const mayBeValue = before?.kind === 'option' && before.value === undefined && !isKnownFlag(before.name);
    return mayBeValue && !isLog(token.value) ? [] : [token.value];
  });
}

function isLog(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const sample = Buffer.alloc(SAMPLE_BYTES);
    readSync(openSync(path, 'r'), sample);
    return /\b(?:PLAY|TASK) \[/.test(sample.toString());
  } catch {
    return false;
  }
}
