import { asNumber, asObject } from '../../util/json-value.ts';
import type { Store } from '../../store/store.ts';
import type { ParsedJson, JsonReader, RunPosition } from '../format.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { stringifyJson } from '../../util/json.ts';
import { isEvent, EventRun, jobIdOf } from './job.ts';
import { EVENT_SIGNATURE } from './signature.ts';

/** Reads ansible-runner's stream of events, which has one on each line. */
export class RunnerReader implements JsonReader {
  readonly signature = EVENT_SIGNATURE;
  private readonly streams = new Map<string, EventRun>();

  constructor(private readonly store: Store) {}

  accept({ value: event, isOneLine, source, line, reload }: ParsedJson): RunPosition | boolean {
    if (!isEvent(event) || !isOneLine) return false;
    // Programs that wrap ansible-runner add events of their own, with counters below 1.
    if ((asNumber(event.counter) ?? 1) < 1) return true;
    const key = `${source.name} ${stringifyJson(jobIdOf(event))}`;
    let job = this.streams.get(key);
    if (!job || (event.event === 'playbook_on_start' && job.hasPlays)) {
      job?.conclude();
      this.streams.set(key, (job = new EventRun(new StructuredRun(this.store, source.name, source.log, line))));
    }
    job.apply(event, line, async () => asObject(await reload()));
    return job.place;
  }

  conclude(): void {
    for (const job of this.streams.values()) job.conclude();
  }
}
