const CLOCK = String.raw`(\d\d:\d\d:\d\d)(?:[.,](\d+))?(?: ?(Z\b|UTC\b|[+-](?:0\d|1[0-4]):?[0-5]\d\b))?`;
const NUMERIC = new RegExp(String.raw`(?<!\d)(\d{4})[-/](\d\d)[-/](\d\d)[T ]${CLOCK}`);

/** Matches a time with an English month's name, as profile_tasks and ARA's pages write it. */
const WORDED = new RegExp(String.raw`\b(\d\d?) ([A-Z][a-z]{2})[a-z]* (\d{4}) +${CLOCK}`);
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

function partsOf(text: string): (string | undefined)[] {
  const numeric = NUMERIC.exec(text);
  if (numeric) return numeric.slice(1);
  const [, day = '', month = '', year, ...clock] = WORDED.exec(text) ?? [];
  return [year, String(MONTHS.indexOf(month) + 1).padStart(2, '0'), day.padStart(2, '0'), ...clock];
}

/** The first whole date and time in a text, in ISO 8601. It has a zone only if the text has one. */
export function isoTime(text: string | null): string | null {
  const [year, month, day, clock, fraction = '', zone = ''] = partsOf(text ?? '');
  if (clock === undefined) return null;
  const offset = zone.replace('UTC', 'Z').replace(/^([+-]\d\d):?/, '$1:');
  const time = `${year}-${month}-${day}T${clock}${Number(fraction) > 0 ? `.${fraction}` : ''}${offset}`;
  return Number.isNaN(millisecondsOf(time)) ? null : time;
}

/** Matches `2026-03-08` or `20260308`, and an optional time after it such as `T02:00`, `_0200` or `-02-00-00`. */
const IN_NAME =
  /(?<!\d)(20\d\d)([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?:[-_.T ]?([01]\d|2[0-3])[-_.:h]?([0-5]\d)(?:[-_.:m]?([0-5]\d))?)?(?!\d)/;

/** The date in a file's name, in ISO 8601. It has a time only if the name has one. */
export function dateInName(name: string): string | null {
  const [, year, , month, day, hour, minute, second = '00'] = IN_NAME.exec(name) ?? [];
  const date = `${year}-${month}-${day}`;
  if (year === undefined || !new Date(date).toISOString().startsWith(date)) return null;
  return hour === undefined ? date : `${date}T${hour}:${minute}:${second}`;
}

/** Whether an ISO 8601 string has a time of day, and not only a date. */
export const hasTimeOfDay = (iso: string): boolean => iso.length > 10;

/** A time in milliseconds with its zone ignored. Schedules go by such local time. */
export const localMilliseconds = (iso: string): number => millisecondsOf(iso.slice(0, 19));

/** A time in epoch milliseconds. A time with no zone is taken as UTC, which it is in every structured format. */
export const millisecondsOf = (time: string): number =>
  Date.parse(!hasTimeOfDay(time) || /(?:Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time.replace(' ', 'T')}Z`);

export const dayOf = (iso: string): string => iso.slice(0, 10);

/** Formats a time as "2026-03-02 02:00 UTC-4". Without "UTC", the offset would read as a range of times. */
export const minuteOf = (iso: string): string => shownTo(iso, 16);

export const secondOf = (iso: string): string => shownTo(iso, 19);

function shownTo(iso: string, length: number): string {
  if (!hasTimeOfDay(iso)) return iso;
  const zone = /(?:Z|[+-]\d\d:\d\d)$/.exec(iso)?.[0];
  const offset = zone?.replace(/Z|[+-]00:00|:00$/, '').replace(/^([+-])0/, '$1');
  return `${dayOf(iso)} ${iso.slice(11, length)}${offset === undefined ? '' : ` UTC${offset}`}`;
}
