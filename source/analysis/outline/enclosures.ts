import { includedBy } from '../../project/logged-places.ts';
import { Flag } from '../../store/entries.ts';
import type { Play } from '../../store/play.ts';
import { splitRole, type Task } from '../../store/task.ts';

/** A role or an included file that a task is in. */
export interface Enclosure {
  kind: 'role' | 'include';
  name: string;
}

/** The task that included another task, and the file that it included. `file` is null if it included a role. */
interface Inclusion {
  by: Task | undefined;
  file: string | null;
}

const fileOf = (path: string | null | undefined) => path?.replace(/:\d+$/, '') ?? null;

export const isSameEnclosure = (a: Enclosure, b: { kind: string; name: string } | undefined): boolean =>
  a.kind === b?.kind && a.name === b.name;

/**
 * The roles and included files around each task of a batch, the outermost first. A banner names only the innermost
 * role. Imported files are not counted.
 */
export function enclosuresIn(batch: Play): Map<Task, readonly Enclosure[]> {
  const includes = new Includes();
  const enclosures = new Map<Task, readonly Enclosure[]>();
  for (const task of batch.tasks) {
    const { by, file } = includes.of(task) ?? {};
    const role = includes.roleOf(task);
    let own = (by && enclosures.get(by)) ?? [];
    if (file) own = within(own, { kind: 'include', name: file.replace(/.*\//, '') });
    if (role && role !== own.findLast(({ kind }) => kind === 'role')?.name)
      own = within(own, { kind: 'role', name: role });
    enclosures.set(task, own);
    includes.note(task);
  }
  return enclosures;
}

/**
 * Nests `inner` in `outer`, or returns to it if it is already open. A file that includes itself to retry would
 * otherwise nest without end.
 */
function within(outer: readonly Enclosure[], inner: Enclosure): readonly Enclosure[] {
  const again = outer.findLastIndex((each) => isSameEnclosure(inner, each));
  const isInSameRole = inner.kind === 'role' || !outer.slice(again).some(({ kind }) => kind === 'role');
  return again >= 0 && isInSameRole ? outer.slice(0, again + 1) : [...outer, inner];
}

/** The include tasks that a batch has run so far, indexed in each way that an input can refer to one. */
class Includes {
  private readonly byPath = new Map<string | null, Task>();
  private readonly byPosition = new Map<number, Task>();
  private readonly byFile = new Map<string | null, Task>();
  private readonly rolesByFile = new Map<string | null, string | null>();

  /** A task's role. The banner of an `include_role` lacks the role that it is written in, so its file is tried too. */
  roleOf(task: Task): string | null {
    const { name, path, run } = task;
    return (
      splitRole(name ?? '').role ?? this.rolesByFile.get(fileOf(path)) ?? run.plan?.steps.get(task)?.[0].role ?? null
    );
  }

  note(task: Task): void {
    const { run, path, firstResult } = task;
    const step = run.plan?.steps.get(task)?.[0];
    if (path) this.byPath.set(path, task);
    if (path?.includes('/roles/')) this.rolesByFile.set(fileOf(path), this.roleOf(task));
    if (step?.kind === 'include') this.byPosition.set(step.position, task);
    for (let result = path ? firstResult : 0; result; result = run.entries.next(result))
      if (run.entries.has(result, Flag.include)) this.byFile.set(includedBy(run, result), task);
  }

  of(task: Task): Inclusion | null {
    return task.run.record ? this.recorded(task) : (this.logged(task) ?? this.planned(task));
  }

  private recorded(task: Task): Inclusion | null {
    const parents = task.run.record?.tasks.get(task)?.parents ?? [];
    const at = parents.findLastIndex(({ kind }) => kind.startsWith('include'));
    const include = parents[at];
    if (!include) return null;
    const inner = parents.slice(at + 1).find(({ path }) => path !== null) ?? task;
    return { by: this.byPath.get(include.path), file: include.kind === 'include_role' ? null : fileOf(inner.path) };
  }

  /**
   * Finds the include from a log. From `-vv` on, each task has its path, and an `included:` line names the same file.
   */
  private logged(task: Task): Inclusion | null {
    const file = fileOf(task.path);
    const by = file === null ? undefined : this.byFile.get(file);
    return by && this.roleOf(by) === this.roleOf(task) ? { by, file } : null;
  }

  private planned(task: Task): Inclusion | null {
    const include = task.run.plan?.steps.get(task)?.[0].include;
    if (!include) return null;
    return { by: this.byPosition.get(include.position), file: /\.ya?ml$/.test(include.target) ? include.target : null };
  }
}
