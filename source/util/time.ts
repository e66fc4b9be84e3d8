const CLOCK = String.raw`(\d\d:\d\d:\d\d)(?:[.,](\d+))?(?: ?(Z\b|UTC\b|[+-](?:0\d|1[0-4]):?[0-5]\d\b))?`;
const NUMERIC = new RegExp(String.raw`(?<!\d)(\d{4})[-/](\d\d)[-/](\d\d)[T ]${CLOCK}`);

/** As profile_tasks writes it in English, and ARA's pages do. */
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

/** A time with no zone is taken as UTC, which it is in every structured format. */
export const millisecondsOf = (time: string): number =>
  Date.parse(/(?:Z|[+-]\d\d:?\d\d)$/.test(time) ? time : `${time.replace(' ', 'T')}Z`);

export const dayOf = (iso: string): string => iso.slice(0, 10);

/** "2026-03-02 02:00", with the zone if there is one. */
export function minuteOf(iso: string): string {
  const zone = /(?:Z|[+-]\d\d:\d\d)$/.exec(iso)?.[0] ?? '';
  return `${dayOf(iso)} ${iso.slice(11, 16)}${zone.replace('+00:00', 'Z')}`;
}
