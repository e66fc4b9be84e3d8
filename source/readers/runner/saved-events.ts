import { Lines } from '../../input/lines.ts';
import { asNumber, asString, type JsonObject } from '../../util/json-value.ts';
import { plural } from '../../util/words.ts';
import type { StructuredRun } from '../structured/structured-run.ts';
import { Job } from './job.ts';

/** A job's events that were saved in no particular order. Their text, joined, serves as the raw log. */
export function applySavedEvents(writer: StructuredRun, events: JsonObject[]): void {
  const byCounter = new Map(events.map((event, index) => [asNumber(event.counter) ?? index + 1, event]));
  const ordered = [...byCounter].sort(([a], [b]) => a - b);
  const job = new Job(writer);
  const printed: string[] = [];
  for (const [, event] of ordered) {
    const text = asString(event.stdout) ?? '';
    const lines = text === '' ? [] : text.replace(/\r?\n$/, '').split('\n');
    job.apply(
      event,
      printed.length +
        1 +
        Math.max(
          0,
          lines.findIndex((line) => line.trim() !== ''),
        ),
    );
    for (const line of lines) printed.push(line);
  }
  writer.source.log = Lines.of(printed.join('\n'));
  writer.source.hasDerivedLines = true;
  const counters = ordered.map(([counter]) => counter).filter((counter) => counter > 0);
  // The first event only names the playbook.
  const missing = (counters.at(-1) ?? 0) - counters.length - Number(counters[0] === 2);
  if (missing > 0)
    writer.run.addCaveat(
      `Partly read: ${plural(missing, 'event')} of this job ${missing === 1 ? 'is' : 'are'} not in the input.`,
    );
  job.conclude();
}
