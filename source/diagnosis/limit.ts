import { UNKNOWN_HOST } from '../store/run.ts';
import { sortedNames } from '../util/natural-order.ts';
import { printable } from '../util/printable.ts';
import { shellWord } from '../util/shell.ts';
import { escapeRegExp } from '../util/words.ts';

// Hosts as Ansible's --limit takes them. Their names come from a log, and must stay names.

/** What Ansible, a CI system or a person puts in place of a secret, and what stands for a byte that is not UTF-8. */
export const REDACTION =
  /redacted|\*{3}|[[<](?:masked|secure|secret|sensitive|hidden|removed|filtered|censored)\b|VALUE_SPECIFIED_IN_NO_LOG|\ufffd/i;

/** Whether the log has the host's true name. */
export const isKnownName = (host: string): boolean => host !== UNKNOWN_HOST && !REDACTION.test(host);

/** Even a regular expression for one of Ansible's own groups would choose all of that group. */
export const canLimitTo = (host: string): boolean => isKnownName(host) && host !== 'all' && host !== 'ungrouped';

/** A name that Ansible would read as a wildcard, an exclusion, a file or an option becomes an exact regular expression. */
export function patternOf(host: string): string {
  if (/^[\p{L}\d_:](?:[\p{L}\d_.:@/'+= -]*[\p{L}\d_:])?$/u.test(host)) return host;
  // A comma would end the pattern, and a control character would act as a key.
  const written = (char: string) =>
    char === ',' || printable(char) !== char
      ? `\\U${(char.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`
      : escapeRegExp(char);
  return `~^${Array.from(host, written).join('')}$`;
}

/** Null if no host can be named, since Ansible takes an empty limit as every host. */
export function limitOption(hosts: readonly string[]): string | null {
  const patterns = sortedNames(hosts.filter(canLimitTo)).map(patternOf);
  if (patterns.length === 0) return null;
  const list = patterns.join(',');
  // Where there is no comma, Ansible splits at spaces, colons and brackets.
  const needsComma = patterns.length === 1 && /[\s:[\]]/.test(list);
  return `--limit ${shellWord(needsComma ? `${list},` : list)}`;
}
