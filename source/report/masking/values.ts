import type { Strength } from './names.ts';
import { hasRandomWord } from './random-words.ts';

// Decides whether a value is a secret, given how strongly the name or the position before it suggests one.

/** Words that follow "password:" or "token:" in error messages and settings, and are not secrets. */
const STATUS_WORDS = new Set(
  (
    'yes no true false null none nil always on_create omit undefined unknown empty blank missing required invalid incorrect wrong bad ' +
    'expired revoked denied rejected refused forbidden unauthorized unauthorised permission authentication access connection timeout ' +
    'error errors failed failure unable cannot could can not must should is was has does the a an this that too please sorry ' +
    'ok changed unchanged updated set unset password token secret redacted hidden censored string command value on off enabled disabled'
  ).split(' '),
);

/** Matches values that are not the secret itself: a template, a variable, a mask, a small number, a time or a URL. */
const PLACEHOLDER =
  /^(?:|[^A-Za-z\d]{1,3}|\*+|\{\{.*|<[\w :<>-]+>|\[(?:REDACTED|MASKED).*|\$\{\w+\}|\$[A-Z_]+|\$REDACTED\$|\d{1,3}|\d{4}-\d\d-\d\d[T ].*|[a-z]+:\/\/.*|\w*(?:NO_LOG|NOT_LOGGING|__omit_place)\w*)$/s;

const PATH = /^(?:[a-z]+:)?(?:~|\.{1,2})?\/[\w.@/-]*$|^[A-Z]:\\/;

/** Matches a word, a number, or the name of an algorithm or a version. */
const ORDINARY_PART =
  /^(?:[A-Za-z]*|\d+[a-z]{0,2}|(?:sha|md|aes|rsa|ed|[ehr]s|base|x|v|tlsv|oauth|utf|pbkdf|argon|ipv)\d+(?:id|sum)?)$/i;
/** Matches a part of an ordinary name, such as web1 or a short digest. */
const NAME_PART = /^(?:[A-Za-z]*\d*|[\da-f]+|k8s|e2e)$/;

/** Matches a key in hexadecimal. Forty digits in capitals are left out, since they are a GnuPG fingerprint. */
const HEX_KEY = /^(?![\dA-F]{40}$)(?=.*[a-f])(?=.*\d)[\da-f-]{24}[\da-f-]*$|^(?=.*[A-F])(?:[\dA-F]{32}|[\dA-F]{64})$/;

const SHORTEST_UNSURE = 6;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

export function isSecret(value: string, strength: Strength): boolean {
  if (isPlaceholder(value) || (value.length < 20 && STATUS_WORDS.has(value.toLowerCase()))) return false;
  if (PATH.test(value)) return hasRandomWord(value) && !/^\/[a-z]+\//.test(value);
  if (strength === 'sure') return true;
  if (value.length < SHORTEST_UNSURE) return false;
  if (/\s/.test(value))
    return strength === 'likely' && value.length < 100 && value.split(/\s+/).some((word) => isSecret(word, 'doubtful'));
  if (HEX_KEY.test(value) || hasRandomWord(value)) return true;
  const parts = value.replace(/@(?=[\w-]+\.)/, '.').split(/[-_.:/,=+<>[\]]/);
  if (strength === 'likely') return !parts.every((part) => ORDINARY_PART.test(part));
  return parts.some((part) => /\d/.test(part) && part.length >= SHORTEST_UNSURE && !NAME_PART.test(part));
}
