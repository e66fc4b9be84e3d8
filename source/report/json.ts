import { bodyOf, inputLine, lineOf } from '../analysis/bodies.ts';
import { diffOf } from '../analysis/diffs/of-result.ts';
import { remarksOnStates } from '../analysis/hosts/words.ts';
import { exactlyPending, owedAt, type Owed } from '../analysis/owed.ts';
import { describeDetails } from '../analysis/outcome-words.ts';
import type { Scope } from '../analysis/scope.ts';
import { Flag, type Entry } from '../store/entries.ts';
import { checkRecap } from '../diagnosis/recap-check.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { hintForMessage } from '../diagnosis/hints.ts';
import { caveatsOf, statusOf } from '../diagnosis/verdict.ts';
import { JsonOutput } from './json-output.ts';
import { maskedFields } from './masking/json-fields.ts';
import type { Masker } from './masking/masker.ts';
import { plain } from '../util/sentence.ts';

/** The fields that a flag such as `--field` adds to the top level. `keys` is the path of that field, for masking. */
export interface JsonAnswer {
  fields: object;
  keys?: readonly string[];
}

/** The `--json` report, in pieces so that memory does not grow with the output. docs/reports.md lists the fields. */
export async function* jsonReport(
  store: Store,
  scopes: Scope[],
  answer: JsonAnswer = { fields: {} },
  masker: Masker | null = null,
): AsyncGenerator<string> {
  if (masker) {
    for await (const part of partsOf(store, scopes, answer))
      if (part) maskedFields(part.fields, masker.learner, answer.keys);
  }
  const output = new JsonOutput();
  for await (const part of partsOf(store, scopes, answer)) {
    if (part) output.add(masker ? maskedFields(part.fields, masker, answer.keys) : part.fields, part.list);
    else output.close();
    if (output.isFull) yield* output.take();
  }
  output.close({ masked: masker?.count ?? 0 });
  yield* output.take();
  yield '\n';
}

/** One object of the output. With `list`, the parts that follow go into that field, until a null closes it. */
type Part = { fields: object; list?: string } | null;

async function* partsOf(store: Store, scopes: Scope[], answer: JsonAnswer): AsyncGenerator<Part> {
  const skipped = store.skipped.length > 0 && { skipped: store.skipped };
  yield { fields: { schema: 1, ...skipped, ...answer.fields }, list: 'runs' };
  for (const scope of scopes) {
    const { run } = scope;
    yield { fields: runFields(store, run), list: 'plays' };
    for (const play of run.plays) {
      const tasks = play.tasks.filter((task) => scope.hasTask(task));
      if (scope.isNarrowed && tasks.length === 0) continue;
      yield { fields: { name: play.name, line: inputLine(run, play.line) }, list: 'tasks' };
      for (const task of tasks) {
        yield { fields: taskFields(task), list: 'results' };
        for (const result of scope.resultsOfPart(task)) {
          yield { fields: { ...resultFields(task, result), ...(await contentFields(run, result)) }, list: 'items' };
          for (const item of run.entries.items(result)) {
            const fields = { label: run.entries.label(item), status: run.entries.status(item) };
            yield { fields: { ...fields, ...(await contentFields(run, item)) } };
          }
          yield null;
        }
        yield null;
      }
      yield null;
    }
    yield null;
  }
}

function runFields(store: Store, run: Run): object {
  const check = checkRecap(run);
  const ending = endingOf(run);
  const errors = fatalErrors(run).map(({ text, line }) => ({
    text,
    line: inputLine(run, line),
    hint: hintForMessage(text),
  }));
  return {
    number: store.numberOf(run),
    source: run.source.name,
    playbook: run.playbook,
    started: run.started,
    status: statusOf(run),
    exit_status: run.exit?.status ?? null,
    error: errors[0] ?? null,
    errors,
    aborted: ending.unfinishedHosts().some(({ isCertain }) => isCertain),
    retry_hosts: ending.retryHosts(),
    unfinished: ending.unfinishedHosts().map(({ host, isCertain, lastTask, hangingIn }) => ({
      host,
      certain: isCertain,
      last_task: lastTask?.name ?? null,
      unanswered_task: hangingIn?.name ?? null,
    })),
    pending_handlers: exactlyPending(run)?.map(({ name, hosts }) => ({ handler: name, hosts })) ?? null,
    owed: owedAt(store, run).map(owedFields),
    duration: run.duration,
    recap: run.recap && Object.fromEntries(run.recap),
    recap_check: check && {
      agrees: check.agrees,
      reason: check.agrees ? null : check.reason,
      gaps: Object.fromEntries(check.mismatches.map(({ host, gaps }) => [host, gaps])),
    },
    caveats: caveatsOf(run),
    project: { playbooks: run.plan?.playbooks ?? [], remarks: remarksOnStates(run).map(plain) },
    warnings: run.warnings.map(({ kind, text, line, task }) => ({
      kind,
      text,
      line: inputLine(run, line),
      task: task?.name ?? null,
    })),
    details: Object.fromEntries(describeDetails(run)),
  };
}

const owedFields = ({ kind, name, hosts, source, notifies, since, why }: Owed) => ({
  kind,
  name,
  hosts,
  source,
  notifies,
  since,
  why: why && plain(why),
});

function taskFields(task: Task): object {
  const { run, name, isHandler, line, duration, action, path, tags } = task;
  const recorded = run.record?.tasks.get(task);
  const context = recorded && { when: recorded.conditions, parents: recorded.parents };
  return { name, handler: isHandler, line: inputLine(run, line), duration, action, path, tags, ...context };
}

function resultFields(task: Task, result: Entry): object {
  const { entries } = task.run;
  const timing = entries.timing(result);
  return {
    host: task.run.hostName(result) || null,
    status: entries.status(result),
    ignored: entries.has(result, Flag.ignored),
    rescued: entries.has(result, Flag.rescued),
    delegate: entries.delegate(result),
    retries: task.retriesOf(entries.host(result)),
    started: timing?.started ?? null,
    duration: timing?.duration ?? null,
  };
}

async function contentFields(run: Run, entry: Entry): Promise<object> {
  const body = await bodyOf(run, entry);
  const { data, text, leftOut } = body;
  const diff = await diffOf(run, entry, body);
  return {
    line: inputLine(run, lineOf(run, entry)),
    cause: run.entries.cause(entry),
    hint: run.entries.hint(entry),
    data,
    ...(leftOut !== undefined && { left_out: leftOut }),
    ...(text !== undefined && { text }),
    ...(diff !== null && { diff }),
  };
}
