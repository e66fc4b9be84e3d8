import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import type { Source } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import type { Found, JsonReader } from '../format.ts';
import { StructuredRun } from '../structured/structured-run.ts';
import { stringifyJson } from '../../util/json.ts';
import type { Place } from '../text/run-sequence.ts';
import { isEvent, Job } from './job.ts';
import { applySavedEvents } from './saved-events.ts';

/** The events of one job, from any number of pages. */
interface Pages {
  source: Source;
  line: number;
  events: JsonObject[];
  count: number;
  writer: StructuredRun;
  /** How many of the events are in the writer's run. */
  applied: number;
}

/** ansible-runner's stream of events, a line each, and the same events in pages as AWX serves them. */
export class RunnerReader implements JsonReader {
  private readonly streams = new Map<string, Job>();
  private readonly pages = new Map<string, Pages>();

  constructor(private readonly store: Store) {}

  accept(found: Found): Place | boolean {
    const { value } = found;
    if (isEvent(value) && found.isOneLine) return this.readStreamed(value, found);
    const events = (isEvent(value) ? [value] : asArray(isObject(value) ? value.results : value)).filter(isEvent);
    if (events.length > 0) this.collect(events, asNumber(asObject(value).count) ?? 0, found);
    return events.length > 0;
  }

  conclude(): void {
    for (const job of this.streams.values()) job.conclude();
    for (const pages of this.pages.values()) if (pages.applied < pages.events.length) this.applyPages(pages);
  }

  /** A later page can hold earlier events, so a run that a followed input has added to is made anew. */
  private applyPages(pages: Pages): void {
    const { source, line, events, count } = pages;
    if (pages.applied > 0) {
      this.store.removeRun(pages.writer.run);
      pages.writer = new StructuredRun(this.store, source.name, source.log, line);
    }
    pages.applied = events.length;
    const { run } = pages.writer;
    applySavedEvents(pages.writer, events);
    const { name, status, id } = asObject(asObject(events[0]?.summary_fields).job);
    if (name) run.setDetail('AWX job', `${stringifyJson(id)} ${asString(name)} (${asString(status)})`);
    if (status === 'failed' || status === 'error') run.update({ reported: 'failed' });
    if (count > events.length)
      run.addCaveat(`AWX has ${count} events for this job: save every page, and give them all.`);
  }

  private readStreamed(event: JsonObject, { source, line, reload }: Found): Place | true {
    // Wrappers of ansible-runner add events of their own, which count from below 1.
    if ((asNumber(event.counter) ?? 1) < 1) return true;
    const key = `${source.name} ${stringifyJson(event.runner_ident ?? event.job ?? null)}`;
    let job = this.streams.get(key);
    if (!job || (event.event === 'playbook_on_start' && job.hasPlays)) {
      job?.conclude();
      this.streams.set(key, (job = new Job(new StructuredRun(this.store, source.name, source.log, line))));
    }
    job.apply(event, line, () => asObject(reload()));
    return job.place;
  }

  private collect(events: JsonObject[], count: number, { source, line }: Found): void {
    for (const event of events) {
      const key = stringifyJson(event.job ?? event.runner_ident ?? source.name);
      const pages = this.pages.get(key) ?? {
        writer: new StructuredRun(this.store, source.name, source.log, line),
        source,
        line,
        events: [],
        count,
        applied: 0,
      };
      this.pages.set(key, pages);
      pages.events.push(event);
    }
  }
}
