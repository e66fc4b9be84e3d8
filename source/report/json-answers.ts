import { inputLine } from '../analysis/bodies.ts';
import type { FileChange } from '../analysis/changes/changes.ts';
import { taskOfChange, type Comparison } from '../analysis/comparison.ts';
import type { FieldPath } from '../analysis/field/path.ts';
import type { FieldTable } from '../analysis/field/tables.ts';
import type { History } from '../analysis/history/model.ts';
import { remarksOnHistory } from '../analysis/history/words.ts';
import type { JoinedTask } from '../store/joined.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';

// What a flag that asks a question adds to the top level of the JSON. docs/json.md has the fields.

export function comparisonFields(store: Store, { before, after, changes }: Comparison): object {
  const side = (task: Task | null, status: string | null, duration: number | null) =>
    task && { status, line: inputLine(task.run, task.line), duration };
  return {
    before: store.numberOf(before),
    after: store.numberOf(after),
    changes: changes.map((change) => {
      const task = taskOfChange(change);
      return {
        kind: change.kind,
        play: task?.play.name ?? null,
        task: task?.name ?? null,
        hosts: change.hosts,
        before: side(change.before, change.from, change.seconds.before),
        after: side(change.after, change.to, change.seconds.after),
        cause: task?.run.entries.cause(change.entry) ?? null,
      };
    }),
  };
}

const taskFields = (store: Store, { run, first, name }: JoinedTask) => ({
  run: store.numberOf(run),
  play: first.play.name,
  task: name,
});

export function changesFields(store: Store, changes: FileChange[]): object[] {
  return changes.map(({ task, file, isSource, variants, unsureHosts }) => ({
    ...taskFields(store, task),
    file: isSource ? null : file,
    source: isSource ? file : null,
    variants: variants.map(({ hosts, diff, items, isSame, extra, missing }) => ({
      hosts,
      diff,
      items,
      compared: isSame,
      extra,
      missing,
    })),
    unsure_hosts: unsureHosts,
  }));
}

export function fieldFields(store: Store, path: FieldPath, tables: FieldTable[]): object {
  return {
    path: path.text,
    tasks: tables.map(({ task, item, groups }) => {
      const named = groups.map(({ members, ...content }) => ({ ...content, hosts: members.map(({ host }) => host) }));
      return {
        ...taskFields(store, task),
        item,
        values: named.filter(({ lack }) => !lack),
        without: named.flatMap(({ lack, hosts }) => (lack ? [{ reason: lack, hosts }] : [])),
      };
    }),
  };
}

export function historyFields(store: Store, { playbooks, findings }: History): object {
  const numberOf = (run: Run | undefined) => (run ? store.numberOf(run) : null);
  return {
    playbooks: playbooks.map((playbook) => ({
      name: playbook.name,
      runs: playbook.runs.map(numberOf),
      caveats: remarksOnHistory(playbook),
    })),
    findings: findings.map(({ kind, task: { playbook, latest }, hosts, since, lastSeen, causes, seconds }) => ({
      kind,
      playbook: playbook.name,
      play: latest.first.play.name,
      task: latest.name,
      hosts,
      since: numberOf(playbook.runs[since]),
      last_seen: numberOf(playbook.runs[lastSeen]),
      causes: causes.map((group) => ({ cause: group.cause, hosts: group.hosts, runs: group.runs.map(numberOf) })),
      seconds: seconds ?? null,
    })),
  };
}
