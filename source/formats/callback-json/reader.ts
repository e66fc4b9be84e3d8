import { asObject, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import type { Recap } from '../../store/run.ts';
import type { RunSource } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import type { ParsedJson, JsonReader, RunPosition } from '../format.ts';
import { concludeRun } from '../../ingest/run-boundaries.ts';
import { secondsBetween } from '../../ingest/result-data.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { addResults, describeTask, readDocument, startPlay } from './document.ts';
import { placesIn } from './places.ts';
import { CALLBACK_SIGNATURE } from './signature.ts';

/** Reads the json callback, which prints one document, and the jsonl callback, which prints a line for each event. */
export class CallbackJsonReader implements JsonReader {
  readonly signature = CALLBACK_SIGNATURE;
  private readonly open = new Map<RunSource, { writer: StructuredRun; started: Json | undefined }>();
  private readonly latestRecaps = new Map<RunSource, Recap | null>();

  constructor(private readonly store: Store) {}

  accept(found: ParsedJson): RunPosition | boolean {
    const { value } = found;
    if (!isObject(value)) return false;
    if (asString(value._event)?.startsWith('v2_')) return this.readEvent(value, found);
    return Array.isArray(value.plays) && isObject(value.stats) && this.readDocument(value, found);
  }

  conclude(): void {
    for (const { writer } of this.open.values()) writer.conclude();
  }

  private readDocument(document: JsonObject, { source, line, text }: ParsedJson): RunPosition {
    const writer = new StructuredRun(this.store, source.name, source.log, line);
    readDocument(writer, document, placesIn(text, document, line));
    return { run: writer.run, task: null };
  }

  private readEvent(event: JsonObject, found: ParsedJson): RunPosition {
    const { source, line } = found;
    const open = this.open.get(source) ?? {
      writer: new StructuredRun(this.store, source.name, source.log, line),
      started: event._timestamp,
    };
    const { writer } = open;
    this.open.set(source, open);
    writer.run.update({ duration: secondsBetween(open.started, event._timestamp) });
    const { id, facts } = describeTask(event, line);
    if (event._event === 'v2_playbook_on_play_start') startPlay(writer, asObject(event.play), line);
    else if (event._event === 'v2_playbook_on_task_start') writer.startTask(id, facts);
    else if (event._event === 'v2_playbook_on_handler_task_start') writer.startTask(id, { ...facts, isHandler: true });
    else if (event._event === 'v2_playbook_on_stats') {
      writer.setRecap(asObject(event.stats));
      const previousRecap = this.latestRecaps.get(source) ?? null;
      concludeRun(this.store, writer.run, { interrupted: [], previousRecap, isRecapWhole: true });
      this.latestRecaps.set(source, writer.run.recap);
      this.open.delete(source);
    } else if (isObject(event.task)) addResults(writer, event, line, found.reload);
    return { run: writer.run, task: writer.run.plays.at(-1)?.tasks.at(-1) ?? null };
  }
}
