import { asObject, asObjects, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import type { Source } from '../../store/source.ts';
import type { Store } from '../../store/store.ts';
import type { Found, JsonReader } from '../format.ts';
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

  constructor(private readonly store: Store) {}

  accept(found: Found): boolean {
    const { value } = found;
    if (!isObject(value)) return false;
    if (asString(value._event)?.startsWith('v2_')) this.readEvent(value, found);
    else if (Array.isArray(value.plays) && isObject(value.stats)) this.readDocument(value, found);
    else return false;
    return true;
  }

  private readDocument(document: JsonObject, { source, line }: Found): void {
    const writer = new StructuredRun(this.store, source.name, source.log, line);
    const plays = asObjects(document.plays);
    for (const { play, tasks } of plays) {
      startPlay(writer, asObject(play), null);
      for (const entry of asObjects(tasks)) addResults(writer, entry, null);
    }
    const spanOf = (play: JsonObject | undefined) => asObject(asObject(play?.play).duration);
    writer.run.duration = secondsBetween(
      spanOf(plays[0]).start,
      spanOf(plays.findLast((play) => spanOf(play).end)).end,
    );
    writer.setRecap(asObject(document.stats));
  }

  private readEvent(event: JsonObject, found: Found): void {
    const { source, line } = found;
    const open = this.open.get(source) ?? {
      writer: new StructuredRun(this.store, source.name, source.log, line),
      started: event._timestamp,
    };
    const { writer } = open;
    this.open.set(source, open);
    writer.run.duration = secondsBetween(open.started, event._timestamp);
    const { id, facts } = describeTask(event, line);
    if (event._event === 'v2_playbook_on_play_start') startPlay(writer, asObject(event.play), line);
    else if (event._event === 'v2_playbook_on_task_start') writer.startTask(id, facts);
    else if (event._event === 'v2_playbook_on_handler_task_start') writer.startTask(id, { ...facts, isHandler: true });
    else if (event._event === 'v2_playbook_on_stats') {
      writer.setRecap(asObject(event.stats));
      this.open.delete(source);
    } else if (isObject(event.task)) addResults(writer, event, line, found.reload);
  }
}

function startPlay(writer: StructuredRun, play: JsonObject, line: number | null): void {
  writer.startPlay(asString(play.name), line);
  const path = asString(play.path)?.replace(/:\d+$/, '');
  if (path && !writer.run.details.has('First play in')) writer.run.details.set('First play in', path);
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
  task.duration = secondsBetween(start, end) ?? task.duration;
  for (const [host, result] of hosts) {
    const data = asObject(result);
    task.action ??= asString(data.action);
    const status = EVENT_STATUS[asString(entry._event) ?? ''] ?? statusOfData(data);
    const again = reload && (() => asObject(asObject(asObject(reload()).hosts)[host]));
    writer.addResult(task, { host, status, data, line, reload: again });
  }
}
