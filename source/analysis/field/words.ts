import type { Json } from '../../util/json-value.ts';
import { stringifyJson, tryParseJson } from '../../util/json.ts';
import { plural } from '../../util/words.ts';
import { needsVerbosity } from '../missing-fields.ts';
import type { Scope } from '../scope.ts';
import type { FieldPath } from './path.ts';
import type { MissingReason } from './readings.ts';
import type { FieldTable } from './tables.ts';

// Wording shared by the field view and the reports.

export const MISSING_REASON_WORDS: Record<MissingReason, string> = {
  absent: 'the result has no such field',
  skipped: 'skipped',
  'no-item': 'the loop has no such item',
  hidden: 'hidden by no_log',
  unprinted: 'the log does not show the fields of this result',
  'no-result': 'no result for this task',
};

/** A value as text. A string has no quotes, unless it could then be mistaken for another value. */
export function valueText(value: Json, indent?: number): string {
  if (typeof value !== 'string') return stringifyJson(value, indent);
  const looksLikeJson = !/^[[{]/.test(value) && tryParseJson(value) !== undefined;
  return looksLikeJson || /^$|^\s|\s$/.test(value) ? JSON.stringify(value) : value;
}

/** Sums up a table, such as "2 values on 20 hosts". */
export function describeValues({ groups }: FieldTable): string {
  const values = groups.filter(({ lack }) => !lack);
  const hosts = groups.reduce((sum, { members }) => sum + members.length, 0);
  const having = values.reduce((sum, { members }) => sum + members.length, 0);
  return `${plural(values.length, 'value')} on ${having < hosts ? `${having} of ` : ''}${plural(hosts, 'host')}`;
}

/** Explains to the user why no result has the field. */
export function whyNoField({ run }: Scope, { text }: FieldPath): string {
  const nothing = `No result has the field ${text}.`;
  if (needsVerbosity(run))
    return `${nothing} Ansible prints most results only with -v. It never prints gathered facts, but ARA and AWX keep them.`;
  if (run.source.isText) return `${nothing} Ansible never prints gathered facts, but ARA and AWX keep them.`;
  return run.record
    ? `${nothing} A recording can leave fields out. The result pane has a note on each result where it did.`
    : nothing;
}
