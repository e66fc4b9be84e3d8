import { detached } from '../../store/names.ts';
import type { Run } from '../../store/run.ts';
import type { Line } from './line.ts';
import type { Message } from './messages.ts';
import { isWholeRow, parseAnyRow, parseCounters } from './recap-row.ts';
import { LETTER } from './result-line.ts';
import type { PrefixShape } from './prefix-shape.ts';

const SPACED_NAME = new RegExp(`^[${LETTER}][${LETTER}.()-]*(?: [${LETTER}.()-]+)+$`);

/**
 * The largest gap between two rows of one recap. Wrapping and double spacing add a few lines. Other processes can add
 * many, and so can cowsay before the first row.
 */
const MOST_LINES_BETWEEN_ROWS = { alone: 6, amongOthers: 200 };

const FEW_ROWS = 100;

/** Reads the rows of one run's recap as they come. */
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

  /** Whether a row for `host` on this line belongs to this recap. */
  expects(host: string, line: Line): boolean {
    const { recap } = this.run;
    const isAlone = line.prefix === '' && Boolean(recap?.size);
    const mostLines = isAlone ? MOST_LINES_BETWEEN_ROWS.alone : MOST_LINES_BETWEEN_ROWS.amongOthers;
    return !recap?.has(host) && line.ordinal - this.lastLine <= mostLines;
  }

  /** Parses a row whose host has a space in its name. That looks like a prefix and a host, except within a recap. */
  parseSpacedRow(line: Line): Message | undefined {
    const row = parseAnyRow(line.text);
    if (!row) return undefined;
    const { host } = row;
    const isKnown = (name: string) => this.run.hosts.find(name) !== undefined;
    const isPrefixed = line.shape !== this.shape || isKnown(host.slice(host.lastIndexOf(' ') + 1));
    const isHost = isKnown(host) || (SPACED_NAME.test(host) && !isPrefixed);
    return isHost && this.expects(host, line) ? row : undefined;
  }

  /**
   * Records a row, and is called again if a wrapped row continues. A row that is cut or damaged is kept only if it
   * shows a failure, since it cannot prove that its host passed.
   */
  setRow(host: string, counters: string, line: Line): void {
    const row = parseCounters(counters);
    if (isWholeRow(counters) || row.failed || row.unreachable) this.run.setRecapRow(detached(host), row);
    this.lastLine = line.ordinal;
    this.hasNewRows = true;
  }

  /**
   * Whether to mark the ignored and rescued failures again, which is asked after each chunk of input. Marking takes a
   * pass over all failures, so while a long recap is still growing it waits until the number of rows has doubled.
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
