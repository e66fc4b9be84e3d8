import { Flag, type Entry } from '../../store/entries.ts';
import {
  asArray,
  asNumber,
  asObject,
  asObjects,
  asString,
  asStrings,
  type Json,
  type JsonObject,
} from '../../util/json-value.ts';
import type { RunArguments } from '../../store/origin.ts';
import { isFailure, type Status } from '../../store/outcome.ts';
import { differsFromRecap } from '../../ingest/run-so-far.ts';
import type { Run, RunStatus } from '../../store/run.ts';
import type { Task } from '../../store/task.ts';
import { stringifyJson } from '../../util/json.ts';
import { isoTime } from '../../util/time.ts';
import type { Loading } from '../format.ts';
import { secondsBetween } from '../../ingest/result-data.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import type { Archive } from './archive.ts';
import { executionsByPlay } from './batches.ts';
import { Bodies } from './bodies.ts';

const RUN_STATUS: Record<string, RunStatus | undefined> = { completed: 'ok', failed: 'failed' };
const STATUS: Record<string, Status | undefined> = {
  ok: 'ok',
  changed: 'changed',
  skipped: 'skipped',
  unreachable: 'unreachable',
};

const idOf = (row: JsonObject) => asNumber(row.id) ?? 0;
const inOrder = (rows: JsonObject[]) => rows.toSorted((a, b) => idOf(a) - idOf(b));

/** Lists each playbook as a run, which is fetched when it is chosen. If there is only one, it is fetched at once. */
export async function readArchive(
  archive: Archive,
  name: string,
  reading: Loading,
  only?: { playbook: number; result?: number },
): Promise<Run[]> {
  const runs = inOrder(await archive.playbooks(only?.playbook)).map(
    (row) => new Playbook(archive, name, row, reading, only?.result).run,
  );
  if (runs.length === 1) await runs[0]?.fetch?.();
  return runs;
}

class Playbook {
  readonly run: Run;
  private readonly writer: StructuredRun;
  private readonly bodies: Bodies;
  private readonly files = new Map<string, string | null>();
  private fetching: Promise<void> | undefined;

  constructor(
    private readonly archive: Archive,
    name: string,
    private readonly row: JsonObject,
    private readonly reading: Loading,
    private readonly requestedResult?: number,
  ) {
    this.writer = new StructuredRun(reading.store, name, null);
    this.bodies = new Bodies(this.writer.run, () => reading.changed());
    this.writer.source.loadAll = (results, onProgress) => this.bodies.loadAll(results, onProgress);
    this.writer.source.storedFile = (path) => this.storedFile(path);
    const run = (this.run = this.writer.run);
    run.update({
      playbook: asString(row.path),
      command: describeOptions(row),
      arguments: argumentsOf(asObject(row.arguments)),
      started: isoTime(asString(row.started)),
      labels:
        asObjects(row.labels)
          .map((label) => asString(label.name))
          .join(', ') || null,
      isCheckMode: asObject(row.arguments).check === true,
      reported: RUN_STATUS[asString(row.status) ?? ''] ?? 'incomplete',
      duration: secondsBetween(row.started, row.ended),
      fetch: () => (this.fetching ??= this.fetch().finally(() => (this.fetching = undefined))),
    });
    for (const [label, value] of Object.entries(detailsOf(row))) if (value) run.setDetail(label, value);
  }

  private async fetch(): Promise<void> {
    const { archive, run, reading } = this;
    const id = idOf(this.row);
    const [plays = [], tasks = [], hosts = [], results = []] = await Promise.all(
      (['plays', 'tasks', 'hosts', 'results'] as const).map(async (table) => inOrder(await archive.rows(table, id))),
    );
    const tasksByResult = this.addTasks(plays, tasks, results);
    const hostNames = new Map(hosts.map((host) => [host.id, asString(host.name) ?? '']));
    for (const row of results) {
      // If the playbook is still running, a result can belong to a task that started after the tasks were listed.
      this.addResult(row, tasksByResult.get(row) ?? this.writer.taskFor('unlisted', { name: null }), hostNames);
    }
    // ARA writes the counters when the run ends. It also has a row for a delegate, which Ansible's recap lacks.
    const counted = hosts.filter((host) => ['ok', 'failed', 'skipped', 'unreachable'].some((counter) => host[counter]));
    if (run.reported !== 'incomplete')
      this.writer.setRecap(Object.fromEntries(counted.map((host) => [asString(host.name), host])));
    run.update({ fetch: null });
    reading.changed();

    const { entries } = run;
    const all = this.bodies.results;
    const failures = all.filter((entry) => entries.isFailure(entry));
    const isReal = (entry: Entry) => Number(isFailure(entries.outcome(entry)));
    // The recap counts a looped include once for each item, and only the include's body lists the items.
    const includes = differsFromRecap(run) ? all.filter((entry) => entries.has(entry, Flag.include)) : [];
    await this.bodies.loadAll([...failures.toSorted((a, b) => isReal(b) - isReal(a)), ...includes], (fraction) =>
      reading.changed(fraction),
    );
  }

