import { INTO_JSON } from '../../analysis/field/path.ts';
import type { Locatable } from '../../project/places.ts';
import { childAt, isContainer, keysOf, membersOf, sizeOf, type Container } from '../../util/json-as-written.ts';
import { asString, jqPath, type Json, type JsonPath } from '../../util/json-value.ts';
import { looksLikeJson } from '../../util/json.ts';
import { countLines, grouped } from '../../util/words.ts';
import type { Tone, TonedText } from '../tone.ts';

/** The sections of a result. `fit.ts` shares a small pane among them by these names. */
export type SectionName = 'cause' | 'hint' | 'why' | 'source' | 'diff' | 'fields' | 'items' | 'report' | 'task';

/** One part of a document: a labelled section, a field with its value, or a paragraph, which has no key. */
export interface Node {
  key?: string;
  keyTone?: Tone;
  /** What is shown, and what `y y` copies. */
  value: Json;
  /** A number as the log wrote it, such as `1.0`, if JavaScript would write it differently. */
  written?: string;
  /** Set for a string that is shown as plain text and not as a JSON value. A diff has its lines coloured. */
  form?: 'text' | 'diff';
  tone?: Tone;
  section?: SectionName;
  /** Text that is shown beside a section's label. */
  remark?: TonedText;
  /** Nodes to show instead of the members of `value`. */
  children?: Node[];
  /** Whether this node and its descendants are drawn as JSON text. */
  isJson?: boolean;
  /** True for the last member of an object or an array, which has no comma after it in JSON text. */
  isLast?: boolean;
  /** The lines of a diff that get a `!` in the margin, in their printable form. */
  oddLines?: ReadonlySet<string>;
  /** The field's path from the root of the result. Absent if the node is not part of the result's JSON. */
  path?: JsonPath;
  startsFolded?: boolean;
  indent?: number;
  /** The hanging indent: how many extra columns the later rows of a wrapped line are indented by. */
  hang?: number;
  /** The name of something that this node repeats, such as `stdout`. Such a node stays folded, and is not searched. */
  sameAs?: string;
  /** Set on one part of a large object or array. `value` is the whole container, and `to` is exclusive. */
  range?: { from: number; to: number };
  /**
   * Set on one part of a long text. If the part ends within a line, `continuation` is the next 100 characters, so that
   * a search finds a match that crosses into the next part.
   */
  excerpt?: { firstLine: number; continuation: string };
  /** Set on a placeholder. A job finds the source of this result or error, and inserts it below the placeholder. */
  sourceOf?: Locatable;
}

/** A node together with its position in a document. */
export interface Branch extends Node {
  /**
   * For a field, its jq path, such as `.stat.mode`. For any other node, a section's name followed by child indexes,
   * such as `cause/1`. A field has the same id in every host's result and in JSON text, which is how the cursor and the
   * folds carry over.
   */
  id: string;
  depth: number;
  parent: Branch | null;
  /** For a node inside a string that was parsed as JSON, the jq filter that leads to that JSON. Otherwise empty. */
  jqPrefix: string;
}

/** The parsed JSON of each string that the user has opened as a tree, by the string's id. */
export type ParsedStrings = ReadonlyMap<string, Json>;

/** A larger container is split into parts, as is a longer text, so that even a huge value has few rows. */
const MOST_CHILDREN = 500;
const MOST_CHARACTERS = 20_000;

/** A value that holds more values than this, at any depth, starts with only its first level unfolded. */
const MOST_UNFOLDED = 24;

export const paragraph = (value: string, tone: Tone = 'plain', indent = 0): Node => ({
  value,
  form: 'text',
  tone,
  indent,
});

/** A paragraph of plain text after a coloured label, such as "Note". */
export const labelled = (key: string, keyTone: Tone, value: string): Node => ({ key, keyTone, value, tone: 'plain' });

export const note = (text: string): Node => labelled('Note', 'warning', text);

export function section(name: SectionName, key: string, children: Node[], more?: Partial<Node>): Node {
  const texts = [more?.remark?.text, ...children.map(({ value }) => value)].filter((text) => typeof text === 'string');
  return { section: name, key, keyTone: 'strong', value: texts.join('\n'), children, ...more };
}

/** A section whose first paragraph is beside its label, and so stays visible when folded. Empty if there is no text. */
export function sectionLedBy(name: SectionName, key: string, [first, ...rest]: Node[]): Node[] {
  const text = asString(first?.value);
  return text === null ? [] : [section(name, key, rest, { remark: { text, tone: first?.tone ?? 'plain' } })];
}

/** Gives a node its id and depth. A field's id is its jq path, and any other node gets `place` as its id. */
export function asBranch(node: Node, place: string, parent: Branch | null, jqPrefix = ''): Branch {
  const id = node.path && !node.range ? jqPrefix + jqPath(node.path) : place;
  const depth = (parent ? parent.depth + 1 : 0) + (node.indent ?? 0);
  return { ...node, id, depth, parent, jqPrefix, isJson: node.isJson ?? parent?.isJson };
}

export const isFieldId = (id: string): boolean => id.startsWith('.');

/** The jq path of the field with this id, or of the field that this part belongs to. */
export const pathOfId = (id: string): string => id.replace(/(?:\/\w+)+$| \| fromjson \| \.$/, '');

/** Whether the node with `id` is a descendant of the node with the id `outer`. */
export function isWithin(id: string, outer: string): boolean {
  return id.startsWith(outer) && id !== outer && (outer === '.' || '.[ /'.includes(id.charAt(outer.length)));
}

