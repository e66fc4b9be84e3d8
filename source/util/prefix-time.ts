const DAY = 86_400;

/** Seconds on some clock, from a line's prefix. Only differences are used, so the zone does not matter. */
export function timeOf(prefix: string): number | null {
  if (prefix.length < 8) return null;
  const [, date, hours, minutes, seconds] =
    /(?:(\d{4}[-/]\d\d[-/]\d\d)[T ])?(\d\d):(\d\d):(\d\d(?:[.,]\d+)?)/.exec(prefix) ?? [];
  if (seconds === undefined) return Number(/\b[12]\d{9}(?:\.\d+)?\b/.exec(prefix)?.[0]) || null;
  const midnight = date ? Date.parse(date.replaceAll('/', '-')) / 1000 || 0 : 0;
  return midnight + Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds.replace(',', '.'));
}

/** The seconds between two such times. */
export function elapsed(start: number | null, end: number | null): number | null {
  if (start === null || end === null) return null;
  // A time with no date starts again at midnight.
  const seconds = end < start - DAY / 2 && start < DAY ? end + DAY - start : end - start;
  return seconds < 0 ? null : Math.round(seconds * 1000) / 1000;
}
