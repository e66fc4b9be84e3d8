import { memoShort } from '../../util/memo.ts';

// Judges whether the name of a key, an option, a variable or a file suggests a secret.

/**
 * How strongly a name or a position suggests that the value after it is a secret. With `sure`, nearly any value is one.
 * With `likely`, any value except ordinary words and numbers is. With `doubtful`, only a value that could not be a name
 * is.
 */
export type Strength = 'sure' | 'likely' | 'doubtful';

export const weaker = (strength: Strength): Strength => (strength === 'sure' ? 'likely' : 'doubtful');

const set = (words: string) => new Set(words.split(' '));

const PASSWORD =
  /^(?:pw|pwd|psk|passcode|masterauth|\w*(?:password|passphrase)s?|(?:db|admin|root|user|ssh|bind|key|store|require|master|auth|priv|smtp|ldap|ftp)(?:pass|passwd|pw|pwd))$/;
/** Words that are only `likely` on their own, since they also occur in sentences and in harmless settings. */
const SECRET = /^(?:pass|passwd|secret|token)$/;
const COMPOUND = /^(?:\w+(?:secret|token)|(?:api|access|secret|private|auth|preshared|license|app|master)key)$/;
const LIKELY = /^(?:secrets|credentials?|creds?|salt|cookie|community|pin|\w*sess(?:ion)?id|\w+passwd)$/;
const DOUBTFUL = set('key keys tokens auth encrypt session nopasswd');

/** The words before "key" that make it a secret. Most other keys are public, or are not cryptographic at all. */
const SECRET_KEYS = set(
  'api access secret private priv auth encryption encrypt decryption signing master license licence account session app client shared unseal vault activation registration subscription crypt cipher hmac jwt preshared',
);
const PUBLIC_KEYS = set('public pub host gpg primary foreign cache sort partition idempotency');

/** The words before "pass" that give it another meaning, as in `proxy_pass`, "first pass" and "tests pass". */
const OTHER_PASSES = /^(?:proxy|\w*cgi|uwsgi|grpc|memcached|first|second|last|next|single|one|two|by|tests?|must)$/;

/** A name that ends in one of these words describes a secret and does not hold it, as `password_file` does. */
const ABOUT_A_SECRET = set(
  'file files path dir url uri endpoint name names id ids ref type length len size count policy expiry expires expiration ttl timeout lifetime age max min required enabled lock prompt helper store provider method format version authentication user username encryption algorithm scheme maps mode command public fingerprint checksum',
);

/** Matches a part that every name of a secret contains. Looking for these first keeps a search quick. */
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
  // Unlike other ids, Vault's secret id and a session id are enough to log in.
  if (/(?:^| )(?:secret|session) id$/.test(words.join(' '))) return 'likely';
  if (ABOUT_A_SECRET.has(words.at(-1) ?? '')) return null;
  const [last, ...earlier] = words.map((word, index) => strengthOfWord(word, words[index - 1])).reverse();
  // A strong word earlier in the name counts for less, as in DB_PASSWORD_PROD or SECRET_KEY_BASE.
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

/** Whether a name such as `checksum` or `uuid` announces a value that can look random and is not a secret. */
export const isPublicName = memoShort((name) => PUBLIC_WORD.test(wordsOf(name).at(-1) ?? ''));

export function isSecretFile(path: string): boolean {
  const name = path.replace(/.*\//, '').replace(/\.(?:j2|txt)$/, '');
  return (strengthOf(name) ?? 'doubtful') !== 'doubtful' || /key$|pass$|^id_\w+$|^g?shadow$|^userlist$/.test(name);
}
