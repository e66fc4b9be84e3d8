import { isObject, type Json } from '../util/json-value.ts';
import { matchAt, matchesOf } from '../util/matches.ts';
import { isOrdinaryWord, isPlaceholder, kindOfName, STEM } from './secret-names.ts';

/** Where a secret stands in a text. */
export interface Range {
  start: number;
  end: number;
}

/** In quotes that may themselves be escaped, as in JSON inside JSON; or bare. */
const QUOTED = String.raw`\\"(?:[^"\\\n]|\\\\\\"|\\[^"\n]){0,4000}\\"|"(?:[^"\\\n]|\\.){0,4000}"|'(?:[^'\\\n]|\\.|''){0,4000}'`;
const VALUE = new RegExp(String.raw`(?:[ub]?(${QUOTED})|(?:[^\s\\]|\\(?![nr"]))+)`, 'y');

/** The rest of a name from some place within it. The group is the part before that place. */
const NAME_AROUND = /(?<=([\w.-]{0,80}))[\w.-]{0,80}/y;

/** Between a name and its value: `: `, `=`, ` => `, or for an option a space or the comma of a list. */
const ASSIGNMENT = /\\?["']?(?:[ \t]*(?:=>|[=:](?![=:/]))[ \t]*)/y;
const OPTION_GAP = /\\?["'],[ \t]*|[ \t]+/y;
const BLOCK_SCALAR = /(?:!vault )?[|>][-+]?\r?\n([ \t]+)(\S.*(?:\r?\n\1.*)*)/dy;
const ELEMENT = /(?: [^<>]{0,200})?>([^<]{1,4000})<\//dy;

const GAP = String.raw`(?:\\?["'], ?u?\\?["']| +)`;

/** Secrets that are known by their own shape or by what stands around them. The first group is the secret. */
const SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----([^]*?(?:-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-----|$))/dg,
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,400})@/dg,
  // A user with no password is a token if it looks like one.
  /https?:\/\/((?=[a-z_.-]*[A-Z\d])[\w.-]{12,400})@/dg,
  /\b(?:Authorization\\?["']?[:=] *\\?["']?(?:(?:Basic|Bearer|Token|Digest) +)?|Bearer +)((?=[a-z]*[A-Z\d.~+/=_-])(?![A-Z][a-z]+\b)[\w.~+/=-]{6,})/dg,
  /[?&](?:sig|signature|X-Amz-Signature)=([\w%+/=-]{16,})/dgi,
  /\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hvs\.|[sr]k_live_|AIza)[\w-]{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|npm_[A-Za-z\d]{30,}|sk-(?=[\w-]*\d)[\w-]{20,})/dg,
  /\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /(\$(?:[156y]|2[aby]|apr1)\$[\w./$=]{20,})/dg,
];

/** What a secret follows in commands that take one by a short option, and in SQL. */
const LEAD_INS = [
  String.raw`\bsshpass${GAP}-p ?`,
  String.raw`\b(?:mysql|mariadb)\w*\b[^\n|;&]{0,200}?[ "']-p(?=[^\s"']|["']\w)`,
  String.raw`\b(?:login|mongo\w*)\b[^\n|;&]{0,200}?[ "']-p${GAP}`,
  String.raw`\bredis-cli\b[^\n|;&]{0,200}?[ "']-a${GAP}`,
  String.raw`\bldap\w+\b[^\n|;&]{0,200}?[ "']-w${GAP}`,
  String.raw`\bcurl\b[^\n|;&]{0,200}?[ "'](?:-u|--user)(?:${GAP}|=)?["']?[^\s:]{1,100}:`,
  String.raw`\b(?:PASSWORD|(?:with|encrypted) password|IDENTIFIED (?:WITH \w+ )?BY|identified by)(?: +|\()(?=\\?['"])`,
].map((pattern) => new RegExp(pattern, 'g'));

/** Most texts in a result are short and hold no secret, and two tests tell that sooner than one for each pattern. */
const SHORT_CHARACTERS = 300;
const ANY_PATTERN = ['', 'i'].map((flag) => {
  const alike = [STEM, ...SHAPES, ...LEAD_INS].filter(({ ignoreCase }) => ignoreCase === (flag === 'i'));
  return new RegExp(alike.map(({ source }) => source).join('|'), flag);
});

function rangeOfGroup(match: RegExpExecArray | null, group: number): Range | null {
  const [start, end] = match?.indices?.[group] ?? [];
  return start === undefined || end === undefined ? null : { start, end };
}

