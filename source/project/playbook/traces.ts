import type { Play } from '../../store/play.ts';
import { splitRole, type Task } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { includedBy } from '../logged-places.ts';

/** One banner of an include: its name, and each file or role that it brought in, with the number of times. */
type Occurrence = [name: string | null, targets: [target: string, times: number][]];

/** What the log shows of the includes and roles that one play went through. */
export interface Traces {
  /** The include banners of each batch. Batches with the same banners and targets are listed once. */
  batches: Occurrence[][];
  /** The roles that have a task in the log. */
  roles: string[];
}

function targetsOf(task: Task): Occurrence[1] {
  const lines = task.results().flatMap((result) => {
    const target = includedBy(task.run, result);
    return target === null ? [] : { target, host: task.run.entries.host(result) };
  });
  return [...groupBy(lines, ({ target }) => target)].map(([target, own]) => [
    target,
    own.filter(({ host }) => host === own[0].host).length,
  ]);
}

export function tracesOf(batches: readonly Play[]): Traces {
  const all = batches.map(({ tasks }) => tasks.map((task): Occurrence => [task.name, targetsOf(task)]));
  // An include that every host skipped has no `included:` line. Its banner is kept, so that it is not given the line of
  // the next include with the same name.
  const names = new Set(all.flat().flatMap(([name, targets]) => (targets.length > 0 ? [name] : [])));
  const ways = all.map((batch) => batch.filter(([name]) => names.has(name)));
  const roles = new Set(all.flat().flatMap(([name]) => splitRole(name ?? '').role ?? []));
  return { batches: [...new Map(ways.map((way) => [JSON.stringify(way), way])).values()], roles: [...roles] };
}

/**
 * Hands each `included:` line to the include that printed it. Includes often share a name, but a playbook is read in
 * the order in which it runs, so each takes the first banners that fit it and are not yet taken:
 *
 *     TASK [web : include_tasks]    included: /srv/roles/web/tasks/Debian.yml for web1     (the role's first include)
 *     TASK [web : include_tasks]    included: /srv/roles/web/tasks/systemd.yml for web1    (its second include)
 */
export class Inclusions {
  private readonly taken = new Set<Occurrence>();

  constructor(private readonly batches: Traces['batches']) {}

  /**
   * Takes the banners that belong to one include. `times` says, for each batch, how often the include was reached. In
   * the result, `brought` has such counts for each of its targets, and `all` also has the targets of the other banners
   * that fit.
   */
  take(isNamed: (shown: string) => boolean, isTarget: (target: string) => boolean, times: readonly number[]) {
    const brought = new Map<string, number[]>();
    const all = new Set<string>();
    for (const [at, batch] of this.batches.entries()) {
      let left = times[at] ?? 0;
      for (const occurrence of batch) {
        // With ok results hidden, an include can have no banner.
        const [name, targets] = occurrence;
        if (name !== null && !isNamed(name)) continue;
        const own = targets.filter(([target]) => isTarget(target));
        for (const [target] of own) all.add(target);
        if (this.taken.has(occurrence) || (own.length === 0 && targets.length > 0) || left-- <= 0) continue;
        this.taken.add(occurrence);
        for (const [target, count] of own) {
          const counts = brought.get(target) ?? times.map(() => 0);
          brought.set(target, counts.with(at, (counts[at] ?? 0) + count));
        }
      }
    }
    return { brought, all };
  }
}
