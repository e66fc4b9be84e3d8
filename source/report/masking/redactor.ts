import { asString, isObject, mapFields, type Json, type JsonObject } from '../../util/json-value.ts';
import { memoShort } from '../../util/memo.ts';
import { withoutColour } from '../../util/printable.ts';
import { asFileText, findSecretsOfFile, findSecretsOfFiles, linesOf } from './files.ts';
import { findNamedSecrets } from './named.ts';
import { isPublicName, strengthOf, weaker, type Strength } from './names.ts';
import { findSecretsByPattern } from './patterns.ts';
import { merged, shifted, type Range } from './range.ts';
import { isSecret } from './values.ts';

/** What the keys above a value tell about it. */
interface Context {
  key: string;
  strength: Strength | null;
  /** The file that the result is about. */
  file: string | null;
}

/** The fields in which modules take or give a file's text. */
const FILE_TEXT = new Set(['content', 'line', 'block', 'before', 'after']);

const findLabelled = (text: string, isInFile = false) => [
  ...findNamedSecrets(text, isInFile),
  ...findSecretsByPattern(text),
];

/** Finds the secrets in each kind of thing that a report prints. A subclass decides what to do with them. */
export abstract class Redactor {
  private readonly key = memoShort((key) => this.name(key));

  /** Finds secrets that have no name in front of them. With `isPublic`, random words are taken as ids or digests. */
  protected abstract findUnlabelled(text: string, isPublic: boolean): Range[];
  protected abstract replace(secret: string): string;

  text(text: string): string {
    return this.replaced(text, [...findLabelled(text), ...this.findUnlabelled(text, false)]);
  }

  /** Masks the name of a task or a file. Ordinary words stay, even after a word such as "password". */
  name(name: string): string {
    const isRolePrefix = ({ start }: Range) => name.slice(0, start).endsWith(' : ');
    const isWord = ({ start, end }: Range) =>
      /^[A-Za-z][a-z]*(?: |$)/.test(name.slice(start, end)) && name[start - 1] !== '=';
    const ranges = [...findLabelled(name).filter((range) => !isRolePrefix(range)), ...this.findUnlabelled(name, false)];
    return this.replaced(
      name,
      ranges.filter((range) => !isWord(range)),
    );
  }

  diff(diff: string, file: string | null): string {
    const text = asFileText(diff);
    const ranges = [
      ...findLabelled(text, true),
      ...findSecretsOfFiles(diff, file),
      ...this.findUnlabelled(text, false),
    ];
    return this.replaced(
      diff,
      ranges.flatMap((range) => linesOf(text, range)),
    );
  }

  /** Masks a JSON value. For a value that is printed without its enclosing objects, `keys` is the path to it. */
  data(value: Json, keys: readonly string[] = []): Json {
    return this.value(value, keys.reduce(contextUnder, { key: '', strength: null, file: null }));
  }

  private value(value: Json, context: Context): Json {
    if (isObject(value)) return this.object(value, context);
    if (Array.isArray(value)) return this.list(value, context);
    const isNumber = typeof value === 'number' || typeof value === 'bigint';
    if (typeof value !== 'string' && !isNumber) return value;
    // Colour codes inside a secret would stop it from being found. They are kept only in text that has no secret.
    const text = withoutColour(String(value));
    if (context.strength && isSecret(text.trim(), context.strength)) return this.replace(text);
    const ranges = isNumber ? [] : this.findIn(text, context);
    return ranges.length > 0 ? this.replaced(text, ranges) : value;
  }

  private findIn(text: string, { key, file }: Context): Range[] {
    const isFileText = file !== null && FILE_TEXT.has(key);
    const ofFile = isFileText ? findSecretsOfFile(text, file) : [];
    const isPublic = text.length >= 12 && isPublicName(key);
    return [...findLabelled(text, isFileText), ...ofFile, ...this.findUnlabelled(text, isPublic)];
  }

  private object(object: JsonObject, outer: Context): JsonObject {
    const file = asString(object.dest ?? object.path ?? object.before_header) ?? outer.file;
    const context = { ...outer, file };
    // In Kubernetes' `env`, dict2items and AWS tags, a value's name is in a field beside it, such as `name`.
    const label = asString(
      object.name ?? object.key ?? object.option ?? object.Name ?? object.Key ?? object.ParameterKey,
    );
    const keyFor = (key: string) => (label !== null && /^(?:Parameter)?value$/i.test(key) ? label : key);
    return mapFields(
      object,
      (child, key) => this.value(child, contextUnder(context, keyFor(key))),
      // Keys that are plain names are left alone, since a program that reads the JSON needs them.
      (key) => (/^[A-Z]?[a-z_]*$/.test(key) ? key : this.key(key)),
    );
  }

  /** Masks a list. Strings are searched as one text, since a command's word or an output's line can name the next. */
  private list(list: Json[], context: Context): Json[] {
    const isText = list.length > 1 && list.every((each) => typeof each === 'string');
    if (!isText || context.strength) return list.map((each) => this.value(each, context));
    const [name = '', second = ''] = list;
    const isPair =
      list.length === 2 && !/\s/.test(name) && name.includes('_') && strengthOf(name) && !strengthOf(second);
    if (isPair) return [name, this.value(second, contextUnder(context, name))];

    const text = list.join(context.key.endsWith('_lines') ? '\n' : ' ');
    const ranges = merged(this.findIn(text, context).flatMap((range) => linesOf(text, range)));
    let [start, next] = [0, 0];
    return list.map((element) => {
      const own = [];
      const end = start + element.length;
      while ((ranges[next]?.end ?? Infinity) <= start) next++;
      for (let at = next, range; (range = ranges[at]) && range.start < end; at++)
        own.push(shifted({ start: Math.max(start, range.start), end: Math.min(end, range.end) }, -start));
      start = end + 1;
      return this.replaced(element, own);
    });
  }

  private replaced(text: string, ranges: Range[]): string {
    if (ranges.length === 0) return text;
    let [result, done] = ['', 0];
    for (const { start, end } of merged(ranges)) {
      result += text.slice(done, start) + this.replace(text.slice(start, end));
      done = end;
    }
    return result + text.slice(done);
  }
}

/**
 * The context under a key. A value under `passwords` or `credentials` may be a secret too, unless its own key names
 * something harmless, such as a user or a host.
 */
function contextUnder({ strength, file }: Context, key: string): Context {
  const inherited =
    strength && !isPublicName(key) && !/user|host|type|path|file|url/i.test(key) ? weaker(strength) : null;
  return { key, file, strength: strengthOf(key) ?? inherited };
}
