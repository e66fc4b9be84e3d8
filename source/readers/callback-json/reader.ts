import { asObject, asObjects, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import type { Recap } from '../../store/run.ts';
import type { Source } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import { isoTime } from '../../util/time.ts';
import type { Found, JsonReader } from '../format.ts';
import { concludeRun } from '../run-boundaries.ts';
import type { Place } from '../text/run-sequence.ts';
import { secondsBetween, statusOfData } from '../structured/result-data.ts';
import { StructuredRun, type TaskFacts } from '../structured/structured-run.ts';

const EVENT_STATUS: Record<string, Status | undefined> = {
  v2_runner_on_failed: 'failed',
  v2_runner_on_skipped: 'skipped',
  v2_runner_on_unreachable: 'unreachable',
};

/** The json callback's one document, and the jsonl callback's line for each event. */
export class CallbackJsonReader implements JsonReader {
  private readonly open = new Map<Source, { writer: StructuredRun; started: Json | undefined }>();
  private readonly latestRecaps = new Map<Source, Recap | null>();

  constructor(private readonly store: Store) {}

  accept(found: Found): Place | boolean {
    const { value } = found;
    if (!isObject(value)) return false;
    if (asString(value._event)?.startsWith('v2_')) return this.readEvent(value, found);
    return Array.isArray(value.plays) && isObject(value.stats) && this.readDocument(value, found);
  }

  conclude(): void {
    for (const { writer } of this.open.values()) writer.conclude();
  }

  private readDocument(document: JsonObject, { source, line }: Found): Place {
    const writer = new StructuredRun(this.store, source.name, source.log, line);
    const plays = asObjects(document.plays);
    for (const { play, tasks } of plays) {
      startPlay(writer, asObject(play), null);
      for (const entry of asObjects(tasks)) addResults(writer, entry, null);
    }
    const spanOf = (play: JsonObject | undefined) => asObject(asObject(play?.play).duration);
    writer.run.update({
      duration: secondsBetween(spanOf(plays[0]).start, spanOf(plays.findLast((play) => spanOf(play).end)).end),
    });
    writer.setRecap(asObject(document.stats));
    return { run: writer.run, task: null };
  }

  private readEvent(event: JsonObject, found: Found): Place {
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

function startPlay(writer: StructuredRun, play: JsonObject, line: number | null): void {
  writer.startPlay(asString(play.name), line).noteStart(isoTime(asString(asObject(play.duration).start)));
  const path = asString(play.path)?.replace(/:\d+$/, '');
  if (path && writer.run.plays.length === 1) writer.run.setDetail('First play in', path);
}

function describeTask(entry: JsonObject, line: number | null): { id: string; facts: TaskFacts } {
  const { id, name, path } = asObject(entry.task);
  return { id: asString(id) ?? '', facts: { name: asString(name), path: asString(path), line } };
}

function addResults(writer: StructuredRun, entry: JsonObject, line: number | null, reload?: () => Json): void {
  const { id, facts } = describeTask(entry, line);
  const hosts = Object.entries(asObject(entry.hosts));
  // A document has one entry per execution, so all of its hosts go into one task.
  let task = writer.taskFor(id, facts);
  for (const [host] of hosts) task = writer.taskFor(id, facts, host);
  const { start, end } = asObject(asObject(entry.task).duration);
  task.update({ duration: secondsBetween(start, end) ?? task.duration });
  for (const [host, result] of hosts) {
    const data = asObject(result);
    task.update({ action: task.action ?? asString(data.action) });
    const status = EVENT_STATUS[asString(entry._event) ?? ''] ?? statusOfData(data);
    const again = reload && (() => asObject(asObject(asObject(reload()).hosts)[host]));
    writer.addResult(task, { host, status, data, line, reload: again });
  }
}
