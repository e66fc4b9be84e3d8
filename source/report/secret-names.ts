// Which keys, options and variables hold secrets, and which values plainly are none.

const set = (words: string) => new Set(words.split(' '));

const PASSWORD_WORD =
  /^(?:pass|pw|pwd|psk|\w*(?:password|passphrase)s?|(?:db|admin|root|user|ssh|bind|key|store|require|master)(?:pass|pw|pwd))$/;
const SECRET_WORD =
  /^(?:\w*(?:passwd|secret|token)|secrets|credentials?|(?:api|access|secret|private|auth|preshared)key|masterauth)$/;

/** Most keys are public or are no keys at all; these are not. */
const KINDS_OF_KEY = set(
  'api access secret private priv auth encryption encrypt decryption signing master license licence account session app client shared unseal vault activation registration subscription crypt cipher hmac jwt preshared',
);

/** A name that ends in one of these tells about a secret, and does not hold it. */
const ABOUT_A_SECRET = set(
  'file files path dir url uri endpoint name names id ref type length len size count policy expiry expires expiration ttl timeout lifetime age max min required enabled lock prompt helper store provider method format version authentication user username',
);

/** What errors say after "password:" or "token:", and what stands in for a secret. */
const ORDINARY_WORDS = set(
  'yes no true false null none nil always on_create omit undefined unknown empty blank missing required invalid incorrect wrong bad ' +
    'expired revoked denied rejected refused forbidden unauthorized unauthorised permission authentication access connection timeout ' +
    'error errors failed failure unable cannot could can not must should is was has does the a an this that too please sorry ' +
    'ok changed unchanged updated set unset password token secret redacted hidden censored string command value',
);

/** `password` is for names that nothing but a secret follows; a `secret` name also turns up in sentences. */
export type SecretKind = 'password' | 'secret';

/** Each name that may hold a secret has one of these in it. Starting from them keeps a search quick. */
export const STEM = /pass|pw|psk|secret|token|key|credential|masterauth/gi;

export function kindOfName(name: string): SecretKind | null {
  if (name.search(STEM) < 0) return null;
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (ABOUT_A_SECRET.has(words.at(-1) ?? '')) return null;
  // On their own these are also everyday words, as in "pass_through" and "first_pass_done".
  const isPassword = (word: string, index: number) =>
    PASSWORD_WORD.test(word) && (word.length > 4 || index === words.length - 1);
  if (words.some(isPassword)) return 'password';
  const isKey = (word: string, index: number) => word === 'key' && KINDS_OF_KEY.has(words[index - 1] ?? '');
  return words.some((word, index) => SECRET_WORD.test(word) || isKey(word, index)) ? 'secret' : null;
}

export const isOrdinaryWord = (value: string): boolean => ORDINARY_WORDS.has(value.toLowerCase());

/** A template, a variable, a mask, a small number or an address is not the secret itself. */
export function isPlaceholder(value: string): boolean {
  return /^(?:|\*+|\{\{.*|<[\w -]+>|\$\{\w+\}|\$[A-Z_]+|\d{1,3}|[a-z]+:\/\/.*|\w*(?:NO_LOG|NOT_LOGGING|__omit_place)\w*)$/s.test(
    value,
  );
}
