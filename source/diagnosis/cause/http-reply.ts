import { isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import { stringifyJson } from '../../util/json.ts';

const MOST_CHARACTERS = 1000;
const MOST_ERRORS = 5;
const SEARCH_DEPTH = 6;

/** The names that web APIs give to the text of an error. */
const ERROR_KEY = /^(?:err(?:ors?)?(?:_?(?:messages?|msg|description))?|messages?|msg|details?|reason|description)$/i;

/** What a server said along with a status that failed the task, and the field that has it. */
export function errorOfReply({ status, msg, json, content, body, response }: JsonObject): [string, string] | null {
  const isUnexpected = typeof msg === 'string' && msg.startsWith('Status code was');
  const isWrongStatus = typeof status === 'number' && (status >= 400 || isUnexpected);
  if (!isWrongStatus) return null;
  const [key, reply] = Object.entries({ json, content, body, response }).find(([, value]) => value) ?? [];
  if (key === undefined || reply === undefined) return null;
  const errors = [...new Set(errorTexts(reply, false, SEARCH_DEPTH))].slice(0, MOST_ERRORS);
  const text = typeof reply === 'string' ? withoutMarkup(reply) : errors.join('\n') || stringifyJson(reply);
  if (text.length <= MOST_CHARACTERS) return [key, text];
  // Half of a secret could not be recognised and masked, so the cut is between words.
  return [key, `${text.slice(0, MOST_CHARACTERS).replace(/[^\s,]*$/, '')}[...]`];
}

function errorTexts(value: Json, isError: boolean, depth: number): string[] {
  if (typeof value === 'string') return isError && value.trim() !== '' ? [value.trim()] : [];
  if (depth === 0) return [];
  if (Array.isArray(value)) return value.slice(0, 100).flatMap((each) => errorTexts(each, isError, depth - 1));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, each]) => errorTexts(each, ERROR_KEY.test(key), depth - 1));
}

/** The words of an error page. This is for reading, and makes nothing safe. */
function withoutMarkup(page: string): string {
  const start = page.slice(0, 20_000).trim();
  if (!start.startsWith('<')) return start;
  const words = start.replace(/<(head|style|script)\b.*?<\/\1>|<[^<>]*>/gis, ' ');
  return words.replace(/\s+/g, ' ').trim();
}
