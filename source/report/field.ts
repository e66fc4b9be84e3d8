import type { FieldPath } from '../analysis/field/path.ts';
import type { FieldGroup, FieldTable } from '../analysis/field/tables.ts';
import { describeValues, MISSING_REASON_WORDS, whyNoField } from '../analysis/field/words.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import type { Scope } from '../analysis/scope.ts';
import type { Store } from '../store/store.ts';
import { plural } from '../util/words.ts';
import { hostWords, moreContent, roomFor, type ReportContent, type Words } from './content.ts';
import { verdictContent } from './run-title.ts';

const USUAL_ROOM = { tables: 20, values: 20, hosts: 10, lines: 10 };
type Room = typeof USUAL_ROOM;

/** The keys in a field's path. A value is printed without them, but the masker needs them to recognise a secret. */
export const keysOf = ({ segments }: FieldPath): string[] =>
  segments.flatMap((segment) => (typeof segment === 'object' && 'key' in segment ? [segment.key] : []));

/** One field's values in one run, the rarest first. */
export function fieldContent(
  store: Store,
  scope: Scope,
  path: FieldPath,
  tables: FieldTable[],
  showsAll: boolean,
): ReportContent {
  const room = roomFor(USUAL_ROOM, showsAll);
  const verdict = verdictContent(store, scope.run);
  if (tables.length === 0) return [...verdict, { kind: 'line', words: [{ name: whyNoField(scope, path) }] }];
  return [
    ...verdict,
    ...tables.slice(0, room.tables).flatMap((table) => tableContent(table, path, room)),
    ...moreContent(tables.length, room.tables),
  ];
}

function tableContent(table: FieldTable, path: FieldPath, room: Room): ReportContent {
  const item: Words = table.item === null ? [] : [', item ', { log: table.item }];
  const values = table.groups.filter(({ lack }) => !lack);
  const groupContent = (group: FieldGroup): ReportContent => {
    const hosts = group.members.map(({ host }) => host);
    const who: Words = [`${plural(hosts.length, 'host')}: `, hostWords(hosts, room.hosts)];
    if (group.lack) {
      const why = group.why ? `. ${group.why}` : '';
      return [{ kind: 'item', words: [`No value (${MISSING_REASON_WORDS[group.lack]}) on `, ...who, why] }];
    }
    return [
      { kind: 'item', words: ['On ', ...who] },
      { kind: 'value', value: group.value, keys: keysOf(path), mostLines: room.lines },
    ];
  };
  return [
    {
      kind: 'heading',
      words: [{ name: path.text }, ' in ', { name: nameOf(table.task) }, ...item, `: ${describeValues(table)}`],
    },
    ...values.slice(0, room.values).flatMap(groupContent),
    ...moreContent(values.length, room.values),
    ...table.groups.filter(({ lack }) => lack).flatMap(groupContent),
  ];
}
