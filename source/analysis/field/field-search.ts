import { isContainer, memberOf, membersOf, sizeOf, type Member } from '../../util/json-as-written.ts';
import { isObject, jqPath, type JsonObject, type JsonPath } from '../../util/json-value.ts';
import { looksLikeJson, tryParseJson } from '../../util/json.ts';
import { sortedByFewKeys } from '../../util/group-by.ts';
import { UserError } from '../../util/limits.ts';
import type { Incremental } from '../../util/incremental.ts';
import { FuzzyIndex } from '../fuzzy.ts';
import { INTO_JSON, parsePath, type PathSegment } from './path.ts';

/** A value somewhere in a result, with its jq path. */
export interface Field extends Omit<Member, 'key'> {
  path: string;
}

/** Fields beyond these limits can be found only by their exact paths. */
const MOST_FIELDS = 100_000;
const MOST_MEMBERS = 5000;
const MOST_JSON_CHARACTERS = 1_000_000;

const FIELDS_PER_SLICE = 1000;

const childField = (parent: Field, { key, value, written }: Member): Field => ({
  path: parent.path.endsWith('.')
    ? parent.path.slice(0, -1) + jqPath([key])
    : parent.path + jqPath([key]).replace(/^\.\[/, '['),
  value,
  written,
});

/** The JSON that a string holds, if it holds any. */
function parsedField({ path, value }: Field): Field[] {
  const json = typeof value === 'string' ? tryParseJson(value) : undefined;
  return json === undefined ? [] : [{ path: `${path}${INTO_JSON}.`, value: json, written: undefined }];
}

/** The fields that one segment of a path selects in `parent`. `[]` can select many. */
function fieldsAt(parent: Field, segment: PathSegment): Field[] {
  const { value } = parent;
  if (segment === 'fromjson') return parsedField(parent);
  if (!isContainer(value)) return [];
  if (segment === 'each') return Array.from(membersOf(value, 0, MOST_MEMBERS), (member) => childField(parent, member));
  if ('key' in segment)
    return isObject(value) && Object.hasOwn(value, segment.key)
      ? [childField(parent, memberOf(value, segment.key))]
      : [];
  const index = segment.index < 0 ? sizeOf(value) + segment.index : segment.index;
  return Array.isArray(value) && index in value ? [childField(parent, memberOf(value, index))] : [];
}

/** Finds the fields of one result by a jq path, or by a fuzzy part of one. */
export class FieldSearch {
  private readonly index: FuzzyIndex;

  private constructor(
    private readonly root: Field,
    /** The fields that can be searched, the shallowest first. */
    private readonly fields: readonly Field[],
    /** False if the result is too large for all of its fields to be listed. */
    readonly isWhole: boolean,
    /** The path of the loop item that the result pane shows, whose fields come first among equal matches. */
    private readonly shownItem: string | null,
  ) {
    this.index = new FuzzyIndex(fields.map(({ path }) => path.replaceAll(INTO_JSON, '')));
  }

  static *of(result: JsonObject, shownItem: JsonPath): Incremental<FieldSearch> {
    const root: Field = { path: '.', value: result, written: undefined };
    const fields = [root];
    let isWhole = true;
    // The list grows while it is walked, which visits the fields level by level.
    for (const field of fields) {
      const text = typeof field.value === 'string' ? field.value : '';
      const [parent = field] = text.length <= MOST_JSON_CHARACTERS && looksLikeJson(text) ? parsedField(field) : [];
      if (!isContainer(parent.value)) continue;
      const room = Math.min(MOST_MEMBERS, MOST_FIELDS - fields.length);
      isWhole &&= sizeOf(parent.value) <= room;
      for (const member of membersOf(parent.value, 0, room))
        if (fields.push(childField(parent, member)) % FIELDS_PER_SLICE === 0) yield 0;
    }
    return new FieldSearch(root, fields.slice(1), isWhole, shownItem.length > 0 ? jqPath(shownItem) : null);
  }

  prepare(): Incremental<void> {
    return this.index.prepare();
  }

  /** The fields that `typed` selects as an exact path, followed by the fuzzy matches, the best and shortest first. */
  *find(typed: string): Incremental<Field[]> {
    const exact = this.atPath(typed);
    const isElsewhere = ({ path }: Field) => this.shownItem !== null && !path.startsWith(this.shownItem);
    if (/^\s*\.?\s*$/.test(typed)) return sortedByFewKeys(this.fields, (field) => Number(isElsewhere(field)));
    const known = new Set(exact.map(({ path }) => path));
    const matches = yield* this.index.suggest(typed.replace(/\|\s*fromjson/g, ''));
    const ranked = sortedByFewKeys(matches, ({ index, cost }) => {
      const field = this.fields[index] ?? this.root;
      return (cost * 2 + Number(isElsewhere(field))) * 1000 + Math.min(field.path.length, 999);
    });
    const similar = ranked.map(({ index }) => this.fields[index] ?? this.root).filter(({ path }) => !known.has(path));
    return [...sortedByFewKeys(exact, (field) => Number(isElsewhere(field))), ...similar];
  }

  /** The fields at an exact path. In a loop's result the path is also tried on each item, as `--field` does. */
  private atPath(typed: string): Field[] {
    try {
      const { segments } = parsePath(typed);
      return [...this.follow(segments), ...this.follow([{ key: 'results' }, 'each', ...segments])];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  }

  private follow(segments: readonly PathSegment[]): Field[] {
    let fields = [this.root];
    for (const segment of segments) {
      const next: Field[] = [];
      for (const field of fields) if (next.length < MOST_MEMBERS) next.push(...fieldsAt(field, segment));
      fields = next;
    }
    return fields;
  }
}
