import { UNKNOWN_HOST } from '../store/run.ts';
import { sortedNames } from '../util/natural-order.ts';
import { printable } from '../util/printable.ts';
import { shellWord } from '../util/shell.ts';
import { escapeRegExp } from '../util/words.ts';

// Writes host names in the form that Ansible's `--limit` takes. The names come from a log, so none of them may be
// allowed to act as a pattern, a file or an option.

/** Matches what Ansible, a CI system or a person puts in place of a secret, and the replacement for invalid UTF-8. */
export const REDACTION =
  /redacted|\*{3}|[[<](?:masked|secure|secret|sensitive|hidden|removed|filtered|censored)\b|VALUE_SPECIFIED_IN_NO_LOG|\ufffd/i;

/** Whether the log has the host's true name. */
export const isKnownName = (host: string): boolean => host !== UNKNOWN_HOST && !REDACTION.test(host);

/**
 * Whether a limit can select just this host. Even a regular expression for `all` or `ungrouped` would select the group.
 */
export const canLimitTo = (host: string): boolean => isKnownName(host) && host !== 'all' && host !== 'ungrouped';

/**
 * The pattern for one host. A name that Ansible would read as a wildcard, an exclusion, a file or an option becomes an
 * exact regular expression.
 */
export function patternOf(host: string): string {
  if (/^[\p{L}\d_:](?:[\p{L}\d_.:@/'+= -]*[\p{L}\d_:])?$/u.test(host)) return host;
  // A comma would end the pattern, and a control character would act as a key press when pasted.
  const written = (char: string) =>
    char === ',' || printable(char) !== char
      ? `\\U${(char.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`
      : escapeRegExp(char);
  return `~^${Array.from(host, written).join('')}$`;
}

/**
 * The `--limit` option for these hosts. Null if none can be named, since Ansible takes an empty limit to mean every
 * host.
 */
export function limitOption(hosts: readonly string[]): string | null {
  const patterns = sortedNames(hosts.filter(canLimitTo)).map(patternOf);
  if (patterns.length === 0) return null;
  const list = patterns.join(',');
  // Where there is no comma, Ansible splits at spaces, colons and brackets.
  const needsComma = patterns.length === 1 && /[\s:[\]]/.test(list);
  return `--limit ${shellWord(needsComma ? `${list},` : list)}`;
}
