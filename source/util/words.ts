/** Formats a number as 12,345. Intl could do so, but starting it takes longer than drawing a frame. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${count === 1 ? noun : noun.replace(/(?<=[^aeiou])y$/, 'ie').replace(/ch$/, 'che') + 's'}`;
}

/** The number of lines in a text. A newline at the very end does not start another. */
export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Formats seconds as 0.4s, 12s, 5m43s or 1h02m. */
export function duration(seconds: number | null): string {
  if (seconds === null) return '';
  if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  const twoDigits = (number: number) => String(number).padStart(2, '0');
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return `${Math.floor(whole / 60)}m${twoDigits(whole % 60)}s`;
  return `${Math.floor(whole / 3600)}h${twoDigits(Math.floor(whole / 60) % 60)}m`;
}

/** Formats a whole number of seconds like `duration`, but as 4s and not 4.0s. */
export const wholeDuration = (seconds: number): string => duration(seconds).replace('.0', '');

/** Lists at most `most` names, as in "a, b and 3 more". */
export function someOf(names: readonly string[], most: number): string {
  const rest = names.length - most;
  return rest > 0 ? `${names.slice(0, most).join(', ')} and ${rest} more` : names.join(', ');
}

export const escapeRegExp = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The RegExp flag for a query: `i`, unless the query has a capital letter. */
export const smartCase = (query: string): string => (/\p{Lu}/u.test(query.replace(/\\./g, '')) ? '' : 'i');

export const literalPattern = (query: string): RegExp => new RegExp(escapeRegExp(query), `g${smartCase(query)}`);

export const percent = (fraction: number): string => `${Math.floor(fraction * 100)}%`;
