/** A terminal has at least this many columns. Mail programs and editors wrap at fewer, and only between words. */
const NARROWEST_TERMINAL = 80;

/** A margin for error in a line's width, since wide characters or a proportional font make a line wrap early. */
const SPARE_COLUMNS = 10;

/**
 * Puts back together a line of JSON that was broken in pasting. A terminal breaks it at its edge, even within a word;
 * an editor breaks it at a space, which is then lost. `column` is where the JSON starts in its first line.
 */
export function unwrapJson(text: string, column: number): string {
  const lines = text.split('\n');
  const widths = lines.map((line, index) => line.length + (index === 0 ? column : 0));
  const edge = widths.reduce((most, width) => Math.max(most, width), 0);

  // A lost space matters only inside a string, so find the breaks that are in one.
  const breaks = new Set<number>();
  let isInString = false;
  let isEscaped = false;
  for (const [index, line] of lines.entries()) {
    for (const char of line) {
      if (char === '"' && !isEscaped) isInString = !isInString;
      isEscaped = char === '\\' && !isEscaped;
    }
    if (isInString && !isEscaped) breaks.add(index);
  }

  const atEdge = widths.slice(0, -1).filter((width) => width === edge).length;
  const isMostlyAtEdge = atEdge * 2 >= breaks.size;
  const isTerminal = isMostlyAtEdge && (atEdge > 1 || (edge >= NARROWEST_TERMINAL && isEven(widths, edge)));
  const lostSpace = (line: string, index: number) => {
    if (!breaks.has(index) || line.endsWith(' ') || lines[index + 1]?.startsWith(' ')) return false;
    const shortfall = edge - (widths[index] ?? 0);
    // Copying from a terminal drops a space at its edge. The first line may also be short because its prefix is gone.
    if (isTerminal) return index === 0 ? shortfall === 1 : shortfall > 0;
    return shortfall > 0 || line.includes(' ');
  };
  // A line with room for the next word was not wrapped, so its break must have been a \n in the string.
  const wasNewline = (index: number) => {
    const next = /^\s*\S*/.exec(lines[index + 1] ?? '')?.[0] ?? '';
    return breaks.has(index) && index > 0 && (widths[index] ?? 0) + next.trim().length + SPARE_COLUMNS < edge;
  };
  const isIndentedAgain = (index: number) =>
    breaks.has(index) && lines[0] === '{' && /^ {2}/.test(lines[index + 1] ?? '');
  const joint = (line: string, index: number) =>
    wasNewline(index) || isIndentedAgain(index) ? '\\n' : lostSpace(line, index) ? ' ' : '';
  return lines.map((line, index) => line + joint(line, index)).join('');
}

/** Whether every line but the last reaches the edge, or lacks only a space. */
const isEven = (widths: number[], edge: number) => widths.slice(0, -1).every((width) => width >= edge - 1);
