import { memoShort } from '../../util/memo.ts';

// The first sign of a secret: the name of its key, option, variable or file.

/**
 * How much a name or a place says of the value after it. `sure`: anything is a secret. `likely`: anything but ordinary
 * words and numbers. `doubtful`: only what could not be a name.
 */
export type Strength = 'sure' | 'likely' | 'doubtful';

export const weaker = (strength: Strength): Strength => (strength === 'sure' ? 'likely' : 'doubtful');

const set = (words: string) => new Set(words.split(' '));

const PASSWORD =
  /^(?:pw|pwd|psk|passcode|masterauth|\w*(?:password|passphrase)s?|(?:db|admin|root|user|ssh|bind|key|store|require|master|auth|priv|smtp|ldap|ftp)(?:pass|passwd|pw|pwd))$/;
/** Alone these also turn up in sentences and in settings that hold no secret. */
const SECRET = /^(?:pass|passwd|secret|token)$/;
const COMPOUND = /^(?:\w+(?:secret|token)|(?:api|access|secret|private|auth|preshared|license|app|master)key)$/;
const LIKELY = /^(?:secrets|credentials?|creds?|salt|cookie|community|pin|\w*sess(?:ion)?id|\w+passwd)$/;
const DOUBTFUL = set('key keys tokens auth encrypt session nopasswd');

/** Most keys are public or are no keys at all; these are not. */
const SECRET_KEYS = set(
  'api access secret private priv auth encryption encrypt decryption signing master license licence account session app client shared unseal vault activation registration subscription crypt cipher hmac jwt preshared',
);
const PUBLIC_KEYS = set('public pub host gpg primary foreign cache sort partition idempotency');

/** Before "pass" these make it a round of work, a result, or where a web server passes requests on to. */
const OTHER_PASSES = /^(?:proxy|\w*cgi|uwsgi|grpc|memcached|first|second|last|next|single|one|two|by|tests?|must)$/;

/** A name that ends in one of these tells about a secret, and does not hold it. */
const ABOUT_A_SECRET = set(
  'file files path dir url uri endpoint name names id ids ref type length len size count policy expiry expires expiration ttl timeout lifetime age max min required enabled lock prompt helper store provider method format version authentication user username encryption algorithm scheme maps mode command public fingerprint checksum',
);

/** Each name that may hold a secret has one of these in it. Starting from them keeps a search quick. */
export const STEM = /pass|pw|psk|secret|token|key|cred|auth|encrypt|salt|cookie|sess|community|pin\b/gi;

const wordsOf = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);

export const strengthOf = memoShort((name): Strength | null => {
  if (name.search(STEM) < 0) return null;
  const words = wordsOf(name);
  // Vault's secret id and a session's id are what logs one in.
  if (/(?:^| )(?:secret|session) id$/.test(words.join(' '))) return 'likely';
  if (ABOUT_A_SECRET.has(words.at(-1) ?? '')) return null;
  const [last, ...earlier] = words.map((word, index) => strengthOfWord(word, words[index - 1])).reverse();
  // As in DB_PASSWORD_PROD or SECRET_KEY_BASE.
  const inner = earlier.includes('sure') ? 'likely' : earlier.includes('likely') ? 'doubtful' : null;
  return last === 'doubtful' ? (inner ?? last) : (last ?? inner);
});

function strengthOfWord(word: string, before: string | undefined): Strength | null {
  if (word === 'pass' && OTHER_PASSES.test(before ?? '')) return 'doubtful';
  if (word === 'key' && PUBLIC_KEYS.has(before ?? '')) return null;
  if (PASSWORD.test(word) || COMPOUND.test(word) || (word === 'key' && SECRET_KEYS.has(before ?? ''))) return 'sure';
  if (SECRET.test(word)) return before === undefined ? 'likely' : 'sure';
  if (DOUBTFUL.has(word)) return 'doubtful';
  return LIKELY.test(word) ? 'likely' : null;
}

export const isBareSecretWord = (name: string): boolean => SECRET.test(name.toLowerCase().replace(/^-+/, ''));

const PUBLIC_WORD =
  /^(?:ids?|uuid|guid|requestid|etag|sha|shasum|md|hash|digest|checksum|fingerprint|thumbprint|integrity|revision|version|commit|serial|nonce|public|pubkey|boundary|name|arn)$/;

/** What follows such a name can look random, and is no secret. */
export const isPublicName = memoShort((name) => PUBLIC_WORD.test(wordsOf(name).at(-1) ?? ''));

export function isSecretFile(path: string): boolean {
  const name = path.replace(/.*\//, '').replace(/\.(?:j2|txt)$/, '');
  return (strengthOf(name) ?? 'doubtful') !== 'doubtful' || /key$|pass$|^id_\w+$|^g?shadow$|^userlist$/.test(name);
}
