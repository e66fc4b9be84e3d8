import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  Composer,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  type CST,
  type Node,
  type YAMLMap,
} from 'yaml';
import { isDeepYaml } from '../util/yaml.ts';

/** A parsed YAML value. Every scalar is a string, since nothing is evaluated. An alias shares its anchor's object. */
export type Yaml = string | null | Yaml[] | Mapping;

/** A YAML mapping that knows its lines. */
export class Mapping {
  readonly fields = new Map<string, { line: number; value: Yaml }>();

  constructor(
    readonly line: number,
    readonly lastLine: number,
  ) {}

  get keys(): string[] {
    return [...this.fields.keys()];
  }

  get(key: string): Yaml {
    return this.fields.get(key)?.value ?? null;
  }

  text(key: string): string | null {
    return textsIn(this.get(key))[0] ?? null;
  }
}

/** A value as a list of strings. Ansible accepts a single string wherever it takes a list of them. */
export const textsIn = (value: Yaml): string[] =>
  (Array.isArray(value) ? value : [value]).flatMap((each) => (typeof each === 'string' && each.trim()) || []);

export const mappingsIn = (value: Yaml): Mapping[] =>
  Array.isArray(value) ? value.filter((each) => each instanceof Mapping) : [];

export const asMapping = (value: Yaml | undefined): Mapping => (value instanceof Mapping ? value : new Mapping(0, 0));

export interface YamlFile {
  /** The file's content. After a syntax error, this is as much as could be parsed. */
  root: Yaml;
  /** The line of the first syntax error. The parser's message is not kept, since it can quote a secret. */
  errorLine: number | null;
}

/** A large file is parsed a few milliseconds at a time, so that keys are answered meanwhile. */
const LEXEMES_PER_TURN = 2000;

export async function parseYaml(text: string): Promise<YamlFile> {
  if (isDeepYaml(text)) return { root: null, errorLine: 1 };
  const lines = new LineCounter();
  lines.addNewLine(0);
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (++count % LEXEMES_PER_TURN === 0) await nextTurn();
  }
  const [document] = new Composer({ schema: 'failsafe', uniqueKeys: false }).compose([...tokens, ...parser.end()]);
  if (count >= LEXEMES_PER_TURN) await nextTurn();
  const lineAt = (offset: number) => lines.linePos(offset).line;
  const anchors = new Map<string, Yaml>();

  const convert = (node: unknown): Yaml => {
    if (isAlias(node)) return anchors.get(node.source) ?? null;
    if (!isNode(node)) return null;
    const value = valueOf(node);
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  };
  const valueOf = (node: Node): Yaml => {
    if (isSeq(node)) return node.items.map(convert);
    if (isMap(node)) return mappingOf(node);
    if (!isScalar(node) || typeof node.value !== 'string') return null;
    return node.type === 'PLAIN' && /^(?:~|null|Null|NULL)?$/.test(node.value) ? null : node.value;
  };
  const mappingOf = ({ range, items }: YAMLMap): Mapping => {
    const [start = 0, end = 0] = range ?? [];
    const mapping = new Mapping(lineAt(start), lineAt(start + text.slice(start, end).trimEnd().length - 1));
    for (const item of items) {
      const [key, value] = [convert(item.key), convert(item.value)];
      const line = lineAt((isNode(item.key) && item.key.range?.[0]) || start);
      if (key === '<<') merge(mapping, value);
      else if (typeof key === 'string') mapping.fields.set(key, { line, value });
    }
    return mapping;
  };
  const error = document?.errors[0];
  return { root: convert(document?.contents), errorLine: error ? lineAt(error.pos[0]) : null };
}

function merge(mapping: Mapping, others: Yaml): void {
  for (const other of mappingsIn(Array.isArray(others) ? others : [others]))
    for (const [key, field] of other.fields) if (!mapping.fields.has(key)) mapping.fields.set(key, field);
}
