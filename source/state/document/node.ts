import type { Locatable } from '../../project/places.ts';
import { asObject, isObject, jqPath, type Json, type JsonPath } from '../../util/json-value.ts';
import { grouped } from '../../util/words.ts';
import type { Tone } from '../tone.ts';

type Member = [key: string | number, value: Json];

/** One foldable thing in a document: a field with its value, or with no key a paragraph. */
export interface Node {
  key?: string;
  keyTone?: Tone;
  value: Json;
  /** A string that is shown as it is, and not as JSON. A diff has its lines coloured. */
  form?: 'text' | 'diff';
  tone?: Tone;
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
  /** For a part of a large container: the members that it stands for. */
  members?: Member[];
  /** For a part that ends within a line: how the line goes on, so that a match across the cut is found. */
  runsOn?: string;
  /** The source of this failure goes below the node, once it has been found. */
  sourceOf?: Locatable;
}

/** A node in its place in a document. */
export interface Branch extends Node {
  /** The way to it from the root, such as `3/0/12`. */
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

export const paragraph = (value: string, tone: Tone = 'plain', indent = 0): Node => ({
  value,
  form: 'text',
  tone,
  indent,
});

export const asRoot = (node: Node, index: number): Branch => ({
  ...node,
  id: String(index),
  depth: node.indent ?? 0,
  parent: null,
  jqPrefix: '',
});

export function hasChildren(branch: Branch, parsed: ParsedStrings): boolean {
  const value = parsed.get(branch.id) ?? branch.value;
  if (typeof value === 'string') return value.length > MOST_CHARACTERS;
  if (branch.members) return true;
  if (Array.isArray(value)) return value.length > 0;
  // Listing all keys of a huge object would take long.
  for (const _key in isObject(value) ? value : {}) return true;
  return false;
}

const knownChildren = new WeakMap<Branch, { json: Json | undefined; children: Branch[] }>();

/** Made when first asked for. */
export function childrenOf(parent: Branch, parsed: ParsedStrings): Branch[] {
  if (!hasChildren(parent, parsed)) return [];
  const json = parsed.get(parent.id);
  const known = knownChildren.get(parent);
  if (known && known.json === json) return known.children;

  const isParsed = json !== undefined;
  const value = json ?? parent.value;
  const path = isParsed ? [] : parent.path;
  const nodes = typeof value === 'string' ? textParts(value, parent) : fieldsOf(value, path, parent.members);
  const jqPrefix = isParsed ? `${jqOf(parent)} | fromjson | ` : parent.jqPrefix;
  const idPrefix = `${parent.id}/${isParsed ? 'json' : ''}`;
  const children = nodes.map((node, index) => ({
    ...node,
    id: idPrefix + index,
    depth: parent.depth + 1,
    parent,
    jqPrefix,
  }));
  knownChildren.set(parent, { json, children });
  return children;
}

/** A node for each member of an object or an array. */
export function fieldsOf(value: Json, path: JsonPath | undefined, only?: Member[]): Node[] {
  const members = only ?? (Array.isArray(value) ? [...value.entries()] : Object.entries(asObject(value)));
  if (members.length > MOST_CHILDREN) return containerParts(members, path);
  return members.map(([key, child]) => {
    const original = typeof key === 'string' && key.endsWith('_lines') ? key.slice(0, -'_lines'.length) : '';
    const isRepeat = isObject(value) && typeof value[original] === 'string';
    return {
      key: typeof key === 'number' ? `[${key}]` : key,
      value: child,
      path: path && [...path, key],
      startsFolded: key === 'invocation',
      sameAs: isRepeat ? original : undefined,
    };
  });
}

function containerParts(members: Member[], path: JsonPath | undefined): Node[] {
  let size = MOST_CHILDREN;
  while (members.length > size * MOST_CHILDREN) size *= MOST_CHILDREN;
  const parts: Node[] = [];
  for (let start = 0; start < members.length; start += size) {
    const own = members.slice(start, start + size);
    parts.push({ key: `[${own[0]?.[0]} … ${own.at(-1)?.[0]}]`, keyTone: 'dim', value: null, path, members: own });
  }
  return parts;
}

/** A part ends after a line where it can, and never between the halves of a surrogate pair. */
function lengthOfPart(piece: string): number {
  return piece.lastIndexOf('\n') + 1 || piece.replace(/[\ud800-\udbff]$/, '').length;
}

function textParts(text: string, { form = 'text', tone, oddLines }: Node): Node[] {
  const parts: Node[] = [];
  let start = 0;
  while (start < text.length) {
    const piece = text.slice(start, start + MOST_CHARACTERS);
    const isLast = start + piece.length === text.length;
    const end = start + (isLast ? piece.length : lengthOfPart(piece));
    const key = `characters ${grouped(start + 1)} to ${grouped(end)}`;
    const runsOn = text[end - 1] === '\n' ? '' : text.slice(end, end + 100);
    parts.push({ key, keyTone: 'dim', value: text.slice(start, end), form, tone, oddLines, runsOn });
    start = end;
  }
  return parts;
}

export function mayHoldJson({ value, form }: Node): boolean {
  if (form || typeof value !== 'string') return false;
  return /^\s*(?:\{\s*"|\[\s*[[{"\d])/.test(value.slice(0, 100)) && /[}\]]\s*$/.test(value.slice(-20));
}

/** What jq would be given to select this value. */
export function jqOf({ path, parent, jqPrefix }: Branch): string | null {
  if (path) return jqPrefix + jqPath(path);
  return parent && jqOf(parent);
}

/** For a part, the whole that it is part of. */
export function wholeValueOf({ value, members, form, parent }: Branch): Json {
  const isPart = members !== undefined || form !== undefined;
  return isPart && parent ? wholeValueOf(parent) : value;
}
