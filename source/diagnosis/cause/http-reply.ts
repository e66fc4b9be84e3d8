import type { JsonObject } from '../../util/json-value.ts';
import { stringifyJson } from '../../util/json.ts';
import { searchForReason } from './search.ts';

const MOST_CHARACTERS = 1000;

/**
 * The name of the field that holds a server's reply, and the reply's text. Null unless the HTTP status was an error or
 * was unexpected.
 */
export function errorOfReply({ status, msg, json, content, body, response }: JsonObject): [string, string] | null {
  const isUnexpected = typeof msg === 'string' && msg.startsWith('Status code was');
  const isWrongStatus = typeof status === 'number' && (status >= 400 || isUnexpected);
  if (!isWrongStatus) return null;
  const [key, reply] = Object.entries({ json, content, body, response }).find(([, value]) => value) ?? [];
  if (key === undefined || reply === undefined) return null;
  const errors = searchForReason(reply).map((find) => find.text);
  const text = typeof reply === 'string' ? withoutMarkup(reply) : errors.join('\n') || stringifyJson(reply);
  if (text.length <= MOST_CHARACTERS) return [key, text];
  // Cut between words, because half of a secret could not be recognised and masked.
  return [key, `${text.slice(0, MOST_CHARACTERS).replace(/[^\s,]*$/, '')}[...]`];
}

/** Strips the tags from an HTML error page to make it readable. This is not a sanitiser. */
function withoutMarkup(page: string): string {
  const start = page.slice(0, 20_000).trim();
  if (!start.startsWith('<')) return start;
  const words = start.replace(/<(head|style|script)\b.*?<\/\1>|<[^<>]*>/gis, ' ');
  return words.replace(/\s+/g, ' ').trim();
}
