import { INTO_JSON } from '../../analysis/field/path.ts';
import type { Locatable } from '../../project/places.ts';
import { childAt, isContainer, keysOf, membersOf, sizeOf, type Container } from '../../util/json-as-written.ts';
import { asString, jqPath, type Json, type JsonPath } from '../../util/json-value.ts';
import { looksLikeJson } from '../../util/json.ts';
import { countLines, grouped } from '../../util/words.ts';
import type { Tone, TonedText } from '../tone.ts';

/** The sections of a result. `fit.ts` shares a small pane among them by these names. */
export type SectionName = 'cause' | 'hint' | 'why' | 'source' | 'diff' | 'fields' | 'items' | 'report' | 'task';

/** One foldable thing in a document: a labelled section, a field with its value, or with no key a paragraph. */
export interface Node {
  key?: string;
  keyTone?: Tone;
  /** What is shown, and what `y y` copies. */
  value: Json;
  /** How the log spells a number, if not as JavaScript would. */
  written?: string;
  /** A string that is shown as it is, and not as JSON. A diff has its lines coloured. */
  form?: 'text' | 'diff';
  tone?: Tone;
  section?: SectionName;
  /** Stands beside a section's label. */
  remark?: TonedText;
  /** Shown in place of the value's own members. */
  children?: Node[];
  /** The node and all below it are drawn as JSON text. */
  isJson?: boolean;
  /** No comma follows it in JSON text. */
  isLast?: boolean;
  /** The lines of a diff that get a mark in the margin, as they are printed. */
  oddLines?: ReadonlySet<string>;
  /** From the root of the result; absent for what is not part of it. */
  path?: JsonPath;
  startsFolded?: boolean;
  indent?: number;
  /** How much further in the rest of a wrapped line starts. */
  hang?: number;
  /** What it repeats, such as `stdout`. It then stays folded, and searches pass over it. */
  sameAs?: string;
  /** For a part of a large container, which is its `value`: the members from the `from`th up to the `to`th. */
  range?: { from: number; to: number };
  /** For a part of a long text. `runsOn` is how a line that the part cuts goes on, so that a match across the cut is found. */
  excerpt?: { firstLine: number; runsOn: string };
  /** The source of this failure goes below the node, once it has been found. */
  sourceOf?: Locatable;
}

/** A node in its place in a document. */
export interface Branch extends Node {
  /**
   * A field's jq path, such as `.stat.mode`; for any other node, a section's name or the way to it, such as `cause/1`.
   * A field has the same id in every host's result, and as JSON text, which is how the cursor and the folds carry over.
   */
  id: string;
  depth: number;
  parent: Branch | null;
  /** Within JSON that a string holds: the jq filter that leads to that JSON. */
  jqPrefix: string;
}

/** The JSON that strings hold, by their ids, while it is shown as a tree. */
export type ParsedStrings = ReadonlyMap<string, Json>;

/** Anything larger is split into folded parts, so that the rows of a document are few however large its value is. */
const MOST_CHILDREN = 500;
const MOST_CHARACTERS = 20_000;

/** A value with more values in it than this opens at its first level only. */
const MOST_UNFOLDED = 24;

export const paragraph = (value: string, tone: Tone = 'plain', indent = 0): Node => ({
  value,
  form: 'text',
  tone,
  indent,
});

/** A paragraph in plain text, after a label in the tone that says what kind of thing it is. */
export const labelled = (key: string, keyTone: Tone, value: string): Node => ({ key, keyTone, value, tone: 'plain' });

export const note = (text: string): Node => labelled('Note', 'warning', text);

export function section(name: SectionName, key: string, children: Node[], more?: Partial<Node>): Node {
  const texts = [more?.remark?.text, ...children.map(({ value }) => value)].filter((text) => typeof text === 'string');
  return { section: name, key, keyTone: 'strong', value: texts.join('\n'), children, ...more };
}

/** A section whose first paragraph stands beside its label, and so still shows when it is folded. None if it is empty. */
export function sectionLedBy(name: SectionName, key: string, [first, ...rest]: Node[]): Node[] {
  const text = asString(first?.value);
  return text === null ? [] : [section(name, key, rest, { remark: { text, tone: first?.tone ?? 'plain' } })];
}

/** `place` is the id of a node that is not a field. */
export function asBranch(node: Node, place: string, parent: Branch | null, jqPrefix = ''): Branch {
  const id = node.path && !node.range ? jqPrefix + jqPath(node.path) : place;
  const depth = (parent ? parent.depth + 1 : 0) + (node.indent ?? 0);
  return { ...node, id, depth, parent, jqPrefix, isJson: node.isJson ?? parent?.isJson };
}

export const isFieldId = (id: string): boolean => id.startsWith('.');

/** The path of the field that a node is, or is a part of. */
export const pathOfId = (id: string): string => id.replace(/(?:\/\w+)+$| \| fromjson \| \.$/, '');

/** Whether the node with the first id lies somewhere below the one with the second. */
export function isWithin(id: string, outer: string): boolean {
  return id.startsWith(outer) && id !== outer && (outer === '.' || '.[ /'.includes(id.charAt(outer.length)));
}

export function hasChildren(branch: Branch, parsed: ParsedStrings): boolean {
  if (branch.children) return branch.children.length > 0;
  const value = parsed.get(branch.id) ?? branch.value;
  return typeof value === 'string' ? value.length > MOST_CHARACTERS : isContainer(value) && sizeOf(value) > 0;
}

const knownChildren = new WeakMap<Branch, { json: Json | undefined; children: Branch[] }>();

/** Made when first asked for. */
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

/** A part ends after a line where it can, and never between the halves of a surrogate pair. */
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
    const excerpt = { firstLine, runsOn: endsLine ? '' : text.slice(end, end + 100) };
    parts.push({ key, keyTone: 'dim', value, form, tone, oddLines, excerpt });
    firstLine += endsLine ? lines : lines - 1;
    start = end;
  }
  return parts;
}

export const mayHoldJson = ({ value, path }: Node): boolean =>
  path !== undefined && typeof value === 'string' && looksLikeJson(value);

/** The field or the text that a part is part of; any other node is its own whole. */
export const wholeOf = (branch: Branch): Branch =>
  (branch.range ?? branch.excerpt) && branch.parent ? wholeOf(branch.parent) : branch;

/** What jq would be given to select this value. */
export function jqOf(branch: Branch): string | null {
  const { path, id } = wholeOf(branch);
  return path ? id : null;
}
