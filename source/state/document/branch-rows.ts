import { isContainer } from '../../util/json-as-written.ts';
import { bracketsOf, scalarJson } from '../../util/json-text.ts';
import type { Json } from '../../util/json-value.ts';
import { printable, printableLines } from '../../util/printable.ts';
import { widthOf, wrap } from '../../util/width.ts';
import type { Stretch, Tone, TonedText } from '../tone.ts';
import { changedWords } from './changed-words.ts';
import { countOf, summariseValue, listBriefly, scalarText, sizeOfText } from './value-summary.ts';
import { hasChildren, jqOf, mayHoldJson, type Branch, type ParsedStrings } from './node.ts';

/** One screen row of a document. The row is drawn as `lead`, then `line.slice(start, end)`, then `trail`. */
export interface DocumentRow {
  branch: Branch;
  /** The row's index among the rows of its node. */
  number: number;
  /** The indentation, and on a node's first row its fold mark and key. */
  lead: TonedText[];
  line: string;
  start: number;
  end: number;
  tone: Tone;
  trail?: TonedText[];
  /** In a diff, the words of `line` that changed. */
  changed?: Stretch[];
  /** The section that contains the row, if it was shortened to fit the pane. Its last row has `hiddenRows`. */
  shortened?: Branch;
  hiddenRows?: number;
}

/** How a document is laid out. `width` and `height` are those of its pane. */
export interface DocumentFormat {
  width: number;
  height: number;
  wraps: boolean;
}

/** The columns that text cannot use: one for the cursor, and one for a margin on the right. */
const MARGINS = 2;

/** A string that needs more rows than this gets a heading, and can be folded. */
const MOST_INLINE_ROWS = 6;

/** A field's text gets line numbers if it has at least this many lines. */
const FEWEST_NUMBERED_LINES = 5;

const plain = (text: string): TonedText => ({ text, tone: 'plain' });
const dim = (text: string): TonedText => ({ text, tone: 'dim' });

/** A node's indentation, limited to half the width so that deep nesting leaves room for the values. */
const indentOf = ({ depth }: Branch, { width }: DocumentFormat) =>
  ' '.repeat(Math.min(depth * 2, Math.floor((width - MARGINS) / 2)));

const commaAfter = ({ isLast, parent }: Branch) => (isLast || !parent ? '' : ',');

export function isFoldable(branch: Branch, parsed: ParsedStrings, { width }: DocumentFormat): boolean {
  const { key, value, form, sameAs, section, isJson } = branch;
  if (section || hasChildren(branch, parsed)) return true;
  if (key === undefined || typeof value !== 'string') return false;
  const isLong = value.length > (width - MARGINS) * MOST_INLINE_ROWS || (!isJson && value.trimEnd().includes('\n'));
  return isLong || form !== undefined || sameAs !== undefined;
}

/** A cache of each node's rows. Every fold lays the document out again, though most nodes have not changed. */
const knownRows = new WeakMap<Branch, { key: string; rows: DocumentRow[] }>();

/** A node's own rows, without its children's. */
export function rowsOfBranch(
  branch: Branch,
  isOpen: boolean,
  parsed: ParsedStrings,
  format: DocumentFormat,
): DocumentRow[] {
  const key = `${format.width} ${format.wraps} ${isOpen} ${parsed.has(branch.id)}`;
  let known = knownRows.get(branch);
  if (known?.key !== key)
    knownRows.set(branch, (known = { key, rows: new BranchRows(branch, isOpen, parsed, format).make() }));
  return known.rows;
}

/** In JSON text, the bracket that follows an open node's children. */
export function closingRow(branch: Branch, parsed: ParsedStrings, format: DocumentFormat): DocumentRow[] {
  const value = parsed.get(branch.id) ?? branch.value;
  if (!branch.isJson || branch.range || !isContainer(value) || !hasChildren(branch, parsed)) return [];
  const lead = [plain(`${indentOf(branch, format)}  ${bracketsOf(value)[1]}${commaAfter(branch)}`)];
  return [{ branch, number: Number.MAX_SAFE_INTEGER, lead, line: '', start: 0, end: 0, tone: 'plain' }];
}

class BranchRows {
  private readonly rows: DocumentRow[] = [];
  private readonly width: number;
  private readonly indent: string;
  /** The value to draw. For a string that the user has opened as JSON, this is the parsed JSON. */
  private readonly value: Json;

  constructor(
    private readonly branch: Branch,
    private readonly isOpen: boolean,
    private readonly parsed: ParsedStrings,
    private readonly format: DocumentFormat,
  ) {
    this.width = format.width - MARGINS;
    this.indent = indentOf(branch, format);
    this.value = parsed.get(branch.id) ?? branch.value;
  }

  make(): DocumentRow[] {
    const { branch, value } = this;
    // This node is only a placeholder for a Source section that a job has yet to find.
    if (branch.sourceOf) return [];
    const canFold = isFoldable(branch, this.parsed, this.format);
    const mark = canFold ? (this.isOpen ? '▾ ' : '▸ ') : '  ';
    if (branch.section) this.addSection(this.addKey(mark, '  '));
    else if (branch.isJson && branch.path && !branch.range) this.addJson(mark, canFold);
    else if (canFold) this.addFoldable(this.addKey(mark, ' '));
    else if (branch.key === undefined && typeof value === 'string') this.addText(value, this.indent);
    else this.addScalar(this.addKey(mark, ': '));
    return this.rows;
  }

