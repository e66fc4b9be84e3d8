import type { Entry } from '../../store/entries.ts';
import { setOffsetInLine } from '../../store/line-offsets.ts';
import type { Location } from '../../store/task.ts';
import { asObject, asObjects, asString, type Json, type JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import { isoTime } from '../../util/time.ts';
import { itemsOf, secondsBetween, statusOfData } from '../../ingest/result-data.ts';
import type { StructuredRun, TaskFacts } from '../../ingest/structured-run.ts';
import type { PlaceOf } from './places.ts';

// Reads plays, tasks and results in the json callback's structure, which jsonl and Zuul use too.

const EVENT_STATUS: Record<string, Status | undefined> = {
  v2_runner_on_failed: 'failed',
  v2_runner_on_skipped: 'skipped',
  v2_runner_on_unreachable: 'unreachable',
};

export function readDocument(writer: StructuredRun, document: JsonObject, placeOf: PlaceOf): void {
  const plays = asObjects(document.plays);
  for (const { play, tasks } of plays) {
    startPlay(writer, asObject(play), placeOf(play)?.line ?? null);
    for (const entry of asObjects(tasks)) {
      for (const [location, data] of addResults(writer, entry, placeOf(entry.hosts)?.line ?? null))
        placeResult(location, data, placeOf);
    }
  }
  const spanOf = (play: JsonObject | undefined) => asObject(asObject(play?.play).duration);
  writer.run.update({
    duration: secondsBetween(spanOf(plays[0]).start, spanOf(plays.findLast((play) => spanOf(play).end)).end),
  });
  writer.setRecap(asObject(document.stats));
}

/** Gives a result and its items the lines that they have in the document. */
function placeResult({ task, entry }: Location, data: JsonObject, placeOf: PlaceOf): void {
  const place = (each: Entry, value: Json | undefined) => {
    const { line, lastLine = 0, column = 0 } = placeOf(value) ?? {};
    if (line === undefined) return;
    task.setLine(each, line);
    task.setLastLine(each, lastLine);
    if (lastLine === line) setOffsetInLine(task.run, each, column);
  };
  place(entry, data);
  const [items, values] = [task.run.entries.items(entry), itemsOf(data)];
  if (items.length === values.length) for (const [index, item] of items.entries()) place(item, values[index]);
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

/** Adds the result of each host in one task entry. Returns each new result with its data. */
export function addResults(
  writer: StructuredRun,
  entry: JsonObject,
  line: number | null,
  reload?: () => Promise<Json>,
): [Location, JsonObject][] {
  const { id, facts } = describeTask(entry, line);
  const hosts = Object.entries(asObject(entry.hosts));
  // A document has an entry for each time that a task ran, so all of the entry's hosts must go into one task.
  let task = writer.taskFor(id, facts);
  for (const [host] of hosts) task = writer.taskFor(id, facts, host);
  const { start, end } = asObject(asObject(entry.task).duration);
  task.update({ duration: secondsBetween(start, end) ?? task.duration });
  return hosts.map(([host, result]) => {
    const data = asObject(result);
    task.update({ action: task.action ?? asString(data.action) });
    const status = EVENT_STATUS[asString(entry._event) ?? ''] ?? statusOfData(data);
    const again = reload && (async () => asObject(asObject(asObject(await reload()).hosts)[host]));
    return [{ task, entry: writer.addResult(task, { host, status, data, line, reload: again }) }, data];
  });
}
