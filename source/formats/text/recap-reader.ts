import { detached } from '../../store/names.ts';
import type { Run } from '../../store/run.ts';
import type { Line } from './line.ts';
import type { Message } from './messages.ts';
import { isWholeRow, parseAnyRow, parseCounters } from './recap-row.ts';
import { LETTER } from './result-line.ts';
import type { PrefixShape } from './prefix-shape.ts';

const SPACED_NAME = new RegExp(`^[${LETTER}][${LETTER}.()-]*(?: [${LETTER}.()-]+)+$`);

/** Wrapping and double spacing put a few lines between a recap's rows. Other processes, or a cow before the first, put many. */
const MOST_LINES_BETWEEN_ROWS = { alone: 6, amongOthers: 200 };

const FEW_ROWS = 100;

/** The rows of one run's recap, as they come. */
export class RecapReader {
  lastLine: number;
  private hasNewRows = true;
  private rowsWhenAsked = 0;
  private rowsWhenMarked = 0;
  private readonly shape: PrefixShape;

  constructor(
    readonly run: Run,
    start: Line,
  ) {
    this.lastLine = start.ordinal;
    this.shape = start.shape;
    run.setRecap(new Map());
  }

  /** Whether a row for `host` on this line is one of this recap's. */
  expects(host: string, line: Line): boolean {
    const { recap } = this.run;
    const isAlone = line.prefix === '' && Boolean(recap?.size);
    const mostLines = isAlone ? MOST_LINES_BETWEEN_ROWS.alone : MOST_LINES_BETWEEN_ROWS.amongOthers;
    return !recap?.has(host) && line.ordinal - this.lastLine <= mostLines;
  }

  /** A host with a space in its name looks like a prefix and a host, so only its place in a recap tells. */
  parseSpacedRow(line: Line): Message | undefined {
    const row = parseAnyRow(line.text);
    if (!row) return undefined;
    const { host } = row;
    const isKnown = (name: string) => this.run.hosts.find(name) !== undefined;
    const isPrefixed = line.shape !== this.shape || isKnown(host.slice(host.lastIndexOf(' ') + 1));
    const isHost = isKnown(host) || (SPACED_NAME.test(host) && !isPrefixed);
    return isHost && this.expects(host, line) ? row : undefined;
  }

  /** Called again if more of the row's counters come. A row that is cut or damaged vouches for nothing. */
  setRow(host: string, counters: string, line: Line): void {
    const row = parseCounters(counters);
    if (isWholeRow(counters) || row.failed || row.unreachable) this.run.setRecapRow(detached(host), row);
    this.lastLine = line.ordinal;
    this.hasNewRows = true;
  }

  /**
   * Asked after each chunk of input. Marking the failures takes a pass over all of them, so while the rows of a long
   * recap keep coming, it waits until there are twice as many.
   */
  isWorthMarking(): boolean {
    const rows = this.run.recap?.size ?? 0;
    const isGrowing = rows > this.rowsWhenAsked;
    this.rowsWhenAsked = rows;
    if (isGrowing && rows > FEW_ROWS && rows < 2 * this.rowsWhenMarked) return false;
    this.rowsWhenMarked = rows;
    return this.takeNewRows();
  }

  /** Whether the recap has changed since this was last asked. */
  takeNewRows(): boolean {
    const { hasNewRows } = this;
    this.hasNewRows = false;
    return hasNewRows;
  }
}