  private get jsonHint(): string {
    if (this.parsed.has(this.branch.id)) return 'JSON in a string';
    return mayHoldJson(this.branch) ? 'JSON, Enter opens it' : '';
  }

  /** Returns the lead of the row on which the value starts. A key that is too long for that gets rows of its own. */
  private addKey(foldMark: string, separator: string, key = this.branch.key ?? ''): TonedText[] {
    const { indent } = this;
    const mark = dim(indent + foldMark);
    const name: TonedText = { text: printable(key), tone: this.branch.keyTone ?? 'key' };
    if (widthOf(name.text) <= this.width - indent.length - 14) return [mark, name, plain(separator)];
    this.addLine([mark], name, `${indent}  `);
    return [plain(`${indent}    `)];
  }

  /** Adds a single row, which is cut and not wrapped if it is too long. */
  private addHeading(lead: TonedText[], ...trail: TonedText[]): void {
    const { branch, rows } = this;
    rows.push({ branch, number: rows.length, lead, line: '', start: 0, end: 0, tone: 'dim', trail });
  }

  private addSection(lead: TonedText[]): void {
    const { remark, children = [], key = '' } = this.branch;
    const hanging = ' '.repeat(this.indent.length + Math.min(key.length, 6) + 4);
    if (!this.isOpen) this.addHeading(lead, remark ?? dim(listBriefly(children)));
    else this.addLine(lead, { text: printable(remark?.text ?? ''), tone: remark?.tone ?? 'plain' }, hanging);
  }

  private addScalar(lead: TonedText[]): void {
    const { value, tone = typeof value === 'string' ? 'plain' : 'constant' } = this.branch;
    const hanging = `${this.indent}    `;
    this.addLine(lead, { text: printable(scalarText(this.branch)), tone }, hanging);
    if (this.jsonHint) this.addLine([plain(hanging)], dim(`(${this.jsonHint})`), hanging);
  }

  private addJson(mark: string, canFold: boolean): void {
    const { branch, value, isOpen } = this;
    const name = branch.parent && branch.path?.at(-1);
    const lead =
      typeof name === 'string' ? this.addKey(mark, ': ', scalarJson({ value: name })) : this.addKey(mark, '', '');
    const comma = plain(commaAfter(branch));
    if (canFold && isContainer(value)) {
      const [opening, closing] = bracketsOf(value);
      const remark = dim(`  ${isOpen ? this.jsonHint : summariseValue({ value })}`);
      this.addHeading(lead, ...(isOpen ? [plain(opening)] : [plain(`${opening}…${closing}`), comma]), remark);
    } else if (canFold && (!isOpen || hasChildren(branch, this.parsed))) {
      this.addHeading(lead, { text: '"…"', tone: 'string' }, comma, dim(`  ${this.summary()}`));
    } else {
      const tone = typeof value === 'string' ? 'string' : 'constant';
      this.addLine(lead, { text: printable(scalarJson(branch)), tone }, `${this.indent}    `);
      Object.assign(this.rows.at(-1) ?? {}, { trail: [comma] });
    }
  }

  private addFoldable(lead: TonedText[]): void {
    const { branch, value } = this;
    this.addHeading(lead, dim([this.summary(), this.jsonHint].filter(Boolean).join(' · ')));
    if (!this.isOpen || typeof value !== 'string' || hasChildren(branch, this.parsed)) return;
    const margin = `${this.indent}    `;
    if (branch.isJson)
      this.addLine([plain(margin)], { text: printable(scalarJson(branch).slice(1, -1)), tone: 'string' }, margin);
    else this.addText(value, margin);
    for (const row of this.rows.slice(-2)) row.line += printable(branch.excerpt?.continuation ?? '');
  }

  private addText(text: string, margin: string): void {
    const { form, tone = 'plain', hang = 0, excerpt } = this.branch;
    const lines = printableLines(text.replace(/\r?\n$/, ''));
    if (form === 'diff') return this.addDiff(lines, margin);
    const { firstLine = 1 } = excerpt ?? {};
    const lastLine = firstLine + lines.length - 1;
    const isNumbered = lastLine >= FEWEST_NUMBERED_LINES && jqOf(this.branch) !== null;
    const gutter = isNumbered
      ? Math.max(margin.length, String(lastLine).length + this.indent.length + 4)
      : margin.length;
    const hanging = ' '.repeat(gutter + hang);
    for (const [index, line] of lines.entries()) {
      const lead = isNumbered ? dim(`${firstLine + index}  `.padStart(gutter)) : plain(margin);
      this.addLine([lead], { text: line, tone }, hanging);
    }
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

  /** The text beside a foldable node's key: its size, and while it is folded the start of its value. */
  private summary(): string {
    const { branch, value, isOpen } = this;
    if (branch.range || (branch.form && isOpen)) return '';
    if (branch.sameAs) return `same as ${branch.sameAs}`;
    if (branch.children) return isOpen ? '' : listBriefly(branch.children);
    if (branch.excerpt) return (value as string).slice(0, this.width);
    if (!isOpen) return summariseValue({ value: branch.form ? (value as string).trim() : value });
    return isContainer(value) ? countOf(value) : sizeOfText(String(value));
  }
}

function diffTone(line: string): Tone {
  if (/^(?:--- before|\+\+\+ after)/.test(line)) return 'strong';
  if (line.startsWith('@@')) return 'accent';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : 'plain';
}
