/** Quotes a word, if it needs that, for a command that the user will paste into a shell. */
export const shellWord = (word: string): string =>
  /^[\w.,:@/=+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const shellCommand = (words: readonly string[]): string => words.map(shellWord).join(' ');

/** The marker that stands for the rest of a command, where that is not shown. */
export const CUT = '[...]';

const WORD = String.raw`(?:[$<>]\([^)]*\)|[^\s'"\\|&;<>()]|\\[^]|'[^']*'|"(?:[^"\\]|\\[^])*")+`;
const TOKEN = new RegExp(String.raw`\s*(?:#.*|(?:\d*|&)[<>]+(?!\()&?\s*${WORD}|(${WORD})|([|&;()]))`, 'gy');

/**
 * Splits a shell's command line into commands, each as its words without quotes and redirections. Nothing is expanded.
 * If a quote is never closed, the last word is `CUT`.
 */
export function shellCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  let length = 0;
  for (const [token, word, operator] of line.matchAll(TOKEN)) {
    length += token.length;
    if (operator) commands.push([]);
    if (word) commands.at(-1)?.push(unquoted(word));
  }
  if (length < line.trimEnd().length) commands.at(-1)?.push(CUT);
  return commands.filter((words) => words.length > 0);
}

const unquoted = (word: string) =>
  word.replaceAll(
    /\\([^])|'([^']*)'|"((?:[^"\\]|\\[^])*)"/g,
    (_all, escaped?: string, single?: string, double?: string) =>
      escaped ?? single ?? double?.replaceAll(/\\(["\\$`])/g, '$1') ?? '',
  );
