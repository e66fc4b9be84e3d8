import { Lines } from '../../input/lines.ts';
import { groupBy } from '../../util/group-by.ts';
import { asArray, asObjects, asString, isObject, type JsonObject } from '../../util/json-value.ts';
import type { Status } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import type { Location, Task } from '../../store/task.ts';
import { isoTime } from '../../util/time.ts';
import type { ParsedJson, JsonReader } from '../format.ts';
import { resultFactsOf, taskFactsOf, taskIdOf } from '../runner/event-data.ts';
import { readPrinted } from '../text/read-printed.ts';
import { secondsBetween } from '../../ingest/result-data.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';

/** The statuses of finished tasks. "In progress" is left out, since such an entry has no result yet. */
const STATUSES: Record<string, Status | undefined> = {
  ok: 'ok',
  skipped: 'skipped',
  failed: 'failed',
  ignored: 'failed',
  unreachable: 'unreachable',
};

/** ansible-navigator's playbook artifact, schemas 1 and 2. */
export class NavigatorReader implements JsonReader {
  readonly signature = /"plays": ?\[/;

  constructor(private readonly store: Store) {}

  accept({ value, source, line }: ParsedJson): boolean {
    if (!isObject(value) || !Array.isArray(value.plays) || !Array.isArray(value.stdout) || !('version' in value))
      return false;
    const stdout = asArray(value.stdout).map(asString).join('\n');
    const printed = readPrinted(stdout).at(-1);
    const writer = new StructuredRun(this.store, source.name, source.log, line);
    const handlers = new Set(printed?.tasks().flatMap((task) => (task.isHandler ? [task.name] : [])));
    const plays = asObjects(value.plays);
    for (const play of plays) readPlay(writer, play, handlers);

    const { run } = writer;
    const entries = plays.flatMap((play) => asObjects(play.tasks));
    run.update({ playbook: asString(plays[0]?.playbook), started: isoTime(asString(entries[0]?.start)) });
    run.update({ duration: secondsBetween(entries[0]?.start, entries.at(-1)?.end) });
    if (value.status === 'failed') run.update({ reported: 'failed' });
    run.setDetail('Navigator status', asString(value.status) ?? 'unknown');
    writer.source.log = Lines.of(stdout);
    writer.source.hasDerivedLines = true;
    if (printed) takeFromText(run, printed);
    writer.conclude();
    return true;
  }
}

function readPlay(writer: StructuredRun, play: JsonObject, handlers: Set<string | null>): void {
  writer.startPlay(asString(play.name));
  const starts = new Map<unknown, JsonObject['start']>();
  for (const entry of asObjects(play.tasks)) {
    const facts = taskFactsOf(entry, null);
    const task = writer.taskFor(
      taskIdOf(entry),
      { ...facts, isHandler: handlers.has(facts.name) },
      asString(entry.host) ?? '',
    );
    const word = asString(entry.__result)?.toLowerCase() ?? '';
    const status = STATUSES[word];
    if (!status) continue;
    const result = resultFactsOf(entry, status, null);
    writer.addResult(task, { ...result, isIgnored: result.isIgnored || word === 'ignored' });
    if (!starts.has(task)) starts.set(task, entry.start ?? null);
    task.update({ duration: Math.max(task.duration ?? 0, secondsBetween(starts.get(task), entry.end) ?? 0) });
  }
}

/** Copies what only the artifact's text has: the recap, warnings, errors that stop Ansible, and line numbers. */
function takeFromText(run: Run, printed: Run): void {
  if (printed.recap) run.setRecap(printed.recap);
  if (printed.plays.at(-1)?.wasAborted) run.plays.at(-1)?.update({ wasAborted: true });
  const ownTask = (task: Task | null) => (task && run.tasks().findLast(({ name }) => name === task.name)) ?? null;
  // An error in the text could be the container engine's, but if the artifact says that the run failed, it counts.
  const vouched = run.reported === 'failed' ? { doubt: null } : {};
  for (const error of printed.errors) run.addError({ ...error, ...vouched, task: ownTask(error.task) });
  run.update({ isCheckMode: printed.isCheckMode, command: printed.command });
  for (const unread of printed.unread) run.addUnread(unread);
  for (const [label, value] of printed.details) run.setDetail(label, value);
  for (const warning of printed.warnings) run.addWarning({ ...warning, task: null });
  const keyOf = ({ task, entry }: Location) =>
    [
      task.run.hostName(entry),
      task.name,
      task.run.entries.resultOf(entry) !== entry && task.run.entries.label(entry),
    ].join(' ');
  const printedByKey = groupBy(locationsOf(printed), keyOf);
  for (const location of locationsOf(run)) {
    const twin = printedByKey.get(keyOf(location))?.shift();
    location.task.setLine(location.entry, (twin && printed.entries.line(twin.entry)) ?? 0);
  }
}

/** Every result, each followed by its items. */
const locationsOf = (run: Run): Location[] =>
  run
    .tasks()
    .flatMap((task) =>
      task.results().flatMap((result) => [result, ...run.entries.items(result)].map((entry) => ({ task, entry }))),
    );
