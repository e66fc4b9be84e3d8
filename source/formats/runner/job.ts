import { asNumber, asObject, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import { parsePrinted } from '../../ingest/printed.ts';
import { isFailure, type Status } from '../../store/outcome.ts';
import type { Task } from '../../store/task.ts';
import { includesRole, includesTasks } from '../../store/task-kinds.ts';
import { printableLines } from '../../util/printable.ts';
import { isoTime } from '../../util/time.ts';
import { secondsBetween } from '../../ingest/result-data.ts';
import type { StructuredRun } from '../../ingest/structured-run.ts';
import { classify } from '../text/grammar.ts';
import type { RunPosition } from '../format.ts';
import { resultFactsOf, taskFactsOf, taskIdOf } from './event-data.ts';
import { dataOf, isEmpty, printedRecap } from './from-stdout.ts';
import { PrintedText } from './printed-text.ts';

const RESULT_EVENT = /^runner_(item_)?on_(ok|failed|skipped|unreachable)$/;
const TEXT_EVENTS = new Set(['verbose', 'warning', 'system_warning', 'deprecated', 'error', 'debug']);
const EMPTIED = 'ansible-runner emptied a result that was too large, and Ansible had not printed it.';

/** The id of the job that an event belongs to. AWX has a different field for each kind of job. */
export const jobIdOf = (event: JsonObject): Json =>
  event.job ?? event.ad_hoc_command ?? event.project_update ?? event.runner_ident ?? null;

export const isEvent = (value: unknown): value is JsonObject =>
  isObject(value) && typeof value.event === 'string' && ('event_data' in value || 'counter' in value);

/** Builds one run from ansible-runner's events, which must come in the order of their counters. */
export class EventRun {
  private current: { task: Task; id: string; started: string | null } | undefined;
  private readonly printed: PrintedText;

  constructor(private readonly writer: StructuredRun) {
    writer.countsAttempts = false;
    this.printed = new PrintedText(writer.run);
  }

  get hasPlays(): boolean {
    return this.writer.run.plays.length > 0;
  }

  apply(event: JsonObject, line: number | null, reload?: () => Promise<JsonObject>): void {
    const { writer } = this;
    const kind = asString(event.event) ?? '';
    const data = TEXT_EVENTS.has(kind) ? asObject(event.event_data) : dataOf(event);
    const created = asString(event.created);
    writer.run.update({ playbook: writer.run.playbook ?? asString(data.playbook) });
    writer.run.update({ started: writer.run.started ?? isoTime(created) });
    writer.run.update({ duration: secondsBetween(writer.run.started, created) ?? writer.run.duration });
    if (this.current && !this.current.task.play.isFree && kind.startsWith('runner_')) {
      this.current.task.update({ duration: secondsBetween(this.current.started, created) });
    }

    if (TEXT_EVENTS.has(kind)) {
      for (const text of linesOf(event)) this.printed.read(text, this.current?.task ?? null);
      return;
    }
    this.printed.endMessage();
    const [, isItem, status] = RESULT_EVENT.exec(kind) ?? [];
    if (status) this.result(event, data, Boolean(isItem), status as Status, line, reload);
    else if (kind === 'playbook_on_play_start') writer.startPlay(asString(data.name) ?? asString(data.play), line);
    else if (kind === 'playbook_on_task_start') this.startTask(event, data, line);
    else if (kind === 'runner_retry' && data.host !== null)
      this.taskOf(data, line).addRetries(writer.run.hosts.idOf(asString(data.host) ?? ''));
    else if (kind === 'playbook_on_include') this.include(event, data, line);
    else if (kind === 'playbook_on_stats') this.recap(event, data);
    else if (kind === 'playbook_on_no_hosts_matched') writer.run.plays.at(-1)?.update({ hasNoHosts: true });
    else if (kind === 'playbook_on_no_hosts_remaining') writer.abortPlay();
  }

  /** The run, and the task that it has reached. */
  get place(): RunPosition {
    return { run: this.writer.run, task: this.current?.task ?? null };
  }

  conclude(): void {
    this.writer.conclude();
  }

  private startTask(event: JsonObject, data: JsonObject, line: number | null): void {
    const facts = taskFactsOf(data, line);
    // A handler starts again at each flush, and a meta task for each host. Any other task does so only under `free`. An
    // event with no data names no action, so a meta task is then recognised by starting twice in a row.
    const isMeta = isEmpty(event.event_data)
      ? taskIdOf(data) === this.current?.id
      : /(?:^|\.)meta$/.test(facts.action ?? '');
    const isNew = facts.isHandler || isMeta;
    const task = isNew ? this.writer.startTask(taskIdOf(data), facts) : this.writer.taskFor(taskIdOf(data), facts);
    if (task.line !== line || task.firstResult) task.play.update({ isFree: true });
    this.current = { task, id: taskIdOf(data), started: asString(event.created) };
  }

  private taskOf(data: JsonObject, line: number | null): Task {
    return this.writer.taskFor(taskIdOf(data), taskFactsOf(data, line), asString(data.host) ?? undefined);
  }

  private result(
    event: JsonObject,
    data: JsonObject,
    isItem: boolean,
    status: Status,
    line: number | null,
    reload?: () => Promise<JsonObject>,
  ): void {
    // An event with neither data nor text names no host. The check against the recap will show that it is missing.
    if (data.host === null) return;
    if (data.res === null && isEmpty(asObject(event.event_data).res)) this.writer.run.addCaveat(EMPTIED);
    const task = this.taskOf(data, line);
    // With some results hidden, a task's banner is printed with its first result.
    if (task.name === null) task.update({ name: asString(data.name) });
    // An include's items are counted from its result. An `include_role` counts only if Ansible prints `included:`.
    if (status === 'ok' && (includesRole(task) || (isItem && includesTasks(task)))) return;
    const facts = resultFactsOf(data, status, line);
    if (reload && facts.data) facts.reload = async () => asObject(dataOf(await reload()).res);
    const lines = linesOf(event);
    const messages = lines.map(classify);
    const resultAt = messages.findIndex((message) => message?.kind === 'result');
    facts.delegate = messages.find((message) => message?.kind === 'result')?.delegate;
    if (isFailure(status)) facts.printed = parsePrinted([lines.slice(0, Math.max(0, resultAt)).join('\n')]);
    facts.isIgnored ||= lines.includes('...ignoring');
    if (isItem) return this.writer.addItem(task, facts);
    this.writer.addResult(task, facts);
    if (task.play.isFree) task.update({ duration: Math.max(task.duration ?? 0, facts.timing?.duration ?? 0) });
  }

  private recap(event: JsonObject, data: JsonObject): void {
    const stats = isEmpty(event.event_data) ? printedRecap(event) : statsByHost(data);
    if (stats) this.writer.setRecap(stats);
  }

  private include(event: JsonObject, data: JsonObject, line: number | null): void {
    // In events with no data, an include's results name no host, and this event does not name its task.
    const isBare = isEmpty(event.event_data);
    const task = (isBare && this.current?.task) || this.writer.taskFor(taskIdOf(data), taskFactsOf(data, line));
    const printed = linesOf(event)
      .map(classify)
      .find((message) => message?.kind === 'included');
    if (!printed || !(isBare || includesRole(task))) return;
    for (const host of printed.hosts) this.writer.addInclude(task, host, line);
  }
}

/** The lines of an event's text. A long text is cut to its two ends, which have the first line and "...ignoring". */
function linesOf(event: JsonObject): string[] {
  const text = asString(event.stdout) ?? '';
  const ends = text.length > 20_000 ? `${text.slice(0, 10_000)}\n${text.slice(-100)}` : text;
  return printableLines(ends).map((line) => line.trimEnd());
}

/** Regroups the stats event by host. The event groups hosts by counter, and leaves out zeros. */
function statsByHost(stats: JsonObject): JsonObject {
  const keys = {
    ok: 'ok',
    changed: 'changed',
    unreachable: 'dark',
    failed: 'failures',
    skipped: 'skipped',
    rescued: 'rescued',
    ignored: 'ignored',
  };
  const counters = Object.entries(keys).filter(([, key]) => key in stats);
  const hosts = new Set(['processed', ...Object.values(keys)].flatMap((key) => Object.keys(asObject(stats[key]))));
  const rowOf = (host: string) =>
    counters.map(([counter, key]) => [counter, asNumber(asObject(stats[key])[host]) ?? 0] as const);
  return Object.fromEntries([...hosts].sort().map((host) => [host, Object.fromEntries(rowOf(host))]));
}
