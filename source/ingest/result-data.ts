import { asArray, asObject, asString, isObject, type Json, type JsonObject } from '../util/json-value.ts';
import type { Status } from '../store/outcome.ts';
import { millisecondsOf } from '../util/time.ts';

export function statusOfData(data: JsonObject): Status {
  // The json callback does not mark a loop whose items were unreachable.
  if ([data, ...itemsOf(data)].some((each) => each.unreachable === true)) return 'unreachable';
  if (data.failed === true) return 'failed';
  if (data.skipped === true) return 'skipped';
  return data.changed === true ? 'changed' : 'ok';
}

const ITEM_KEYS = ['ansible_loop_var', 'item', '_ansible_item_label', '_ansible_item_result', 'censored'];

/** A loop's items. Some modules return a `results` list of their own, which does not count. */
export function itemsOf({ results }: JsonObject): JsonObject[] {
  const items = asArray(results).filter(isObject);
  return items.some((item) => ITEM_KEYS.some((key) => key in item)) ? items : [];
}

/** An item's label, written as Ansible would print it. */
export function labelOf(item: JsonObject): string | null {
  const label = item._ansible_item_label ?? item[asString(item.ansible_loop_var) ?? 'item'];
  if (label === undefined) return null;
  return typeof label === 'string' ? label : asPython(label);
}

function asPython(value: Json): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'string') return value.includes("'") ? JSON.stringify(value) : `'${value}'`;
  if (Array.isArray(value)) return `[${value.map(asPython).join(', ')}]`;
  if (typeof value !== 'object') return String(value);
  const pairs = Object.entries(value).map(([key, each]) => `${asPython(key)}: ${asPython(each)}`);
  return `{${pairs.join(', ')}}`;
}

/** How many RETRYING lines Ansible would print for a result: one after each attempt that failed. */
export function retriesOf(data: JsonObject): number {
  return typeof data.attempts === 'number' ? Math.max(0, data.attempts - (data.failed === true ? 0 : 1)) : 0;
}

export function delegateOf(data: JsonObject): string | null {
  return asString(asObject(data._ansible_delegated_vars).ansible_delegated_host);
}

export function secondsBetween(start: Json | undefined, end: Json | undefined): number | null {
  const parse = (time: Json | undefined) => (typeof time === 'string' ? millisecondsOf(time) : NaN);
  const seconds = (parse(end) - parse(start)) / 1000;
  return seconds >= 0 ? seconds : null;
}
