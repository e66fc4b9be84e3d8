import { isObject, type Json } from '../../util/json-value.ts';
import { printable, printableLines } from '../../util/printable.ts';
import { widthOf, wrap } from '../../util/width.ts';
import { plural } from '../../util/words.ts';
import type { Tone, TonedText } from '../tone.ts';
import { changedWords, type Stretch } from './changed-words.ts';
import type { Document } from './document.ts';
import { childrenOf, hasChildren, mayHoldJson, type Branch } from './node.ts';

/** One row of a document: `lead`, then the stretch of `line` from `start` to `end`. */
export interface DocumentRow {
  branch: Branch;
  /** Counted from the node's first row. */
  number: number;
  /** The indentation, and on a node's first row its fold mark and key. */
  lead: TonedText[];
  line: string;
  start: number;
  end: number;
  tone: Tone;
  /** In a diff, the words of `line` that changed. */
  changed?: Stretch[];
}

/** How a document is laid out. `width` is that of its pane. */
export interface DocumentFormat {
  width: number;
  wraps: boolean;
}

/** The cursor's column, and a margin on the right. */
const MARGINS = 2;

/** A string that needs more rows than this gets a heading, and can be folded. */
const MOST_INLINE_ROWS = 6;

const knownRows = new WeakMap<Document['isOpen'], DocumentFormat & { rows: DocumentRow[] }>();

/** All rows that are not folded away. */
export function rowsOf(document: Document, format: DocumentFormat): DocumentRow[] {
  const known = knownRows.get(document.isOpen);
  if (known?.width === format.width && known.wraps === format.wraps) return known.rows;
  const rows: DocumentRow[] = [];
  const visit = (branch: Branch) => {
    for (const row of new BranchRows(document, branch, format).make()) rows.push(row);
    if (document.isOpen.get(branch.id)) childrenOf(branch, document.parsed).forEach(visit);
  };
  document.roots.forEach(visit);
  knownRows.set(document.isOpen, { ...format, rows });
  return rows;
}

/** The index of the cursor's row, or of the node that it is folded into. */
export function cursorIndex({ cursor }: Document, rows: readonly DocumentRow[]): number {
  const own = rows.findLastIndex(({ branch, number }) => branch.id === cursor.id && number <= cursor.row);
  if (own >= 0) return own;
  return Math.max(
    0,
    rows.findLastIndex(({ branch }) => cursor.id.startsWith(`${branch.id}/`)),
  );
}

export function withCursorAt(document: Document, row: DocumentRow | undefined): Document {
  return row ? { ...document, cursor: { id: row.branch.id, row: row.number } } : document;
}

export function isFoldable(document: Document, branch: Branch, { width }: DocumentFormat): boolean {
  const { key, value, form, sameAs } = branch;
  if (hasChildren(branch, document.parsed)) return true;
  if (key === undefined || typeof value !== 'string') return false;
  const isLong = value.trimEnd().includes('\n') || value.length > (width - MARGINS) * MOST_INLINE_ROWS;
  return isLong || form !== undefined || sameAs !== undefined;
}

/** Strings go without quotes, unless they could be taken for something else. */
export function scalarText(value: Json): string {
  if (Array.isArray(value)) return '[]';
  if (isObject(value)) return '{}';
  if (typeof value !== 'string') return String(value);
  const text = value.replace(/\r?\n$/, '');
  const isAmbiguous = /^(?:|true|false|null|-?[\d.]+|\[\]|\{\})$|^\s|\s$/.test(text);
  return isAmbiguous ? `"${text}"` : text;
}

const plain = (text: string): TonedText => ({ text, tone: 'plain' });

/** Lays out one node's own rows, without its children's. */
class BranchRows {
  private readonly rows: DocumentRow[] = [];
  private readonly width: number;
  private readonly indent: string;
  private readonly isOpen: boolean;
  private readonly isParsed: boolean;

  constructor(
    private readonly document: Document,
    private readonly branch: Branch,
    private readonly format: DocumentFormat,
  ) {
    this.width = format.width - MARGINS;
    // Deep nesting must leave room for the values.
    this.indent = ' '.repeat(Math.min(branch.depth * 2, Math.floor(this.width / 2)));
    this.isOpen = document.isOpen.get(branch.id) ?? false;
    this.isParsed = document.parsed.has(branch.id);
  }

  make(): DocumentRow[] {
    const { key, value } = this.branch;
    const canFold = isFoldable(this.document, this.branch, this.format);
    if (key === undefined && typeof value === 'string' && !canFold) this.addText(value, this.indent);
    else if (canFold) this.addFoldable(this.addKey(this.isOpen ? '▾ ' : '▸ ', ' '));
    else this.addScalar(this.addKey('  ', ': '));
    return this.rows;
  }

