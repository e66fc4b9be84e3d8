import type { Json, JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';

const CONSTANTS = new Map<string, Json>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

/** A command's output is text, whatever it looks like. */
const ALWAYS_TEXT = /^(?:module_)?std(?:out|err)$/;

/** The fields that are often empty, and the ones that follow them: with no value between, only the name tells. */
const WELL_KNOWN =
  /^(?:(?:module_)?std(?:out|err)(?:_lines)?|msg|rc|results|start|changed|cmd|delta|end|failed|invocation|item)$/;

/**
 * A copied table of fields. Browsers put a tab between name and value, or the value on the lines after a name and a
 * blank. An editor may have stripped that blank, and then a name is known by the table's alphabetical order.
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
