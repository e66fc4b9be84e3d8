import { inputLine } from '../analysis/bodies.ts';
import type { FileChange } from '../analysis/changes/changes.ts';
import type { DryRunDifferences } from '../analysis/changes/dry-run-differences.ts';
import { taskOfChange, type Comparison } from '../analysis/comparison.ts';
import type { FieldPath } from '../analysis/field/path.ts';
import type { FieldTable } from '../analysis/field/tables.ts';
import type { History } from '../analysis/history/model.ts';
import { remarksOnHistory } from '../analysis/history/words.ts';
import type { SharedTraits, Trait } from '../analysis/hosts/in-common.ts';
import type { FleetHost } from '../analysis/hosts/fleet.ts';
import type { HostSummary } from '../analysis/hosts/overview.ts';
import { exactlyPending } from '../analysis/owed.ts';
import type { JoinedTask } from '../store/joined.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Task } from '../store/task.ts';

// The fields that flags such as `--changes` and `--history` add to the top level of `--json`. See docs/reports.md.

export function comparisonFields(store: Store, { before, after, changes, startsAlike }: Comparison): object {
  const side = (task: Task | null, status: string | null, duration: number | null) =>
    task && { status, line: inputLine(task.run, task.line), duration };
  return {
    before: store.numberOf(before),
    after: store.numberOf(after),
    same_start: startsAlike,
    changes: changes.map((change) => {
      const task = taskOfChange(change);
      return {
        kind: change.kind,
        play: task?.play.name ?? null,
        task: change.handler ?? task?.name ?? null,
        hosts: change.hosts,
        before: side(change.before, change.from, change.seconds.before),
        after: side(change.after, change.to, change.seconds.after),
        cause: task?.run.entries.cause(change.entry) ?? null,
      };
    }),
  };
}

export function dryRunFields(store: Store, { before, after, deviations, kept, uncompared }: DryRunDifferences): object {
  return {
    before: store.numberOf(before),
    after: store.numberOf(after),
    kept,
    uncompared,
    deviations: deviations.map(({ kind, location: { task }, isUnsure, ...facts }) => ({
      kind,
      play: task.play.name,
      task: task.name,
      ...facts,
      unsure: isUnsure,
    })),
  };
}

export function hostFields(store: Store, run: Run, summary: HostSummary): object {
  const { host, groups, state, failure, lastTask, isNamed, missed, changes, handlers } = summary;
  return {
    run: store.numberOf(run),
    host: host || null,
    groups,
    state,
    last_task: (failure?.task ?? lastTask)?.name ?? null,
    named: isNamed,
    missed_play: missed?.name ?? null,
    changed_tasks: changes.map(({ name }) => name),
    pending_handlers: handlers.length > 0 || exactlyPending(run) ? handlers : null,
  };
}

export function fleetFields(store: Store, { host, state, latest, time, owed }: FleetHost): object {
  return {
    host,
    state,
    run: latest && store.numberOf(latest.run),
    time,
    owed: owed.map(({ kind, name }) => ({ kind, name })),
  };
}

export function commonFields(store: Store, { group, traits }: SharedTraits): object {
  const fieldsOf = (trait: Trait) => {
    if (trait.kind === 'group') return trait;
    const { kind, task } = trait;
    return {
      kind,
      task: task.name,
      ...(trait.kind === 'status' ? { status: trait.outcome } : { keys: trait.path, value: trait.value }),
    };
  };
  return {
    run: store.numberOf(group.first.task.run),
    cause: group.cause,
    hosts: group.hosts,
    traits: traits.map(fieldsOf),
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
    findings: findings.map(({ kind, playbook, task, hosts, since, lastSeen, causes, seconds, due }) => ({
      kind,
      playbook: playbook.name,
      play: task?.latest.first.play.name ?? null,
      task: task?.latest.name ?? null,
      hosts,
      since: numberOf(playbook.runs[since]),
      last_seen: numberOf(playbook.runs[lastSeen]),
      causes: causes.map((group) => ({ cause: group.cause, hosts: group.hosts, runs: group.runs.map(numberOf) })),
      seconds: seconds ?? null,
      due: due ?? null,
    })),
  };
}
