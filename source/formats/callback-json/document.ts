import { asObject, asObjects, asString, type Json, type JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import { isoTime } from '../../util/time.ts';
import { secondsBetween, statusOfData } from '../../ingest/result-data.ts';
import type { StructuredRun, TaskFacts } from '../../ingest/structured-run.ts';

// The shapes that the json callback gives to plays, tasks and results. jsonl and Zuul have the same.

const EVENT_STATUS: Record<string, Status | undefined> = {
  v2_runner_on_failed: 'failed',
  v2_runner_on_skipped: 'skipped',
  v2_runner_on_unreachable: 'unreachable',
};

export function readDocument(writer: StructuredRun, document: JsonObject): void {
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
}

export function startPlay(writer: StructuredRun, play: JsonObject, line: number | null): void {
  writer.startPlay(asString(play.name), line).noteStart(isoTime(asString(asObject(play.duration).start)));
  const path = asString(play.path)?.replace(/:\d+$/, '');
  if (path && writer.run.plays.length === 1) writer.run.setDetail('First play in', path);
}

export function describeTask(entry: JsonObject, line: number | null): { id: string; facts: TaskFacts } {
  const { id, name, path } = asObject(entry.task);
  return { id: asString(id) ?? '', facts: { name: asString(name), path: asString(path), line } };
}

export function addResults(writer: StructuredRun, entry: JsonObject, line: number | null, reload?: () => Json): void {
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
