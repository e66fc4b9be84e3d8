import { growingBytes } from '../../input/bytes.ts';
import { Lines } from '../../input/lines.ts';
import { asNumber, asString, type JsonObject } from '../../util/json-value.ts';
import { plural } from '../../util/words.ts';
import type { StructuredRun } from '../../ingest/structured-run.ts';
import { EventRun } from './job.ts';

/** Sorts a job's events, which may come in any order and more than once. Their joined text serves as the raw log. */
export class OrderedEvents {
  /** No event up to this counter is missing. */
  upTo = 0;
  private readonly job: EventRun;
  private readonly waiting = new Map<number, JsonObject>();
  private readonly bytes = growingBytes();
  private readonly lines = new Lines(this.bytes);

  constructor(private readonly writer: StructuredRun) {
    this.job = new EventRun(writer);
    writer.source.log = this.lines;
    writer.source.hasDerivedLines = true;
  }

  /** Takes some events, and concludes the run as if no more would come. That costs a pass over the whole run. */
  add(events: readonly JsonObject[]): void {
    this.take(events);
    this.job.conclude();
  }

  /** Applies the events that are next in order, and holds the others back. */
  take(events: readonly JsonObject[]): void {
    for (const event of events) {
      const counter = asNumber(event.counter) ?? this.upTo + this.waiting.size + 1;
      // Programs that wrap ansible-runner add events of their own, with counters below 1.
      if (counter < 1) this.apply(event);
      else if (counter > this.upTo) this.waiting.set(counter, event);
    }
    for (let event; (event = this.waiting.get(this.upTo + 1));) {
      this.waiting.delete(++this.upTo);
      this.apply(event);
    }
  }

  /** Applies the events that were waiting behind a gap, since no more will come. */
  finish(): void {
    let missing = 0;
    for (const [counter, event] of [...this.waiting].sort(([a], [b]) => a - b)) {
      // The first event only names the playbook, so it is not reported if it is missing.
      if (counter > 2) missing += counter - this.upTo - 1;
      this.upTo = counter;
      this.apply(event);
    }
    this.waiting.clear();
    const verb = missing === 1 ? 'is' : 'are';
    if (missing > 0)
      this.writer.run.addCaveat(`Partly read: ${plural(missing, 'event')} of this job ${verb} not in the input.`);
    this.job.conclude();
  }

  private apply(event: JsonObject): void {
    const text = asString(event.stdout) ?? '';
    const blankLines = /^(?:[ \t\r]*\n){0,9}/.exec(text)?.[0].split('\n').length ?? 1;
    this.job.apply(event, this.lines.lineCount + blankLines);
    if (text === '') return;
    const chunk = Buffer.from(text.endsWith('\n') ? text : `${text}\n`);
    this.bytes.append(chunk);
    this.lines.feed(chunk);
  }
}

/** Writes a run from all the available events of a job. */
export function applySavedEvents(writer: StructuredRun, events: readonly JsonObject[]): void {
  const ordered = new OrderedEvents(writer);
  ordered.take(events);
  ordered.finish();
}
