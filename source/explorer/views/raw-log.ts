import { spotAtLine } from '../../analysis/output-search.ts';
import { messageOf, Refusal } from '../../util/limits.ts';
import { skip } from '../../util/width.ts';
import { literalPattern } from '../../util/words.ts';
import type { Pane, Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { note } from '../labels.ts';
import { Prompt } from '../prompt.ts';
import { markedSlice, span, type Row, type Tone } from '../row.ts';
import { clamp, stepOf } from '../scroll.ts';
import type { Session, View } from '../view.ts';
import { LogLines, type Place } from './log-lines.ts';

const TONES: [RegExp, Tone][] = [
  [/(?:fatal|failed): \[|ERROR(?:!|\]:)/, 'error'],
  [/(?:PLAY|TASK|HANDLER) (?:\[|RECAP)/, 'strong'],
  [/changed: \[/, 'changed'],
  [/WARNING\]:/, 'warning'],
];

export function openRawLog(session: Session, line: number | null, find?: string): void {
  const { log } = session.run.source;
  if (log?.lineCount) session.open(new RawLog(session, new LogLines(log), clamp(line ?? 1, 1, log.lineCount), find));
  else session.say('This run has no raw log: its source keeps results, not text.');
}

/** What does the log really say? Every line of the input, Ansible's or not. */
class RawLog implements View {
  prompt: Prompt | null = null;
  private cursor: Place;
  /** The cursor's row on the screen. */
  private offset: number | undefined;
  private wraps = true;
  private column = 0;
  private pattern: RegExp | null;
  private seeksMatch: boolean;
  private searching = new AbortController();

  constructor(
    private readonly session: Session,
    private readonly lines: LogLines,
    line: number,
    find?: string,
  ) {
    this.cursor = { line, row: 0 };
    this.pattern = find === undefined ? null : literalPattern(find);
    this.seeksMatch = find !== undefined;
  }

  hints(): Hint[] {
    if (this.prompt)
      return [
        ['open', 'find'],
        ['back', 'cancel'],
      ];
    return [
      ['open', 'its result'],
      ['search', 'search'],
      ['wrap', this.wraps ? 'no wrap' : 'wrap'],
      ['copyValue', 'copy'],
      ['back', 'back'],
    ];
  }

  close(): void {
    this.searching.abort();
  }

  draw(size: Size): Pane[][] {
    const title = [
      span('Raw log', 'accent'),
      span(` · line ${this.cursor.line} of ${this.lines.log.lineCount}`, 'dim'),
    ];
    let rows;
    try {
      rows = this.rows(size);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      rows = note(`Cannot show the log: ${error.message}`, size.width);
    }
    return [[{ ...size, border: 'rule', isFocused: true, title, rows }]];
  }

  act(action: Action, size: Size): boolean {
    const { session, lines, prompt } = this;
    this.setWidth(size);
    const step = stepOf(action, size.height - 1);
    if (prompt && (action === 'open' || action === 'back')) {
      this.prompt = null;
      if (action === 'back' || !prompt.text) return true;
      [this.pattern, session.matches] = [literalPattern(prompt.text), null];
      this.find(this.cursor.line - 1, 1);
    } else if (step !== undefined) this.move(step, size.height - 1);
    else if (action === 'search') this.prompt = new Prompt('find in the log:');
    else if ((action === 'nextMatch' || action === 'previousMatch') && !session.matches)
      this.find(this.cursor.line, action === 'nextMatch' ? 1 : -1);
    else if (action === 'wrap') [this.wraps, this.column] = [!this.wraps, 0];
    else if (action === 'fold' || action === 'unfold')
      this.column = this.wraps
        ? 0
        : Math.max(0, this.column + Math.floor(size.width / 2) * (action === 'fold' ? -1 : 1));
    else if (action === 'copyValue') session.copy(lines.line(this.cursor.line).text, `line ${this.cursor.line}`);
    else if (action === 'raw') session.closeView();
    else if (action === 'open') {
      const spot = spotAtLine(
        session.store.runs.filter((run) => run.source.log === lines.log),
        this.cursor.line,
      );
      if (spot) session.goTo(spot);
      else session.say('This line is outside any task.');
    } else return false;
    return true;
  }

  private get gutter(): number {
    return String(this.lines.log.lineCount).length + 2;
  }

  private setWidth({ width }: Size): void {
    this.lines.setWidth(this.wraps ? width - this.gutter : Infinity);
  }

  private move(step: number, height: number): void {
    if (!Number.isFinite(step)) {
      this.cursor = step < 0 ? { line: 1, row: 0 } : { line: this.lines.log.lineCount, row: Infinity };
      this.offset = step < 0 ? 0 : height - 1;
      return;
    }
    const { place, moved } = this.lines.step(this.cursor, step);
    this.cursor = place;
    if (Math.abs(step) === 1) this.offset = clamp((this.offset ?? 0) + moved, 0, height - 1);
  }

  private find(from: number, direction: 1 | -1): void {
    if (!this.pattern) return this.session.say('There is no search to go on with; / starts one.');
    this.searching.abort();
    const { signal } = (this.searching = new AbortController());
    const work = this.lines.find(this.pattern, from, direction, signal).then(
      (line) => {
        if (signal.aborted) return;
        if (line === undefined) return this.session.say('Not found in the log.');
        if ((line - from) * direction <= 0)
          this.session.say(`The search went round the ${direction > 0 ? 'end' : 'start'}.`);
        [this.cursor, this.offset, this.seeksMatch] = [{ line, row: 0 }, undefined, true];
      },
      (error: unknown) => this.session.say(messageOf(error)),
    );
    this.session.track(work);
  }

  /** A match may be many rows into its line. */
  private goToMatchInLine({ width }: Size): void {
    const { text, starts } = this.lines.line(this.cursor.line);
    const at = this.pattern ? text.search(this.pattern) : -1;
    this.cursor.row = Math.max(
      0,
      starts.findLastIndex((start) => start <= at),
    );
    this.column = this.wraps || at < width / 2 ? 0 : at - Math.floor(width / 3);
    this.seeksMatch = false;
  }

  private rows(size: Size): Row[] {
    const { lines, gutter } = this;
    const height = size.height - 1;
    this.setWidth(size);
    if (this.seeksMatch) this.goToMatchInLine(size);
    this.cursor = lines.step(this.cursor, 0).place;
    let next = lines.step(this.cursor, -Math.min(this.offset ?? Math.floor(height / 3), height - 1));
    this.offset = -next.moved;
    const rows: Row[] = [];
    do {
      const { line, row } = next.place;
      const { text, starts } = lines.line(line);
      const start = this.wraps ? (starts[row] ?? 0) : text.length - skip(text, this.column).length;
      const tone = TONES.find(([pattern]) => pattern.test(text.slice(0, 150)))?.[1] ?? 'plain';
      const number = span(
        `${row === 0 || rows.length === 0 ? line : ''} `.padStart(gutter - 1),
        line === this.cursor.line ? 'accent' : 'dim',
      );
      rows.push([
        span(rows.length === this.offset ? '›' : ' ', 'accent'),
        number,
        ...markedSlice(text, start, starts[row + 1] ?? text.length, tone, this.pattern),
      ]);
      next = lines.step(next.place, 1);
    } while (next.moved > 0 && rows.length < height);
    return rows;
  }
}
