import { matchesOf } from '../../util/matches.ts';
import { memoShort } from '../../util/memo.ts';
import { valueAt } from './named.ts';
import { groupRanges, type Range } from './range.ts';
import { isPlaceholder, isSecret } from './values.ts';

// Finds secrets by their own shape, or by their position in a URL or a command.

/** Patterns for private keys, tokens and passwords. In each, the capture group is the secret. */
const SHAPES = [
  /-----BEGIN [A-Z\d ]*PRIVATE KEY(?: BLOCK)?-----([^]*?(?:-----END [A-Z\d ]*PRIVATE KEY(?: BLOCK)?-----|$))/dg,
  /\b((?:gh[pousr]_|github_pat_|gl[a-z]{2,4}-(?=\w*\d)|glpat-|xox[abprs]-|hv[sb]\.|[sr]k_(?:live|test)_|whsec_|AIza|dop_v1_|shpat_|dckr_pat_|pypi-AgE|AGE-SECRET-KEY-)[\w-]{16}[\w-]*)/dg,
  /\b((?:AKIA|ASIA)[A-Z\d]{16}|(?:npm|hf)_[A-Za-z\d]{30}[A-Za-z\d]*|sk-(?=[\w-]{0,60}\d)[\w-]{20}[\w-]*|(?:key-|dapi)[\da-f]{32}|SG\.[\w-]{16}[\w-]*\.[\w-]{16}[\w-]*)/dg,
  /(eyJ(?<![\w-]eyJ)[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*)/dg,
  // Hashes of passwords, as crypt, htpasswd, LDAP and PostgreSQL write them.
  /(\$(?:[156789y]|2[aby]|apr1|argon2\w*|pbkdf2[\w-]*)\$[\w./$=,+]{20}[\w./$=,+]*|\{S?(?:SHA\d*|MD5)\}[\w+/=]{20}[\w+/=]*|SCRAM-SHA-256\$[\w+/=:$]{20}[\w+/=:$]*|\bmd5[\da-f]{32})/dg,
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,400})@/dg,
  // A password in a URL with a slash in it, as base64 can have. A slash after a port number starts a path instead.
  /:\/\/[^\s/:@[]{0,200}:(?!\d*\/|[${])([^\s/@"']{1,200}\/[^\s@"']{0,200})@(?=[\w[])/dg,
  // A URL's user with no password is taken as a token if it looks like one.
  /https?:\/\/((?=[a-z_.-]{0,400}[A-Z\d])[\w.-]{12,400})@/dg,
  // Database addresses in the styles of Go and Oracle, and a line of .pgpass.
  /:([^\s:/"']{1,200})@(?:tcp|unix)\(/dg,
  /(?:\b(?:sqlplus|expdp|impdp|rman|connect)(?: -\w+| target)* |:thin:)\w+\/([^\s@"'\\]+)/dg,
  /:(?:\d{4,5}|\*):(?![\da-f]{1,4}:[\da-f]{1,4}:)(?:[A-Za-z_][\w-]*|\*):[A-Za-z_][\w-]*:([^\s"':\\]+)(?![^\s"'\\])/dg,
  /\b(?:[Aa]uthorization\\?["']?(?:[:=]| (?=\\?["'])) *\\?["']?(?:[A-Za-z][\w-]{2,12} +)?|Bearer +)((?=[a-z]*[A-Z\d.~+/=_-])(?![A-Z][a-z]+\b)[\w.~+/=-]{6}[\w.~+/=-]*)/dg,
  /[?&](?:sig|[Ss]ignature|X-Amz-Signature|code)=([\w%+/=-]{16}[\w%+/=-]*)/dg,
  // Text that is piped into a program that asks for a password.
  /\b(?:echo|printf)(?: -[ne]+| '%s(?:\\+n)?')? \\?["']?[\w.-]{1,64}:([^\s|]{1,200}?)\\?["']? ?\|[^\n|;&]{0,100}chpasswd/dg,
  /\b(?:echo|printf)(?: -[ne]+| '%s(?:\\+n)?')? \\?["']?([^\n|;&]{1,200}?)\\?["']? ?\|[^\n|;&]{0,200}?(?:-stdin\b|\bsudo -S|\b(?:kinit|smbpasswd|realm join|cryptsetup|saslpasswd2)\b|--passphrase-fd|--with-token)/dg,
];

/** Matches the gap between two words of a command, whether that is written as a line or as a list. */
const GAP = String.raw`(?:\\?["'], ?u?\\?["']| +)`;
const WORD = String.raw`[^\s"',]{1,200}`;
const option = (programs: string, flag: string) => String.raw`(?:${programs})\b[^\n|;&]{0,200}?[ "']${flag}`;

/** The text that comes just before a secret in SQL, and in commands that take one by short option or by position. */
const LEADING_WORDS = [
  String.raw`sshpass${GAP}-p(?:${GAP})?`,
  option(String.raw`(?:mysql|mariadb)\w*|7za?`, String.raw`-p(?=[^\s"']|["']\w)(?!ort\b)`),
  option(String.raw`login|mongo\w*|useradd|usermod|rabbitmqadmin|cqlsh`, `-p${GAP}`),
  option(String.raw`sqlcmd|bcp|isql|tsql|ipmitool|mosquitto_\w+|zip|unzip`, `-P${GAP}`),
  option(String.raw`redis-cli|valkey-cli`, `-a${GAP}`),
  option(String.raw`ldap\w+|ipa-\w+-install`, `-w${GAP}`),
  option('slappasswd', `-s${GAP}`),
  option(String.raw`snmp(?:walk|get|set|bulk\w+|trap)`, `-[cAX]${GAP}`),
  option('openssl', `-k${GAP}`),
  option('ssh-keygen', `-[NP]${GAP}`),
  option('curl|etcdctl|lftp', String.raw`(?:-u|--(?:proxy-)?user)(?:${GAP}|=)?["']?[^\s:,]{1,100}[:,]`),
  option(String.raw`smb\w+|rpcclient|net|samba-tool`, String.raw`(?:-U|--user=)(?:${GAP})?["']?[^\s%]{1,100}%`),
  String.raw`htpasswd(?:${GAP}-\w+){0,4}?${GAP}-\w*b\w*(?:${GAP}-\w+){0,4}(?:${GAP}[^\s"',]{0,200}[./]${WORD})?${GAP}${WORD}${GAP}`,
  String.raw`(?:add_user|change_password|authenticate_user|wpa_passphrase|net user|setpassword)${GAP}${WORD}${GAP}(?![-/])`,
  String.raw`(?:vault${GAP}(?:login|(?:operator${GAP})?unseal)|ConvertTo-SecureString(?: -String)?|mysqladmin\b[^\n|;&]{0,200}? password|stats auth ${WORD}?:)(?:(?<=:)|${GAP})(?!-)`,
  String.raw`(?:mc|mcli)(?:${GAP}-${WORD}){0,3}${GAP}(?:alias${GAP}set|config${GAP}host${GAP}add)(?:${GAP}-${WORD}){0,3}(?:${GAP}${WORD}){3}${GAP}(?!-)`,
  String.raw`(?:mc|mcli)${GAP}admin${GAP}user${GAP}add(?:${GAP}${WORD}){2}${GAP}(?!-)`,
  String.raw`pass:(?<=[ "']pass:)(?=\S)`,
  String.raw`(?:PASSWORD|IDENTIFIED (?:WITH \w+ )?BY|identified by)(?: +|\()(?=\\?['"])`,
];
const fromWordStart = (pattern: string, flags = '') => new RegExp(String.raw`\b(?:${pattern})`, flags);
const LEAD_INS = LEADING_WORDS.map((pattern) => fromWordStart(pattern, 'g'));

/** Patterns for a user and a password: `bob:pw@host`, or `bob:pw` after a word such as "auth" or "login". */
const LOGINS = [
  /:(?=[^\s:/@"']{6,200}@[a-z\d])(?<=(?<![\w/.-])[\w.-]{1,64}:)([^@]+)/dg,
  /\b(?:auth|login|credentials|creds|userpass)\W{1,4}[\w.@-]{1,64}:([^\s"'\\]{6,200})/dg,
];

/** A text shorter than this is first tested against all patterns at once. That is quicker, as most hold no secret. */
const SHORT_CHARACTERS = 300;
const anyOf = (patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));
const ANY_LEAD_IN = fromWordStart(LEADING_WORDS.join('|'));
const ANY_PATTERN = anyOf([...SHAPES, ANY_LEAD_IN, ...LOGINS]);

export const findSecretsByPattern = memoShort((text): readonly Range[] => {
  if (text.length < SHORT_CHARACTERS && !ANY_PATTERN.test(text)) return [];
  const valueOf = ({ start, end }: Range) => text.slice(start, end);
  const led = (ANY_LEAD_IN.test(text) ? LEAD_INS : [])
    .flatMap((leadIn) => matchesOf(leadIn, text))
    .flatMap((match) => valueAt(text, match.index + match[0].length) ?? []);
  return [
    ...SHAPES.flatMap((shape) => groupRanges(shape, text)).filter((range) => !isPlaceholder(valueOf(range))),
    ...led.filter((range) => isSecret(valueOf(range), 'sure')),
    ...LOGINS.flatMap((login) => groupRanges(login, text)).filter((range) => isSecret(valueOf(range), 'likely')),
  ];
});
