import { bodyOf, inputLine, lineOf } from '../analysis/bodies.ts';
import { diffOf } from '../analysis/diffs/of-result.ts';
import { describeDetails } from '../analysis/outcome-words.ts';
import type { Scope } from '../analysis/scope.ts';
import { Flag, type Entry } from '../store/entries.ts';
import { checkRecap } from '../diagnosis/recap-check.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { hintForMessage } from '../diagnosis/hints.ts';
import { isAborted, retryHosts, unfinishedHosts } from '../diagnosis/unfinished.ts';
import { caveatsOf, statusOf } from '../diagnosis/verdict.ts';
import { JsonOutput } from './json-output.ts';

/** The whole model in pieces, so that memory does not grow with the output. docs/json.md has the fields. */
export async function* jsonReport(store: Store, scopes: Scope[], answer: object = {}): AsyncGenerator<string> {
  const skipped = store.skipped.length > 0 && { skipped: store.skipped };
  const output = new JsonOutput();
  output.open({ schema: 1, ...skipped, ...answer }, 'runs');
  for (const [runAt, scope] of scopes.entries()) {
    const { run } = scope;
    output.separate(runAt).open(runFields(store, run), 'plays');
    const plays = run.plays.filter(({ tasks }) => !scope.isNarrowed || tasks.some((task) => scope.hasTask(task)));
    for (const [playAt, play] of plays.entries()) {
      output.separate(playAt).open({ name: play.name, line: inputLine(run, play.line) }, 'tasks');
      for (const [taskAt, task] of play.tasks.filter((each) => scope.hasTask(each)).entries()) {
        output.separate(taskAt).open(taskFields(task), 'results');
        for (const [resultAt, result] of scope.resultsOfPart(task).entries()) {
          output
            .separate(resultAt)
            .open({ ...resultFields(task, result), ...(await contentFields(run, result)) }, 'items');
          for (const [itemAt, item] of run.entries.items(result).entries()) {
            const fields = { label: run.entries.label(item), status: run.entries.status(item) };
            output.separate(itemAt).add({ ...fields, ...(await contentFields(run, item)) });
            if (output.isFull) yield* output.take();
          }
          output.close();
          if (output.isFull) yield* output.take();
        }
        output.close();
      }
      output.close();
    }
    output.close();
  }
  output.close();
  yield* output.take();
  yield '\n';
}

function runFields(store: Store, run: Run): object {
  const check = checkRecap(run);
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
    aborted: isAborted(run),
    retry_hosts: retryHosts(run),
    unfinished: unfinishedHosts(run).map(({ host, isCertain, lastTask }) => ({
      host,
      certain: isCertain,
      last_task: lastTask?.name ?? null,
    })),
    duration: run.duration,
    recap: run.recap && Object.fromEntries(run.recap),
    recap_check: check && {
      agrees: check.agrees,
      reason: check.agrees ? null : check.reason,
      gaps: Object.fromEntries(check.mismatches.map(({ host, gaps }) => [host, gaps])),
    },
    caveats: caveatsOf(run),
    warnings: run.warnings.map(({ kind, text, line, task }) => ({
      kind,
      text,
      line: inputLine(run, line),
      task: task?.name ?? null,
    })),
    details: Object.fromEntries(describeDetails(run)),
  };
}

function taskFields({ run, name, isHandler, line, duration, action, path, tags }: Task): object {
  return { name, handler: isHandler, line: inputLine(run, line), duration, action, path, tags };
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
  const { data, text } = body;
  const diff = await diffOf(run, entry, body);
  return {
    line: inputLine(run, lineOf(run, entry)),
    cause: run.entries.cause(entry),
    hint: run.entries.hint(entry),
    data,
    ...(text !== undefined && { text }),
    ...(diff !== null && { diff }),
  };
}
