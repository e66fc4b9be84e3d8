import { isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import { LIMITS, megabytes, messageOf, UserError, tooDeep } from '../../util/limits.ts';
import type { Body } from '../../store/source.ts';
import { parseJson, refuseDeepNesting, tryParseJson } from '../../util/json.ts';
import { withoutPadding } from '../../util/printable.ts';
import { isDeepYaml, parseYamlAsWritten } from '../../util/yaml.ts';
import { withPythonNumbers } from './python-yaml.ts';
import { unwrapJson } from './pastes/unwrap.ts';

export const DEBUG_SECTION = /^(STDOUT|STDERR|MSG|MODULE_STDOUT|MODULE_STDERR):$/;

/** A field of a YAML body that has lost its indentation. */
export const FLAT_FIELD = /^ ?([a-z_]+):(?: |$)/;

/** Whether a line is only a time or a line number. A copy from a web page can have one above each line of the log. */
export const isMargin = (line: string): boolean => /^(?:\d{1,7}|\d\d?:\d\d:\d\d(?:\s[AP]M)?)\s*$/.test(line);

/**
 * Splits text into lines and drops the margin lines. A body's own lines are indented, so none is dropped by mistake.
 */
const withoutMargins = (text: string): string[] => text.split('\n').filter((line) => !isMargin(line));

/**
 * Whether a terminal padded the lines with spaces. Both the first and the last line must end in one, since a command's
 * own output can have trailing spaces too.
 */
const isPadded = (text: string): boolean => text.endsWith(' ') && /^.* \n/.test(text);

/**
 * Decodes a result's body. `text` is everything after the `=>`, or after an ad-hoc result's status, and `column` is
 * where it starts in its line. A body that cannot be decoded is returned as text.
 */
export function parseBody(text: string, column = 0): Body {
  try {
    const data = parseAnyForm(isPadded(text) ? withoutPadding(text) : text, column);
    if (isObject(data)) return { data };
  } catch (error) {
    if (error instanceof UserError) return { data: null, text, problem: messageOf(error) };
  }
  return { data: null, text, problem: 'it is cut off or was edited' };
}

function parseAnyForm(text: string, column: number): Json {
  if (text.startsWith('{')) return parseJsonForm(text, column);
  if (/^\s*\n\s*\{/.test(text)) return parseJsonForm(text.trimStart(), 0);
  if (text.startsWith('rc=')) return parseCommandOutput(text);
  if (text.startsWith(': ')) return { msg: text.slice(2) };
  const [head, changed] = /^ *(?:changed=(\w+))? *(?:\n|$)/.exec(text) ?? [];
  if (head === undefined) return { msg: text };
  const data = parseYamlForm(text.slice(head.length)) ?? {};
  return changed && isObject(data) ? { changed: changed.toLowerCase() === 'true', ...data } : data;
}

function parseJsonForm(text: string, column: number): Json {
  const sectionsAt = text.includes('\n') ? text.search(/(?<=^(?:\{\}|\})\s{0,8}\n)[A-Z_]+:$/m) : -1;
  const json = sectionsAt < 0 ? text : text.slice(0, sectionsAt);
  // Pasting breaks long lines, and can leave a fence or a remark after the last brace.
  const data =
    tryParseJson(json) ??
    tryParseJson(withoutMargins(json).join('\n')) ??
    parseJson(unwrapJson(json.slice(0, json.lastIndexOf('}') + 1), column));
  return sectionsAt >= 0 && isObject(data) ? { ...data, ...parseSections(text.slice(sectionsAt)) } : data;
}

function parseSections(text: string): JsonObject {
  const sections = new Map<string, string[]>();
  let lines: string[] = [];
  for (const line of text.split('\n')) {
    const name = DEBUG_SECTION.exec(line)?.[1]?.toLowerCase();
    if (name && !sections.has(name)) sections.set(name, (lines = []));
    else lines.push(line);
  }
  return Object.fromEntries([...sections].map(([name, each]) => [name, each.join('\n').replace(/^\n/, '').trimEnd()]));
}

function parseCommandOutput(text: string): JsonObject {
  const [head = '', code, isOneLine] = /^rc=(-?\d+) *(?:>> *\n?|(\| \(stdout\) ?))?/.exec(text) ?? [];
  const rc = Number(code);
  const output = text.slice(head.length);
  if (isOneLine) {
    const [stdout = '', ...stderr] = output.replaceAll('\\n', '\n').split(/ ?\(stderr\) /);
    return { rc, stdout, ...(stderr.length > 0 && { stderr: stderr.join(' (stderr) ') }) };
  }
  // The minimal callback joins stdout, stderr and msg with no separator. Only this well-known msg can be split off.
  const msg =
    rc === 0 ? undefined : /(?:The command exited with a )?non-zero return code\.?$/.exec(output.slice(-60))?.[0];
  return msg ? { rc, stdout: output.slice(0, -msg.length), msg } : { rc, stdout: output };
}

function parseYamlForm(text: string): Json {
  if (text.length > LIMITS.yamlBytes)
    throw new UserError(`YAML longer than ${megabytes(LIMITS.yamlBytes)}, which is the limit`);
  if (isDeepYaml(text)) throw tooDeep();
  // Ansible quotes whatever YAML 1.1 would misread, so the smaller core schema is enough. It also creates no dates.
  const options = {
    customTags: withPythonNumbers,
    uniqueKeys: false,
    logLevel: 'error',
    resolveKnownTags: false,
  } as const;
  // Ansible prints no trailing blanks here, so any are a terminal's padding.
  const lines = withoutMargins(`${text}\n`).map((line) => line.trimEnd());
  const data = parseYamlAsWritten(indentedAgain(lines).join('\n'), options);
  refuseDeepNesting(data);
  return data;
}

/**
 * Restores the indentation of a YAML body that lost it in a paste. Ansible sorts the fields, so a line that would break
 * their order must be part of the value above it.
 */
function indentedAgain(lines: string[]): string[] {
  if (!FLAT_FIELD.test(lines.find(Boolean) ?? '')) return lines;
  let name = '';
  return lines.map((line) => {
    const [, candidate = ''] = FLAT_FIELD.exec(line) ?? [];
    const isField = candidate > name && (name === '' || USUAL_FIELD.test(candidate) || !MAY_RUN_ON.test(name));
    if (isField) name = candidate;
    return (isField ? '' : '  ') + line.trim();
  });
}

/** Fields that hold a program's output, such as `ssh: connect to host`. Only a `USUAL_FIELD` can end one. */
const MAY_RUN_ON = /^(?:msg|(?:module_)?std(?:out|err))$/;
const USUAL_FIELD = /^(?:msg|rc|results?|start|status|unreachable|url|(?:module_)?std(?:out|err)(?:_lines)?|\w+_\w+)$/;
