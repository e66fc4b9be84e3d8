import { isObject, type Json } from '../../util/json-value.ts';
import { printable, printableLines } from '../../util/printable.ts';
import { widthOf, wrap } from '../../util/width.ts';
import { plural } from '../../util/words.ts';
import { rowWidth, span, type Row, type Tone } from '../row.ts';
import type { Node } from './node.ts';

/** One row of a document: `lead`, then a stretch of one of the node's lines. */
export interface NodeRow {
  node: Node;
  lead: Row;
  line: string;
  start: number;
  end: number;
  tone: Tone;
}

/** A string that needs more rows than this gets a heading, and can be folded. */
const MOST_INLINE_ROWS = 6;

export function isFoldable(node: Node, width: number): boolean {
  const { key, value } = node;
  if (node.hasChildren) return true;
  if (key === undefined || typeof value !== 'string') return false;
  return node.form !== 'value' || value.trimEnd().includes('\n') || value.length > width * MOST_INLINE_ROWS;
}

/** A node's own rows, without its children's. */
export function rowsOf(node: Node, width: number, wraps: boolean): NodeRow[] {
  const { key, value, options } = node;
  // Deep nesting must leave room for the values.
  const indent = ' '.repeat(Math.min(node.depth * 2, Math.floor(width / 2)));
  const rows: NodeRow[] = [];
  const add = (lead: Row, line: string, tone: Tone, hanging: string) => {
    const later = [span(hanging)];
    let start = 0;
    for (const piece of wraps ? wrap(line, width - hanging.length, width - rowWidth(lead)) : [line]) {
      rows.push({ node, lead: start === 0 ? lead : later, line, start, end: (start += piece.length), tone });
    }
  };
  const addLines = (text: string, margin: string) => {
    for (const line of printableLines(text.replace(/\r?\n$/, ''))) {
      add(
        [span(margin)],
        line,
        node.form === 'diff' ? diffTone(line) : (options.tone ?? (node.form === 'value' ? 'string' : 'plain')),
        margin,
      );
    }
  };
  if (key === undefined && typeof value === 'string' && !node.hasChildren) {
    addLines(value, indent);
    return rows;
  }

  const canFold = isFoldable(node, width);
  const mark = span(indent + (canFold ? (node.isOpen ? '▾ ' : '▸ ') : '  '), 'dim');
  const name = printable(key ?? '');
  const keyTone = options.keyTone ?? 'key';
  const isKeyLong = widthOf(name) > width - indent.length - 14;
  if (isKeyLong) add([mark], name, keyTone, `${indent}  `);
  const lead = isKeyLong ? [span(`${indent}    `)] : [mark, span(name, keyTone), span(canFold ? ' ' : ': ')];
  const jsonHint = node.mayHoldJson && node.parsed === undefined ? 'JSON, Enter opens it' : '';
  if (!canFold) {
    add(
      lead,
      printable(scalarText(value)),
      options.tone ?? (typeof value === 'string' ? 'string' : 'constant'),
      `${indent}    `,
    );
    if (jsonHint) add([span(`${indent}    `)], `(${jsonHint})`, 'dim', indent);
    return rows;
  }
  rows.push({
    node,
    lead: [...lead, span([summaryOf(node), jsonHint].filter(Boolean).join(' · '), 'dim')],
    line: '',
    start: 0,
    end: 0,
    tone: 'dim',
  });
  if (node.isOpen && !node.hasChildren && typeof value === 'string') {
    addLines(value, `${indent}    `);
    for (const row of rows.slice(-2)) row.line += printable(options.runsOn ?? '');
  }
  return rows;
}

/** Strings go without quotes, unless they could be taken for something else. */
export function scalarText(value: Json): string {
  if (typeof value !== 'string') return Array.isArray(value) ? '[]' : isObject(value) ? '{}' : String(value);
  const text = value.replace(/\r?\n$/, '');
  return /^(?:|true|false|null|-?[\d.]+|\[\]|\{\})$|^\s|\s$/.test(text) ? `"${text}"` : text;
}

function summaryOf(node: Node): string {
  if (node.isPart || (node.form !== 'value' && node.isOpen)) return '';
  if (node.twinOf) return `same as ${node.twinOf}`;
  if (node.parsed !== undefined) return 'JSON in a string';
  const { value } = node;
  if (typeof value === 'string') {
    const size = node.hasChildren
      ? plural(value.length, 'character')
      : plural(value.trimEnd().split('\n').length, 'line');
    return node.isOpen ? size : `${size}: ${value.slice(0, 200).trim()}`;
  }
  if (Array.isArray(value))
    return node.isOpen ? `[${value.length}]` : `[${value.length}] ${value.slice(0, 10).map(glimpse).join(', ')}`;
  if (node.isOpen || !isObject(value)) return '';
  return `{${Object.keys(value)
    .slice(0, 10)
    .map((key) => `${key}: ${glimpse(value[key] ?? null)}`)
    .join(', ')}}`;
}

const glimpse = (value: Json) =>
  typeof value === 'object' && value !== null ? (Array.isArray(value) ? '[…]' : '{…}') : String(value).slice(0, 60);

function diffTone(line: string): Tone {
  if (/^(?:--- before|\+\+\+ after)/.test(line)) return 'strong';
  if (line.startsWith('@@')) return 'accent';
  return line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'plain';
}
