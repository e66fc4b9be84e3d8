import { Flag, type Entry, type ReadonlyEntries } from '../../store/entries.ts';
import { SEVERITY } from '../../store/outcome.ts';
import type { Scope } from '../scope.ts';

/**
 * Whether a result or any of its items changed something. As in the recap, an ignored failure counts if it says
 * `changed`.
 */
export function holdsChange(entries: ReadonlyEntries, result: Entry): boolean {
  const severity = entries.severity(result);
  if (severity <= SEVERITY.changed) return severity === SEVERITY.changed;
  return entries.has(result, Flag.changed) && changedEntries(entries, result).length > 0;
}

/** The changed items of a result that holds a change (a failed loop can have some too), or else the result itself. */
export function changedEntries(entries: ReadonlyEntries, result: Entry): Entry[] {
  const items = entries.items(result).filter((item) => entries.status(item) === 'changed');
  const isChange = entries.status(result) === 'changed' || entries.has(result, Flag.ignored);
  return items.length === 0 && isChange ? [result] : items;
}

/** How many tasks changed something, and on how many hosts. No body is loaded for it. */
export function countChanges(scope: Scope): { tasks: number; hosts: number } {
  const { entries, hosts } = scope.run;
  const changedHosts = new Set<number>();
  let tasks = 0;
  for (const { parts } of scope.tasks()) {
    let isChanging = false;
    for (const part of parts) {
      for (let result = part.firstResult; result; result = entries.next(result)) {
        if (!holdsChange(entries, result) || !scope.hasResult(result)) continue;
        changedHosts.add(entries.host(result));
        isChanging = true;
        // Once every host has been counted, one change is enough to count the task.
        if (changedHosts.size === hosts.all.length) break;
      }
    }
    if (isChanging) tasks++;
  }
  return { tasks, hosts: changedHosts.size };
}