  private get jsonHint(): string {
    return mayHoldJson(this.branch) && !this.isParsed ? 'JSON, Enter opens it' : '';
  }

  /** Returns the lead of the row that holds the value. A long key takes rows of its own. */
  private addKey(foldMark: string, separator: string): TonedText[] {
    const { indent } = this;
    const mark: TonedText = { text: indent + foldMark, tone: 'dim' };
    const name: TonedText = { text: printable(this.branch.key ?? ''), tone: this.branch.keyTone ?? 'key' };
    if (widthOf(name.text) <= this.width - indent.length - 14) return [mark, name, plain(separator)];
    this.addLine([mark], name, `${indent}  `);
    return [plain(`${indent}    `)];
  }

  private addScalar(lead: TonedText[]): void {
    const { value, tone = typeof value === 'string' ? 'plain' : 'constant' } = this.branch;
    const hanging = `${this.indent}    `;
    this.addLine(lead, { text: printable(scalarText(value)), tone }, hanging);
    if (this.jsonHint) this.addLine([plain(hanging)], { text: `(${this.jsonHint})`, tone: 'dim' }, hanging);
  }

  private addFoldable(lead: TonedText[]): void {
    const { branch, rows } = this;
    const summary = printable([this.summary(), this.jsonHint].filter(Boolean).join(' · '));
    const heading: TonedText[] = [...lead, { text: summary, tone: 'dim' }];
    rows.push({ branch, number: rows.length, lead: heading, line: '', start: 0, end: 0, tone: 'dim' });
    if (!this.isOpen || typeof branch.value !== 'string' || hasChildren(branch, this.document.parsed)) return;
    this.addText(branch.value, `${this.indent}    `);
    for (const row of rows.slice(-2)) row.line += printable(branch.runsOn ?? '');
  }

  private addText(text: string, margin: string): void {
    const { form, tone = 'plain', hang = 0 } = this.branch;
    const lines = printableLines(text.replace(/\r?\n$/, ''));
    if (form === 'diff') return this.addDiff(lines, margin);
    for (const line of lines) this.addLine([plain(margin)], { text: line, tone }, margin + ' '.repeat(hang));
  }

  private addDiff(lines: string[], margin: string): void {
    const changed = changedWords(lines);
    const oddMark: TonedText = { text: '! '.padStart(margin.length), tone: 'odd' };
    for (const [index, line] of lines.entries()) {
      const lead = this.branch.oddLines?.has(line) ? oddMark : plain(margin);
      this.addLine([lead], { text: line, tone: diffTone(line) }, margin, changed.get(index));
    }
  }

  private addLine(firstLead: TonedText[], { text: line, tone }: TonedText, hanging: string, changed?: Stretch[]): void {
    const { rows, branch, width } = this;
    const leadWidth = firstLead.reduce((sum, { text }) => sum + widthOf(text), 0);
    const laterLead = [plain(hanging)];
    let start = 0;
    for (const piece of this.format.wraps ? wrap(line, width - hanging.length, width - leadWidth) : [line]) {
      const end = start + piece.length;
      rows.push({
        branch,
        number: rows.length,
        lead: start === 0 ? firstLead : laterLead,
        line,
        start,
        end,
        tone,
        changed,
      });
      start = end;
    }
  }

  /** What stands beside a foldable node's key: its size, and while it is folded a glimpse of its value. */
  private summary(): string {
    const { branch, isOpen } = this;
    const { value } = branch;
    if (branch.members || (branch.form && isOpen)) return '';
    if (branch.sameAs) return `same as ${branch.sameAs}`;
    if (this.isParsed) return 'JSON in a string';
    if (typeof value === 'string') {
      const isInParts = hasChildren(branch, this.document.parsed);
      const size = isInParts ? plural(value.length, 'character') : plural(value.trimEnd().split('\n').length, 'line');
      return isOpen ? size : `${size}: ${value.slice(0, 200).trim()}`;
    }
    if (Array.isArray(value))
      return isOpen ? `[${value.length}]` : `[${value.length}] ${value.slice(0, 10).map(glimpse).join(', ')}`;
    if (isOpen || !isObject(value)) return '';
    const fields = Object.keys(value).slice(0, 10);
    return `{${fields.map((key) => `${key}: ${glimpse(value[key] ?? null)}`).join(', ')}}`;
  }
}

function glimpse(value: Json): string {
  if (Array.isArray(value)) return '[…]';
  return isObject(value) ? '{…}' : String(value).slice(0, 60);
}

function diffTone(line: string): Tone {
  if (/^(?:--- before|\+\+\+ after)/.test(line)) return 'strong';
  if (line.startsWith('@@')) return 'accent';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : 'plain';
}
