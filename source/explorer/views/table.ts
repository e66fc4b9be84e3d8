import { printableLines } from '../../util/printable.ts';
import { wrap } from '../../util/width.ts';
import type { Pane, Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { note } from '../labels.ts';
import type { Prompt } from '../prompt.ts';
import { fitRow, rowText, span, withCursor, type Row, type Span } from '../row.ts';
import { isSame } from '../same.ts';
import { clamp, Scroll, stepOf } from '../scroll.ts';
import type { Session, View } from '../view.ts';

const MOST_DETAIL_CHARACTERS = 4000;

/** A list that fills the screen, with the selected row in full below it. Enter leads back to the panes. */
export abstract class Table<T> implements View {
  prompt: Prompt | null = null;
  readonly showsPrompt = true;
  readonly isLasting = true;
  protected index = 0;
  protected order = 0;
  /** What `o` steps through. */
  protected readonly orders: readonly string[] = [];
  /** The share of the height for the selected row's details. */
  protected readonly detailShare: number = 0;
  protected width = 0;
  private readonly scroll = new Scroll();
  private made: { key: unknown[]; rows: T[] } | undefined;

  constructor(protected readonly session: Session) {}

  protected abstract title(rows: T[]): string;
  protected abstract makeRows(): T[];
  protected abstract row(item: T, width: number): Row;
  protected abstract choose(item: T): void;
  protected abstract whyEmpty(): string;

  /** Column headings. */
  protected heading(_width: number): Row | null {
    return null;
  }

  /** Paragraphs, which may hold a log's text with its line breaks. */
  protected details(_item: T): Span[] {
    return [];
  }

  protected get rows(): T[] {
    const { scope, run } = this.session;
    const key = [scope, run.revision, this.order, this.width];
    if (!isSame(this.made?.key, key)) this.made = { key, rows: this.makeRows() };
    return this.made?.rows ?? [];
  }

  /** For rows that depend on more than the run and the filters. */
  protected invalidate(): void {
    this.made = undefined;
  }

  hints(): Hint[] {
    const next = this.orders[(this.order + 1) % this.orders.length];
    return [
      ['open', 'go there'],
      ...(next ? [['order', next] as const] : []),
      ['hostFilter', 'host'],
      ['back', 'back'],
    ];
  }

  draw(size: Size): Pane[][] {
    const { width } = size;
    this.width = width;
    const { rows } = this;
    this.index = clamp(this.index, 0, rows.length - 1);
    const heading = rows.length > 0 ? this.heading(width - 3) : null;
    const top = [...(this.prompt ? [this.prompt.row(width)] : []), ...(heading ? [[span('  '), ...heading]] : [])];
    const detailHeight = this.detailHeight(size, rows.length + top.length);
    const height = size.height - detailHeight;
    const listed = this.scroll.visible(rows, this.index, height - 1 - top.length, (item, isSelected) =>
      withCursor([span(' '), ...fitRow(this.row(item, width - 3), width - 3)], isSelected, true),
    );
    const order = this.orders[this.order];
    const facts = [order, rows.length > 1 && `${this.index + 1}/${rows.length}`].filter(Boolean);
    const title = [span(this.title(rows), 'accent'), span(facts.map((fact) => ` · ${fact}`).join(''), 'dim')];
    const list: Pane = {
      width,
      height,
      border: 'rule',
      isFocused: true,
      title,
      rows: [...top, ...(rows.length > 0 ? listed : note(this.whyEmpty(), width))],
    };
    const selected = rows[this.index];
    if (selected === undefined || detailHeight === 0) return [[{ ...list, height: size.height }]];
    return [
      [
        list,
        {
          width,
          height: detailHeight,
          border: 'rule',
          isFocused: false,
          title: [],
          rows: paragraphs(this.details(selected), width, detailHeight - 1),
        },
      ],
    ];
  }

  act(action: Action, size: Size): boolean {
    this.width = size.width;
    const { rows } = this;
    const selected = rows[this.index];
    const step = stepOf(action, size.height - this.detailHeight(size, rows.length) - 2);
    if (step !== undefined) this.index = clamp(this.index + step, 0, rows.length - 1);
    else if (action === 'order' && this.orders.length > 0)
      [this.order, this.index] = [(this.order + 1) % this.orders.length, 0];
    else if (selected === undefined) return action === 'open';
    else if (action === 'open') this.choose(selected);
    else if (action === 'copyValue')
      this.session.copy(
        (
          this.details(selected)
            .map(({ text }) => text)
            .join('\n') || rowText(this.row(selected, 200))
        ).trim(),
        'this row',
      );
    else return false;
    return true;
  }

  /** A short list leaves its spare rows to the details. */
  private detailHeight({ height }: Size, rowCount: number): number {
    if (this.detailShare === 0 || height < 12) return 0;
    return Math.max(3, Math.floor(height * this.detailShare), this.prompt ? 0 : height - rowCount - 2);
  }
}

function paragraphs(texts: Span[], width: number, height: number): Row[] {
  const rows = texts.flatMap(({ text, tone }) =>
    printableLines(text.slice(0, MOST_DETAIL_CHARACTERS)).flatMap((line) =>
      wrap(line, width - 2).map((piece) => [span(` ${piece}`, tone)]),
    ),
  );
  return rows.length > height ? [...rows.slice(0, height - 1), [span(' … Enter shows it all', 'dim')]] : rows;
}
