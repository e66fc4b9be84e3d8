import { pad, widthOf } from '../util/width.ts';

/** An output format for reports: plain text or Markdown. The methods take text that is already masked and printable. */
export interface Form {
  /** Formats text from a log within a line. */
  inline(text: string): string;
  part(kind: 'title' | 'heading' | 'line' | 'item', text: string): string;
  block(lines: string[], language: 'text' | 'diff'): string;
  table(columns: string[], rows: string[][]): string;
}

/** The greatest width of a column. A longer cell shifts the rest of its own row, and does not widen the column. */
const WIDEST_COLUMN = 50;

export const PLAIN: Form = {
  inline: (text) => text,
  part: (kind, text) => ({ title: `\n${text}`, heading: `\n${text}`, line: text, item: `  ${text}` })[kind],
  // In a diff, spaces at the end of a line may be the change.
  block: (lines, language) =>
    lines.map((line) => (language === 'diff' ? `    ${line}` : `    ${line}`.trimEnd())).join('\n'),
  table(columns, rows) {
    const all = [columns, ...rows];
    const widths = columns.map((_, column) =>
      all.reduce((widest, row) => Math.max(widest, Math.min(WIDEST_COLUMN, widthOf(row[column] ?? ''))), 0),
    );
    const padded = (cell: string, column: number) => pad(cell, Math.max(widths[column] ?? 0, widthOf(cell)));
    return `\n${all.map((row) => `  ${row.map(padded).join('  ')}`.trimEnd()).join('\n')}`;
  },
};

/** A fence that is longer than any run of backticks in the text, so that the text cannot close it. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** Escapes `|`, which ends a cell even inside code. Backslashes before it are doubled, or could undo the escape. */
const escapeCell = (cell: string) => cell.replace(/(?<!\\)(\\*)\|/g, '$1$1\\|');

export const MARKDOWN: Form = {
  inline(text) {
    const fence = fenceFor(text, 1);
    const padding = /^[` ]|[` ]$|^$/.test(text) ? ' ' : '';
    return fence + padding + text + padding + fence;
  },
  part: (kind, text) =>
    ({ title: `\n## ${text}\n`, heading: `\n### ${text}\n`, line: `\n${text}\n`, item: `- ${text}` })[kind],
  block(lines, language) {
    const fence = fenceFor(lines.join('\n'), 3);
    return `\n${fence}${language}\n${lines.join('\n')}\n${fence}\n`;
  },
  table(columns, rows) {
    const all = [columns, columns.map(() => '---'), ...rows];
    return `\n${all.map((row) => `| ${row.map(escapeCell).join(' | ')} |`).join('\n')}\n`;
  },
};
