import { openSync, readSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FLAGS, isKnownFlag } from './flags.ts';

const SAMPLE_BYTES = 65_536;

/**
 * Finds the inputs on a command line that could not be parsed. The word after an unknown flag may be that flag's value.
 * Mistaking it for an input would close a piped playbook's pipe, so it counts only if it is clearly a log.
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
