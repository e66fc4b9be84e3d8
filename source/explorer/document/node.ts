import { asObject, isObject, jqPath, type Json, type JsonPath } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { grouped } from '../../util/words.ts';
import type { Tone } from '../row.ts';

/** `value` is shown as JSON. The others are strings shown as they are, `diff` with its lines coloured. */
export type Form = 'value' | 'text' | 'diff';

export interface NodeOptions {
  key?: string;
  keyTone?: Tone;
  value: Json;
  form?: Form;
  tone?: Tone;
  /** From the root of the result; absent for what is not part of it. */
  path?: JsonPath;
  isFolded?: boolean;
  indent?: number;
  /** For a part that ends within a line: how the line goes on, so that a match across the cut is found. */
  runsOn?: string;
}

/** Anything larger is split into folded parts, so that the rows of a document are few however large its value is. */
const MOST_CHILDREN = 500;
const MOST_CHARACTERS = 20_000;

/** One foldable thing in a document. Children are made when first asked for. */
export class Node {
  readonly key: string | undefined;
  readonly value: Json;
  readonly form: Form;
  readonly depth: number;
  /** Undecided until the node is first laid out. */
  isOpen: boolean | undefined;
  /** The JSON that a string holds, while it is shown as a tree. */
  parsed: Json | undefined;
  /** The field whose lines this one repeats. */
  twinOf: string | undefined;
  /** The children, once they have been asked for. */
  made: Node[] | undefined;
  /** For a part of a large container: the entries that it stands for. */
  private entries: [string | number, Json][] | undefined;

  constructor(
    readonly options: NodeOptions,
    readonly parent?: Node,
  ) {
    this.key = options.key;
    this.value = options.value;
    this.form = options.form ?? 'value';
    this.depth = parent ? parent.depth + 1 : (options.indent ?? 0);
    if (options.isFolded) this.isOpen = false;
  }

  /** The fields of an object as nodes with no parent. */
  static fieldsOf(value: Json, path: JsonPath = []): Node[] {
    return new Node({ value, path, indent: -1 }).children();
  }

  get isPart(): boolean {
    return this.entries !== undefined;
  }

  get hasChildren(): boolean {
    const value = this.parsed ?? this.value;
    if (typeof value === 'string') return value.length > MOST_CHARACTERS;
    if (this.entries) return true;
    if (Array.isArray(value)) return value.length > 0;
    for (const _key in isObject(value) ? value : {}) return true;
    return false;
  }

  get mayHoldJson(): boolean {
    const { value } = this;
    return (
      this.form === 'value' &&
      typeof value === 'string' &&
      /^\s*(?:\{\s*"|\[\s*[[{"\d])/.test(value.slice(0, 100)) &&
      /[}\]]\s*$/.test(value.slice(-20))
    );
  }

  /** Returns false if the string is not JSON after all. */
  showParsed(isOn: boolean): boolean {
    this.parsed = isOn && typeof this.value === 'string' ? tryParseJson(this.value) : undefined;
    this.made = undefined;
    this.isOpen = true;
    return !isOn || this.parsed !== undefined;
  }

  children(): Node[] {
    if (!this.hasChildren) return [];
    const value = this.parsed ?? this.value;
    return (this.made ??= typeof value === 'string' ? this.textParts(value) : this.members(value));
  }

  /** What jq would be given to select this value. */
  jq(): string | null {
    const { path } = this.options;
    if (!path) return this.parent?.jq() ?? null;
    let holder = this.parent;
    while (holder && holder.parsed === undefined) holder = holder.parent;
    return holder ? `${holder.jq()} | fromjson | ${jqPath(path)}` : jqPath(path);
  }

  /** The value that `y y` copies: for a part, the whole that it is part of. */
  whole(): Json {
    return (this.isPart || (this.form !== 'value' && this.parent)) && this.parent ? this.parent.whole() : this.value;
  }

  private members(value: Json): Node[] {
    const entries = this.entries ?? (Array.isArray(value) ? [...value.entries()] : Object.entries(asObject(value)));
    const base = this.parsed === undefined ? this.options.path : [];
    if (entries.length > MOST_CHILDREN) return this.containerParts(entries, base);
    return entries.map(([key, child]) => {
      const twinOf = typeof key === 'string' && key.endsWith('_lines') ? key.slice(0, -'_lines'.length) : '';
      const isTwin = isObject(value) && typeof value[twinOf] === 'string';
      const options = { key: typeof key === 'number' ? `[${key}]` : key, value: child, path: base && [...base, key] };
      const node = new Node({ ...options, isFolded: isTwin || key === 'invocation' }, this);
      if (isTwin) node.twinOf = twinOf;
      return node;
    });
  }

  private containerParts(entries: [string | number, Json][], path: JsonPath | undefined): Node[] {
    const size = MOST_CHILDREN ** (Math.ceil(Math.log(entries.length) / Math.log(MOST_CHILDREN) - 1e-9) - 1);
    return Array.from({ length: Math.ceil(entries.length / size) }, (_, index) => {
      const own = entries.slice(index * size, (index + 1) * size);
      const part = new Node({ key: `[${own[0]?.[0]} … ${own.at(-1)?.[0]}]`, keyTone: 'dim', value: null, path }, this);
      part.entries = own;
      return part;
    });
  }

  private textParts(text: string): Node[] {
    const parts = [];
    for (let start = 0, end; start < text.length; start = end) {
      const piece = text.slice(start, start + MOST_CHARACTERS);
      const isLast = start + piece.length === text.length;
      end =
        start + (isLast ? piece.length : piece.lastIndexOf('\n') + 1 || piece.replace(/[\ud800-\udbff]$/, '').length);
      const key = `characters ${grouped(start + 1)} to ${grouped(end)}`;
      const form = this.form === 'diff' ? 'diff' : 'text';
      const runsOn = text[end - 1] === '\n' ? '' : text.slice(end, end + 100);
      parts.push(
        new Node({ key, keyTone: 'dim', value: text.slice(start, end), form, tone: this.options.tone, runsOn }, this),
      );
    }
    return parts;
  }
}

export const paragraph = (value: string, tone: Tone = 'plain', indent = 0): Node =>
  new Node({ value, form: 'text', tone, indent });
