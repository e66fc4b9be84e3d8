import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import type { Store } from '../../store/store.ts';
import type { Found, JsonReader } from '../format.ts';
import { StructuredRun } from '../structured/structured-run.ts';
import { stringifyJson } from '../../util/json.ts';
import { isEvent, Job } from './job.ts';
import { applySavedEvents } from './saved-events.ts';

interface Pages {
  writer: StructuredRun;
  events: JsonObject[];
  count: number;
}

/** ansible-runner's stream of events, a line each, and the same events in pages as AWX serves them. */
export class RunnerReader implements JsonReader {
  private readonly streams = new Map<string, Job>();
  private readonly pages = new Map<string, Pages>();

  constructor(private readonly store: Store) {}

  accept(found: Found): boolean {
    const { value } = found;
    if (isEvent(value) && found.isOneLine) {
      this.readStreamed(value, found);
      return true;
    }
    const events = (isEvent(value) ? [value] : asArray(isObject(value) ? value.results : value)).filter(isEvent);
    if (events.length > 0) this.collect(events, asNumber(asObject(value).count) ?? 0, found);
    return events.length > 0;
  }

  finish(): void {
    for (const job of this.streams.values()) job.finish();
    for (const { writer, events, count } of this.pages.values()) {
      applySavedEvents(writer, events);
      const { name, status, id } = asObject(asObject(events[0]?.summary_fields).job);
      if (name) writer.run.details.set('AWX job', `${stringifyJson(id)} ${asString(name)} (${asString(status)})`);
      if (status === 'failed' || status === 'error') writer.run.reported = 'failed';
      if (count > events.length)
        writer.run.caveats.add(`AWX has ${count} events for this job: save every page, and give them all.`);
    }
  }

  private readStreamed(event: JsonObject, { source, line, reload }: Found): void {
    // Wrappers of ansible-runner add events of their own, which count from below 1.
    if ((asNumber(event.counter) ?? 1) < 1) return;
    const key = `${source.name} ${stringifyJson(event.runner_ident ?? event.job ?? null)}`;
    let job = this.streams.get(key);
    if (!job || (event.event === 'playbook_on_start' && job.hasPlays)) {
      job?.finish();
      this.streams.set(key, (job = new Job(new StructuredRun(this.store, source.name, source.log, line))));
    }
    job.apply(event, line, () => asObject(reload()));
  }

  private collect(events: JsonObject[], count: number, { source, line }: Found): void {
    for (const event of events) {
      const key = stringifyJson(event.job ?? event.runner_ident ?? source.name);
      const pages = this.pages.get(key) ?? {
        writer: new StructuredRun(this.store, source.name, source.log, line),
        events: [],
        count,
      };
      this.pages.set(key, pages);
      pages.events.push(event);
    }
  }
}
