import { Flag } from '../store/entries.ts';
import type { Run } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { asString, type JsonObject } from '../util/json-value.ts';

// A playbook often ignores or rescues a failure, gathers some logs, and then gives up with `fail` or `assert`. This
// file links such a failure to the earlier one, which holds the real cause.

/**
 * How many tasks may come between a failure and the task that gives up. A rescued failure allows more, because a rescue
 * section is often long and certainly belongs to that failure.
 */
const MOST_TASKS_BETWEEN = { rescued: 20, ignored: 4 };

/** The only keys that the `fail` module returns. Many other modules return no more, so further signs are needed. */
const BARE_KEY = /^(?:changed|failed|msg|item|ansible_loop_var|_ansible_.*)$/;
const NAMED_FOR_IT = /\b(?:fail(?:ure|ed|s)?|abort|stop|halt|give up|bail|exit|quit|raise|throw|terminate|error)\b/i;
const ABOUT_A_RESULT = /\b(?:rc|fail\w*|succe\w+|stdout\w*|stderr\w*|status\w*|unreachable)\b|_(?:fail|succe|ok)/;

/**
 * Returns `Flag.givesUp` for a task that is clearly `fail` or an `assert` on an earlier result, `Flag.mayGiveUp` for a
 * task that could be one, and 0 otherwise.
 */
export function signOfGivingUp({ name, action }: Task, data: JsonObject, hasHint: boolean): number {
  const assertion = asString(data.assertion);
  if (assertion !== null) return ABOUT_A_RESULT.test(assertion) ? Flag.givesUp : Flag.mayGiveUp;
  if (action !== null) return /(?:^|\.)fail$/.test(action) ? Flag.givesUp : 0;
  if (data.msg === 'Failed as requested from task') return Flag.givesUp;
  if (hasHint || data.msg === undefined || !Object.keys(data).every((key) => BARE_KEY.test(key))) return 0;
  return NAMED_FOR_IT.test(name?.replace(/^\S+ : /, '') ?? '') &&
    !/^(?:\S+ : )?stop (?!if|when|the play|here)/i.test(name ?? '')
    ? Flag.givesUp
    : Flag.mayGiveUp;
}

/**
 * The failures that only give up, each with the ignored or rescued failure that led to it, or null if there is none.
 */
export function findGivingUp(run: Run): { failure: Location; origin: Location | null }[] {
  const { entries } = run;
  const failures = run.failures();
  if (!failures.some(({ entry }) => entries.has(entry, Flag.givesUp | Flag.mayGiveUp))) return [];
  const numbers = new Map(run.tasks().map((task, number) => [task, number]));
  const isNear = (earlier: Location, { task }: Location, most: number) =>
    earlier.task.play === task.play && (numbers.get(task) ?? 0) - (numbers.get(earlier.task) ?? 0) - 1 <= most;

  /** Each host's latest rescued failure and latest ignored failure, by host id. */
  const latest = { rescued: new Map<number, Location>(), ignored: new Map<number, Location>() };
  const origins = new Map<number, Location>();
  return failures.flatMap((failure) => {
    const { entry } = failure;
    const [host, outcome] = [entries.host(entry), entries.outcome(entry)];
    const [rescued, ignored] = [latest.rescued.get(host), latest.ignored.get(host)];
    if (outcome === 'rescued' || outcome === 'ignored') latest[outcome].set(host, failure);
    if (!entries.has(entry, Flag.givesUp | Flag.mayGiveUp)) return [];
    // Prefer the rescued failure: errors that a rescue section ignores while it gathers logs are not why it gives up.
    let origin = rescued && isNear(rescued, failure, MOST_TASKS_BETWEEN.rescued) ? rescued : null;
    if (ignored && entries.has(entry, Flag.givesUp) && isNear(ignored, failure, MOST_TASKS_BETWEEN.ignored))
      origin ??= ignored;
    // Nested rescue sections give up one after another, so follow the chain back to the first failure.
    origin = origin && (origins.get(origin.entry) ?? origin);
    if (origin) origins.set(entry, origin);
    return [{ failure, origin }];
  });
}
