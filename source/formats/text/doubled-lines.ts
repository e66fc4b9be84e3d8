// A logger with two handlers writes every line twice.

const BANNER = /(?:PLAY|TASK|HANDLER) (?:\[|RECAP)/;

/**
 * Finds the second copy of each line. Doubling starts at a PLAY banner that comes twice in a row, and stops at any
 * banner that comes only once.
 */
export class DoubledLines {
  isDoubling = false;
  /** The previous line, or null if that was itself a second copy. */
  private first: string | null = null;

  isCopy(line: string): boolean {
    const { first } = this;
    const isSame = line === first;
    if (isSame) this.isDoubling ||= /PLAY \[.*\] \*{3}/.test(line.slice(0, 1000));
    else if (this.isDoubling && first !== null && BANNER.test(first.slice(0, 1000))) this.isDoubling = false;
    this.first = isSame && this.isDoubling ? null : line;
    return isSame && this.isDoubling;
  }
}

/** Removes the second copies from lines that are known to be doubled. */
export function withoutCopies(lines: readonly string[]): string[] {
  let first: string | null = null;
  return lines.filter((line) => (first = line === first ? null : line) !== null);
}