/** The value that starts at `index`, without its quotes or the punctuation that follows it. */
function valueAt(text: string, index: number): (Range & { isQuoted: boolean }) | null {
  const match = matchAt(VALUE, text, index);
  if (!match) return null;
  const [whole, quoted] = match;
  const end = index + whole.length;
  if (quoted !== undefined) {
    const quote = quoted.startsWith('\\') ? 2 : 1;
    return { start: end - quoted.length + quote, end: end - quote, isQuoted: true };
  }
  // The next pair of a connection string or a query is not part of it.
  const bare = (whole.slice(0, 4000).split(/[;&,](?=\w+=)/, 1)[0] ?? '').replace(/[,;.)\]}'"`]+$/, '');
  return { start: index, end: index + bare.length, isQuoted: false };
}

/** The secret that belongs to the name from `start` to `end`, if one follows it. */
function secretAfterName(text: string, start: number, end: number): Range | null {
  const name = text.slice(start, end);
  if (text[start - 1] === '<') return kindOfName(name) && rangeOfGroup(matchAt(ELEMENT, text, end), 1);
  const assignment = matchAt(ASSIGNMENT, text, end)?.[0];
  const gap = assignment ?? (text[start] === '-' ? matchAt(OPTION_GAP, text, end)?.[0] : undefined);
  if (gap === undefined) return null;
  const kind = kindOfName(name);
  if (!kind) return null;
  const index = end + gap.length;
  const block = rangeOfGroup(matchAt(BLOCK_SCALAR, text, index), 2);
  if (block) return block;

  const range = valueAt(text, index);
  if (!range) return null;
  const value = text.slice(range.start, range.end);
  if (isPlaceholder(value) || isOrdinaryWord(value)) return null;
  if (range.isQuoted) return range;
  if (
    /^[[{(]|:$/.test(value) ||
    (!assignment && value.startsWith('-')) ||
    (name.endsWith('PWD') && value.startsWith('/'))
  )
    return null;
  if (!gap.includes(':') && assignment) return range;
  // "passwd: user does not exist" is a sentence, and "/etc/secret: Permission denied" is about a file.
  const startsSentence = /^[A-Za-z][a-z]*$|^[A-Z]+$/.test(value) && /^ +\S/.test(text.slice(range.end, range.end + 8));
  if (startsSentence && (kind === 'secret' || text[start - 1] === '/')) return null;
  // In YAML a plain value runs to the end of its line, spaces and all.
  const isYamlLine = startsSentence && /(?:^|\n)[ \t-]*$/.test(text.slice(Math.max(0, start - 40), start));
  return isYamlLine
    ? { start: range.start, end: range.start + (matchAt(/.*/y, text, range.start)?.[0].length ?? 0) }
    : range;
}

function namedSecrets(text: string): Range[] {
  const ranges = [];
  for (let stem = matchAt(STEM, text, 0), end; stem; stem = matchAt(STEM, text, end)) {
    const [rest = '', before = ''] = matchAt(NAME_AROUND, text, stem.index) ?? [];
    end = stem.index + rest.length;
    let start = stem.index - before.length;
    // In escaped text the `n` of a line break is no part of the name.
    if (text[start - 1] === '\\') start++;
    const range = secretAfterName(text, start, end);
    if (range) ranges.push(range);
  }
  return ranges;
}

/** The likely secrets in a text. They may overlap. */
export function findSecrets(text: string): Range[] {
  if (text.length < SHORT_CHARACTERS && !ANY_PATTERN.some((pattern) => pattern.test(text))) return [];
  const shaped = [];
  for (const shape of SHAPES) for (const match of matchesOf(shape, text)) shaped.push(rangeOfGroup(match, 1));
  for (const leadIn of LEAD_INS) {
    for (const match of matchesOf(leadIn, text)) shaped.push(valueAt(text, match.index + match[0].length));
  }
  const isSecret = (range: Range | null): range is Range =>
    range !== null && !isPlaceholder(text.slice(range.start, range.end));
  return [...namedSecrets(text), ...shaped.filter(isSecret)];
}

/** The likely secrets in a result: by key where there is one, and by shape within each text. */
export function secretsInData(data: Json): string[] {
  const secrets: string[] = [];
  function visit(value: Json, isUnderSecretKey: boolean): void {
    if (Array.isArray(value)) {
      // A command's words, as a list.
      if (value.every((word) => typeof word === 'string')) visit(value.slice(0, 200).join(' '), false);
      for (const element of value) visit(element, isUnderSecretKey);
    } else if (isObject(value)) {
      // The form of Kubernetes' `env` and of dict2items: the name is a value too.
      const label = value.name ?? value.key;
      const isNamedSecret = typeof label === 'string' && kindOfName(label) !== null;
      for (const [key, child] of Object.entries(value))
        visit(child, kindOfName(key) !== null || (key === 'value' && isNamedSecret));
    } else if (isUnderSecretKey) {
      const text = String(value).trim();
      if (!isPlaceholder(text) && !isOrdinaryWord(text)) secrets.push(text);
    } else if (typeof value === 'string') {
      for (const { start, end } of findSecrets(value)) secrets.push(value.slice(start, end));
    }
  }
  visit(data, false);
  return secrets;
}
