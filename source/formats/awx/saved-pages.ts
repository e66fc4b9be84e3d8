import type { RunSource } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import { stringifyJson } from '../../util/json.ts';
import type { ParsedJson, JsonReader } from '../format.ts';
import { isEvent, jobIdOf } from '../runner/job.ts';
import { applySavedEvents } from '../runner/ordered-events.ts';
import { EVENT_SIGNATURE } from '../runner/signature.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { isUnderWay, noteStatus } from './status.ts';

/** The events of one job, from any number of pages. */
interface Pages {
  source: RunSource;
  line: number;
  events: JsonObject[];
  count: number;
  writer: StructuredRun;
  /** How many of `events` have been written to the run. */
  applied: number;
}

/** Reads pages of a job's events that were saved from AWX's API. */
export class SavedPagesReader implements JsonReader {
  readonly signature = EVENT_SIGNATURE;
  private readonly byJob = new Map<string, Pages>();

  constructor(private readonly store: Store) {}

  accept({ value, source, line }: ParsedJson): boolean {
    const events = (isEvent(value) ? [value] : asArray(isObject(value) ? value.results : value)).filter(isEvent);
    for (const event of events) {
      const key = stringifyJson(jobIdOf(event) ?? source.name);
      const pages = this.byJob.get(key) ?? {
        writer: new StructuredRun(this.store, source.name, source.log, line),
        source,
        line,
        events: [],
        count: asNumber(asObject(value).count) ?? 0,
        applied: 0,
      };
      this.byJob.set(key, pages);
      pages.events.push(event);
    }
    return events.length > 0;
  }

  conclude(): void {
    for (const pages of this.byJob.values()) if (pages.applied < pages.events.length) this.apply(pages);
  }

  /** Writes the events to the run. A later page can hold earlier events, so a run that has some already is rebuilt. */
  private apply(pages: Pages): void {
    const { source, line, events, count } = pages;
    if (pages.applied > 0) {
      const before = pages.writer.run;
      this.store.removeRun(before);
      pages.writer = new StructuredRun(this.store, source.name, source.log, line);
      pages.writer.run.update({ workflow: before.workflow });
    }
    pages.applied = events.length;
    const { run } = pages.writer;
    applySavedEvents(pages.writer, events);
    // The pages may have been saved at different times, so a final status wins over "running".
    const jobs = events.map(jobOf);
    const job = jobs.find((each) => each.status && !isUnderWay(each)) ?? jobs[0] ?? {};
    if (job.name) run.setDetail('AWX job', `${stringifyJson(job.id)} ${asString(job.name)} (${asString(job.status)})`);
    noteStatus(run, job);
    if (count > events.length)
      run.addCaveat(`AWX has ${count} events for this job: save every page, and give them all.`);
  }
}

/** The summary of its job that every event carries. */
function jobOf(event: JsonObject): JsonObject {
  const { job, ad_hoc_command: command, project_update: update } = asObject(event.summary_fields);
  return asObject(job ?? command ?? update);
}
