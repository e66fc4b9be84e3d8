import { findCause } from '../../diagnosis/cause.ts';
import { Flag } from '../../store/entries.ts';
import { isFailure, type Status } from '../../store/outcome.ts';
import type { Spot } from '../../store/task.ts';
import { bodyLines, isWhole } from './body-blocks.ts';
import { classify } from './grammar.ts';
import type { Block, Line } from './line.ts';
import { salvage } from './parse-body.ts';
import { splitItem } from './result-line.ts';
import type { TextSource } from './text-source.ts';

const MOST_LABEL_LINES = 500;

/** Decoding a body again after each chunk is only cheap while it is small. */
const MOST_BYTES_DECODED_EARLY = 100_000;

/** Reads what follows a result's host: its label and body. Only a failure's body is decoded. */
export class ResultReader {
  private undecoded: Spot | null = null;

  constructor(private readonly source: TextSource) {}

  /** Returns a block where more lines may follow. */
  body(spot: Spot, status: Status, body: string | null, line: Line): Block | undefined {
    const { entries } = spot.task.run;
    if (isFailure(status)) this.undecoded = spot;
    if (body === null) return undefined;
    const handle = this.source.keep(line, body);
    entries.setBody(spot.entry, handle);
    if (isWhole(body)) return undefined;
    return bodyLines(body, (more) => {
      this.source.extend(handle, more);
      this.reach(spot, more);
    });
  }

  /** An item whose label holds line breaks. */
  *longLabel(spot: Spot, status: Status, opening: string): Block {
    if (isFailure(status)) this.undecoded = spot;
    let label = opening;
    for (let count = 0; count < MOST_LABEL_LINES; count++) {
      const line = yield;
      const item = splitItem(line.text, status);
      const kind = classify(line.text)?.kind;
      if (kind === 'result' || (kind === 'banner' && !item)) return;
      label += `\n${item?.label ?? line.text}`;
      this.reach(spot, line);
      if (item) {
        spot.task.run.entries.setLabel(spot.entry, label);
        const block = this.body(spot, status, item.body, line);
        if (block) return yield* block;
        break;
      }
    }
    yield;
  }

  /** The latest result has no more lines. */
  close(): void {
    if (this.undecoded) this.decode(this.undecoded);
    this.undecoded = null;
  }

  /** Gives a failure its cause now, though more of its body may come: a live log can pause anywhere. */
  flush(): void {
    const spot = this.undecoded;
    if (spot && this.source.sizeOf(spot.task.run.entries.body(spot.entry)) < MOST_BYTES_DECODED_EARLY)
      this.decode(spot);
  }

  private reach({ task, entry }: Spot, line: Line): void {
    task.run.entries.setLastLine(entry, line.number);
    task.lastLine = line.number;
  }

  private decode({ task, entry }: Spot): void {
    const { entries } = task.run;
    const handle = entries.body(entry);
    const body = handle ? this.source.loadNow(handle) : null;
    const data = body?.data ?? salvage(body?.text ?? '');
    entries.setCause(entry, findCause(data).text);
    if (data.changed === true) task.setFlag(entries.resultOf(entry), Flag.changed);
    task.setStatus(entry, data.unreachable === true ? 'unreachable' : entries.status(entry));
  }
}