export function hasChildren(branch: Branch, parsed: ParsedStrings): boolean {
  if (branch.children) return branch.children.length > 0;
  const value = parsed.get(branch.id) ?? branch.value;
  return typeof value === 'string' ? value.length > MOST_CHARACTERS : isContainer(value) && sizeOf(value) > 0;
}

const knownChildren = new WeakMap<Branch, { json: Json | undefined; children: Branch[] }>();

/** A node's children, which are made on first use and then cached. */
export function childrenOf(parent: Branch, parsed: ParsedStrings): Branch[] {
  if (!hasChildren(parent, parsed)) return [];
  const json = parsed.get(parent.id);
  const known = knownChildren.get(parent);
  if (known && known.json === json) return known.children;

  const isParsed = json !== undefined;
  const nodes = parent.children ?? nodesWithin(json ?? parent.value, isParsed ? { ...parent, path: [] } : parent);
  const jqPrefix = isParsed ? parent.id + INTO_JSON : parent.jqPrefix;
  const place = `${parent.id}/${isParsed ? 'json' : ''}`;
  const children = nodes.map((node, index) => asBranch(node, place + index, parent, jqPrefix));
  knownChildren.set(parent, { json, children });
  return children;
}

function nodesWithin(value: Json, parent: Node): Node[] {
  if (!isContainer(value)) return textParts(String(value), parent);
  const fields = fieldsOf(value, parent.path, parent.range);
  if (parent.isJson) return fields.map((field) => ({ ...field, sameAs: undefined, startsFolded: false }));
  return countUpTo(value, MOST_UNFOLDED) <= MOST_UNFOLDED
    ? fields
    : fields.map((field) => ({ ...field, startsFolded: true }));
}

/** How many values a value holds, at any depth. The count stops soon after `most`. */
function countUpTo(value: Json, most: number): number {
  let count = 0;
  for (const member of isContainer(value) ? membersOf(value) : []) {
    count += 1 + countUpTo(member.value, most - count);
    if (count > most) break;
  }
  return count;
}

/** A node for each member of an object or an array, or for each part of a large one. */
export function fieldsOf(container: Container, path: JsonPath | undefined, range?: Node['range']): Node[] {
  const size = sizeOf(container);
  const { from, to } = range ?? { from: 0, to: size };
  if (to - from > MOST_CHILDREN) return containerParts(container, path, from, to);
  return Array.from(membersOf(container, from, to), ({ key, value, written }, index) => {
    const original = typeof key === 'string' && key.endsWith('_lines') ? key.slice(0, -'_lines'.length) : null;
    return {
      key: typeof key === 'number' ? `[${key}]` : key,
      value,
      written,
      path: path && [...path, key],
      isLast: from + index === size - 1,
      startsFolded: key === 'invocation',
      sameAs: original !== null && typeof childAt(container, original) === 'string' ? original : undefined,
    };
  });
}

function containerParts(value: Container, path: JsonPath | undefined, start: number, end: number): Node[] {
  const keyAt = (index: number) => (Array.isArray(value) ? index : keysOf(value)[index]);
  let size = MOST_CHILDREN;
  while (end - start > size * MOST_CHILDREN) size *= MOST_CHILDREN;
  const parts: Node[] = [];
  for (let from = start; from < end; from += size) {
    const to = Math.min(from + size, end);
    parts.push({ key: `[${keyAt(from)} … ${keyAt(to - 1)}]`, keyTone: 'dim', value, path, range: { from, to } });
  }
  return parts;
}

/** Where to end one part of a long text: after its last line break if it has one, and never inside a surrogate pair. */
function lengthOfPart(piece: string): number {
  return piece.lastIndexOf('\n') + 1 || piece.replace(/[\ud800-\udbff]$/, '').length;
}

function textParts(text: string, { form = 'text', tone, oddLines }: Node): Node[] {
  const parts: Node[] = [];
  let firstLine = 1;
  for (let start = 0; start < text.length;) {
    const piece = text.slice(start, start + MOST_CHARACTERS);
    const isLast = start + piece.length === text.length;
    const end = start + (isLast ? piece.length : lengthOfPart(piece));
    const value = text.slice(start, end);
    const [lines, endsLine] = [countLines(value), value.endsWith('\n')];
    const key =
      lines > 1
        ? `lines ${grouped(firstLine)} to ${grouped(firstLine + lines - 1)}`
        : `characters ${grouped(start + 1)} to ${grouped(end)}`;
    const excerpt = { firstLine, continuation: endsLine ? '' : text.slice(end, end + 100) };
    parts.push({ key, keyTone: 'dim', value, form, tone, oddLines, excerpt });
    firstLine += endsLine ? lines : lines - 1;
    start = end;
  }
  return parts;
}

export const mayHoldJson = ({ value, path }: Node): boolean =>
  path !== undefined && typeof value === 'string' && looksLikeJson(value);

/** For a part of a large value, the node of the whole value. For any other node, the node itself. */
export const wholeOf = (branch: Branch): Branch =>
  (branch.range ?? branch.excerpt) && branch.parent ? wholeOf(branch.parent) : branch;

/** The jq filter that selects this node's value. Null if the node is not a field. */
export function jqOf(branch: Branch): string | null {
  const { path, id } = wholeOf(branch);
  return path ? id : null;
}
