import { stringify } from 'csv-stringify/sync';
import type { FieldPath } from '../analysis/field/path.ts';
import type { FieldTable } from '../analysis/field/tables.ts';
import { MISSING_REASON_WORDS } from '../analysis/field/words.ts';
import type { Scope } from '../analysis/scope.ts';
import type { Entry } from '../store/entries.ts';
import type { JoinedTask } from '../store/joined.ts';
import { groupBy } from '../util/group-by.ts';
import type { Json } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import { printable, withoutColour } from '../util/printable.ts';
import { plural } from '../util/words.ts';
import { keysOf } from './field.ts';
import type { Redactor } from './masking/redactor.ts';

const HEADER = ['play', 'task', 'host', 'status', 'value'];

/** Cells with a semicolon or a tab are quoted too, since some spreadsheets would start a new cell there. */
const OPTIONS = { escape_formulas: true, quoted_match: /[;\t]/ };

type Cell = string | number | bigint;

/** One host's row. Entry 0 stands for a host that has no result. */
interface Row {
  host: string;
  entry: Entry;
  value: Cell;
}

/** Makes text printable for a cell. Tabs and line breaks stay, and no other control character does. */
const textCell = (text: string) => text.replaceAll('\r\n', '\n').replace(/[^\t\n]+/g, printable);

function valueCell(value: Json, keys: string[], masker: Redactor | null): Cell {
  const masked = masker?.data(value, keys) ?? value;
  // Numbers are kept as numbers, so that a negative one is not escaped as a formula.
  if (typeof masked === 'number' || typeof masked === 'bigint') return masked;
  return textCell(withoutColour(typeof masked === 'string' ? masked : stringifyJson(masked)));
}

function rowsOfTask(task: JoinedTask, item: string | null, rows: Row[], masker: Redactor | null): string {
  const name = (text: string | null) => textCell(masker?.name(withoutColour(text ?? '')) ?? text ?? '');
  const label = item === null ? '' : ` (item=${textCell(masker?.text(withoutColour(item)) ?? item)})`;
  const names = [name(task.first.play.name), name(task.name) + label];
  const statusOf = (entry: Entry) => (entry ? task.run.entries.outcome(entry) : '');
  return stringify(
    rows.map(({ host, entry, value }) => [...names, textCell(host), statusOf(entry), value]),
    OPTIONS,
  );
}

/** The CSV of all results, with each failure's cause in the value column. */
export function* resultsCsv(scopes: Scope[], masker: Redactor | null): Generator<string> {
  yield stringify([HEADER]);
  for (const scope of scopes) {
    const { run } = scope;
    for (const task of scope.tasks()) {
      const rows = scope.results(task).map((entry) => {
        const cause = run.entries.cause(entry);
        return { host: run.hostName(entry), entry, value: cause === null ? '' : valueCell(cause, [], masker) };
      });
      yield rowsOfTask(task, null, rows, masker);
    }
  }
}

export function* fieldCsv(path: FieldPath, tables: FieldTable[], masker: Redactor | null): Generator<string> {
  yield stringify([HEADER]);
  for (const { task, item, groups } of tables) {
    const rows = groups.flatMap((group) => {
      const value = group.lack ? '' : valueCell(group.value, keysOf(path), masker);
      return group.members.map(({ host, entry }) => ({ host, entry, value }));
    });
    yield rowsOfTask(task, item, rows, masker);
  }
}

/** Sentences that say why some value cells are empty, which the CSV itself cannot do. */
export function describeEmptyCells(tables: FieldTable[]): string[] {
  const lacks = tables.flatMap(({ groups }) =>
    groups.flatMap(({ lack, members }) => (lack ? members.map(() => lack) : [])),
  );
  return [...groupBy(lacks, (lack) => lack)].map(
    ([lack, rows]) => `No value in ${plural(rows.length, 'row')}: ${MISSING_REASON_WORDS[lack]}.`,
  );
}
