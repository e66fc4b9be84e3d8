const HEADER = 'Traceback (most recent call last):';

const ESCAPES: Record<string, string | undefined> = { n: '\n', r: '', t: '\t' };

/** Restores the line breaks of a traceback that a module put in its message as a Python `repr`. */
export function withTracebackUnescaped(text: string): string {
  if (!text.includes(`${HEADER}\\`)) return text;
  const unquoted = text.replace(/^[bu]?(['"])(.*)\1$/s, '$2');
  return unquoted.replace(/\\{1,4}([nrt'"])/g, (_escape, letter: string) => ESCAPES[letter] ?? letter).trim();
}

/** The indexes of the last traceback's first line and of its exception. */
export function findTraceback(lines: readonly string[]): { start: number; exception: number } | null {
  const start = lines.findLastIndex((line) => line.trimEnd().endsWith(HEADER));
  if (start < 0) return null;
  // Frames and their source are indented, unless a paste lost that; then the exception is taken to be the last line.
  const isIndented = /^\s/.test(lines[start + 1] ?? '');
  const exception = lines.findIndex((line, index) => index > start && /^\S/.test(line));
  return { start, exception: isIndented && exception >= 0 ? exception : lines.length - 1 };
}

/** The exception at the end of a traceback. A text that has no traceback is returned whole. */
export function exceptionOf(text: string): string {
  const lines = text.trim().split(/\r?\n/);
  return lines.slice(findTraceback(lines)?.exception ?? 0).join('\n');
}