  private async storedFile(path: string): Promise<string | null> {
    if (!this.files.has(path)) {
      const row = (await this.archive.rows('files', idOf(this.row))).find((each) => each.path === path);
      this.files.set(path, row ? await this.archive.fileText(idOf(row)) : null);
    }
    return this.files.get(path) ?? null;
  }

  /** Adds the plays and their tasks, and returns the task of each result. */
  private addTasks(plays: JsonObject[], tasks: JsonObject[], results: JsonObject[]): Map<JsonObject, Task> {
    const tasksByResult = new Map<JsonObject, Task>();
    // ARA records each task once, so a handler that ran twice appears only where it first ran.
    const executions = executionsByPlay(plays, tasks, results);
    for (const play of plays) {
      this.writer.startPlay(asString(play.name));
      for (const { task: row, results: own, duration } of executions.get(play) ?? []) {
        const path = row.path ? `${asString(row.path)}:${asNumber(row.lineno)}` : null;
        const task = this.writer.startTask('', {
          name: asString(row.name),
          isHandler: Boolean(row.handler),
          action: asString(row.action),
          path,
        });
        task.update({ tags: asArray(row.tags).map((tag) => asString(tag) ?? stringifyJson(tag)) });
        task.update({ duration });
        for (const result of own) tasksByResult.set(result, task);
      }
    }
    return tasksByResult;
  }

  private addResult(row: JsonObject, task: Task, hostNames: Map<Json | undefined, string>): void {
    const word = asString(row.status) ?? '';
    const started = asString(row.started);
    const entry: Entry = this.writer.addResult(task, {
      host: hostNames.get(row.host) ?? '',
      status: word === 'ok' && row.changed ? 'changed' : (STATUS[word] ?? 'failed'),
      isIgnored: word === 'ignored' || Boolean(row.ignore_errors),
      delegate: hostNames.get(asArray(row.delegated_to)[0]),
      timing: started ? { started, duration: secondsBetween(started, row.ended) } : undefined,
      reload: () => this.bodies.load(entry),
    });
    if (row.changed) task.setFlag(entry, Flag.changed);
    this.bodies.add(entry, async () => {
      const data = asObject((await this.archive.result(idOf(row))).content);
      this.writer.fill(task, entry, data);
      return data;
    });
    if (row.id === this.requestedResult) this.reading.store.requested = { task, entry };
  }
}

function argumentsOf({ inventory, subset, tags, skip_tags: skipped }: JsonObject): RunArguments {
  return {
    inventories: Array.isArray(inventory) ? asStrings(inventory) : null,
    limit: asString(subset),
    tags: asStrings(tags).filter((tag) => tag !== 'all'),
    skippedTags: asStrings(skipped),
  };
}

function describeOptions(row: JsonObject): string | null {
  const isSet = (value: Json) => Boolean(value) && stringifyJson(value) !== '[]';
  const options = Object.entries(asObject(row.arguments)).filter(([, value]) => isSet(value));
  return options.map(([key, value]) => `${key}: ${asString(value) ?? stringifyJson(value)}`).join('; ') || null;
}

function detailsOf(row: JsonObject): Record<string, string | null> {
  return {
    'ARA playbook': `${idOf(row)} ${asString(row.name) ?? ''}`.trim(),
    'ARA status': asString(row.status),
    Controller: asString(row.controller),
    User: asString(row.user),
    Ansible: asString(row.ansible_version),
    Python: asString(row.python_version),
  };
}
