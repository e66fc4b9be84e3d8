import { accountForErrors, explainFailure } from '../../ingest/failures.ts';
import { Flag } from '../../store/entries.ts';
import { isFailure, type Status } from '../../store/outcome.ts';
import type { Handle } from '../../store/source.ts';
import type { Location } from '../../store/task.ts';
import { isObject, type JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { bodyLines, isWhole } from './body-blocks.ts';
import { ErrorBlocks } from './error-blocks.ts';
import { classify } from './grammar.ts';
import type { Block, Line } from './line.ts';
import type { DialectBody } from './messages.ts';
import { salvage } from './pastes/salvage.ts';
import { splitItem } from './result-line.ts';
import type { TextSource } from './text-source.ts';

const MOST_LABEL_LINES = 500;

/** Decoding a body again after each chunk is only cheap while it is small. */
const MOST_BYTES_DECODED_EARLY = 100_000;

function noteQuotedError({ task: { run }, entry }: Location, line: Line): void {
  // Only an ad-hoc result that passed needs the caveat. A failure fails anyway, and a playbook has its recap.
  if (!run.isAdHoc || run.entries.isFailure(entry)) return;
  run.addCaveat(
    `The ERROR! at line ${line.number} is taken to be the command's own output.`,
    "More ERROR! lines are also taken to be the command's own output.",
  );
}

/** Reads what follows a result's host: its label and body. Only a failure's body is decoded. */
export class ResultReader {
  /** The latest result continues with a command's raw output, whose end is not marked. */
  isInRawOutput = false;
  private undecoded: Location | null = null;
  /** The body of the `undecoded` failure if it fitted on one line, so that it need not be read from the input again. */
  private wholeBody: string | null = null;
  private withDialectBody: Location | null = null;
  private readonly errorBlocks: ErrorBlocks;

  constructor(private readonly source: TextSource) {
    this.errorBlocks = new ErrorBlocks(source);
  }

  /** Records a result's body. Returns a block if more lines of it may follow. */
  body(location: Location, status: Status, body: string | null, line: Line): Block | undefined {
    if (isFailure(status)) this.undecoded = location;
    if (body === null) return undefined;
    const handle = this.source.keep(line, body);
    location.task.setBody(location.entry, handle);
    if (isWhole(body)) {
      if (isFailure(status)) this.wholeBody = body;
      return undefined;
    }
    const keep = (more: Line) => {
      this.source.extend(handle, more);
      location.task.setLastLine(location.entry, more.number);
    };
    const keepRaw = (more: Line) => {
      keep(more);
      this.isInRawOutput = true;
      if (more.place !== 'later' && more.text.startsWith('ERROR! ')) noteQuotedError(location, more);
    };
    return bodyLines(body, keep, keepRaw);
  }

  dialectBody(location: Location, status: Status, form: DialectBody, line: Line): void {
    if (isFailure(status)) this.undecoded = location;
    location.task.setBody(location.entry, this.source.keepDialectBody(line, form));
    this.withDialectBody = location;
  }

  /** Adds a line to the latest result's body in a dialect's syntax. Returns false if it has no such body. */
  more(line: Line): boolean {
    if (!this.withDialectBody) return false;
    const { task, entry } = this.withDialectBody;
    this.source.extend(task.run.entries.body(entry), line);
    task.setLastLine(entry, line.number);
    return true;
  }

  /** Takes the rest of an item whose label contains line breaks, and then its body. */
  *longLabel(location: Location, status: Status, opening: string): Block {
    if (isFailure(status)) this.undecoded = location;
    let label = opening;
    for (let count = 0; count < MOST_LABEL_LINES; count++) {
      const line = yield;
      const item = splitItem(line.text, status);
      const kind = classify(line.text)?.kind;
      if (kind === 'result' || (kind === 'banner' && !item)) return;
      label += `\n${item?.label ?? line.text}`;
      location.task.setLastLine(location.entry, line.number);
      if (item) {
        location.task.setLabel(location.entry, label);
        const block = this.body(location, status, item.body, line);
        if (block) return yield* block;
        break;
      }
    }
    yield;
  }

  /** Ends the latest result, and decodes it if it is a failure. */
  close(): void {
    if (this.undecoded) this.decode(this.undecoded);
    this.undecoded = this.wholeBody = this.withDialectBody = null;
    this.isInRawOutput = false;
  }

  /** Gives a failure its cause though more of its body may come, since a live log can pause anywhere. */
  flush(): void {
    const location = this.undecoded;
    if (location && this.source.sizeOf(location.task.run.entries.body(location.entry)) < MOST_BYTES_DECODED_EARLY)
      this.decode(location);
  }

  private dataOf(handle: Handle): JsonObject {
    const whole = this.wholeBody === null ? undefined : tryParseJson(this.wholeBody);
    if (isObject(whole)) return whole;
    const body = handle ? this.source.loadNow(handle) : null;
    return body?.data ?? salvage(body?.text ?? '');
  }

  private decode(location: Location): void {
    const { task, entry } = location;
    const { entries } = task.run;
    const data = this.dataOf(entries.body(entry));
    accountForErrors(task, explainFailure(location, data, this.errorBlocks.above(location, data)));
    if (data.changed === true) task.setFlag(entries.resultOf(entry), Flag.changed);
    task.setStatus(entry, data.unreachable === true ? 'unreachable' : entries.status(entry));
  }
}
