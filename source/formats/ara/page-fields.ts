import type { Json, JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';

const CONSTANTS = new Map<string, Json>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

/** Fields that hold a command's output, which stays text even if it looks like JSON. */
const ALWAYS_TEXT = /^(?:module_)?std(?:out|err)$/;

/**
 * Fields that are often empty or follow an empty one. With no value between two names, only this list shows that the
 * second is a name.
 */
const WELL_KNOWN =
  /^(?:(?:module_)?std(?:out|err)(?:_lines)?|msg|rc|results|start|changed|cmd|delta|end|failed|invocation|item)$/;

/**
 * Parses a table of fields that was copied from a browser. Browsers put either a tab between name and value, or a space
 * after the name and the value on the following lines. If an editor has stripped that space, names are recognised by
 * the table's alphabetical order.
 */
export function parseFields(lines: string[]): JsonObject {
  const isMarked = lines.some((line) => /^[\w.-]+(?:\t| $)/.test(line));
  const fields = new Map<string, string[]>();
  let name = '';
  let value: string[] = [];
  let openBracket = '';
  for (const line of lines) {
    const [, candidate = '', mark, inline = ''] = /^([A-Za-z_][\w.-]*)(?:(\t| (?=$|None$))(.*))?$/.exec(line) ?? [];
    const hasValue = name === '' || value.some(Boolean);
    const isLikely =
      candidate === 'results' || (!isMarked && !CONSTANTS.has(candidate) && (hasValue || WELL_KNOWN.test(candidate)));
    if (!openBracket && candidate > name && (mark !== undefined || isLikely))
      fields.set((name = candidate), (value = [inline]));
    else {
      if (!hasValue && /^[{[]$/.test(line)) openBracket = line;
      else if (/^[}\]]$/.test(line)) openBracket = '';
      value.push(line);
    }
  }
  return Object.fromEntries(
    [...fields].map(([key, each]) => [key, typed(key, each.join('\n').replace(/^\n+/, '').trimEnd())]),
  );
}

function typed(name: string, text: string): Json {
  if (ALWAYS_TEXT.test(name)) return text;
  if (CONSTANTS.has(text)) return CONSTANTS.get(text) ?? null;
  return (/^[-\d{[]/.test(text) ? tryParseJson(text) : undefined) ?? text;
}
