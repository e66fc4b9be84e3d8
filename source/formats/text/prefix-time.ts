import { isoTime } from '../../util/time.ts';

// A prefix can hold several times. When a CI job prints a log_path file after the run, its own time of printing stands
// in front of the time at which Ansible wrote the line. The last time in a prefix is therefore the run's:
//
//   2026-03-02T11:30:00.048Z 2026-03-02 09:00:03,000 p=11 u=ops n=ansible | TASK [Slow] ****

const TIME = String.raw`(?:(\d{4}[-/]\d\d[-/]\d\d)[T ])?(\d\d):(\d\d):(\d\d)(?:[.,](\d+))?`;
const FIRST_TIME = new RegExp(TIME, 'g');

/** A later time counts only as a word of its own. In `deploy-2026-03-02T09:00:00` it is part of a job's name. */
const LATER_TIME = new RegExp(String.raw`[\s[|(]${TIME}`, 'g');

/** Packer's prefix, among others, has the seconds since 1970. */
const EPOCH = /\b[12]\d{9}(?:\.\d+)?\b/;

function lastTimeIn(text: string): RegExpExecArray | null {
  FIRST_TIME.lastIndex = 0;
  let last = FIRST_TIME.exec(text);
  LATER_TIME.lastIndex = FIRST_TIME.lastIndex;
  for (let later; last && (later = LATER_TIME.exec(text));) last = later;
  return last;
}

/** The date and time in a prefix or a stamp, in ISO 8601. */
export function dateOf(text: string): string | null {
  const [, seconds] = /^\[?([12]\d{9})\b/.exec(text) ?? [];
  return (
    isoTime(text.slice(lastTimeIn(text)?.index)) ??
    isoTime(text) ??
    (seconds === undefined ? null : isoTime(new Date(Number(seconds) * 1000).toISOString()))
  );
}

const DAY = 86_400_000;

/** Reads the times in one run's prefixes, in milliseconds. Only differences are used, so the zone does not matter. */
export class PrefixTimes {
  private prefix = '';
  private time: number | null = null;
  private date: string | undefined;
  private midnight = 0;
  private latest = 0;

  of(prefix: string): number | null {
    if (prefix !== this.prefix) this.time = this.read((this.prefix = prefix));
    return this.time;
  }

  private read(prefix: string): number | null {
    const match = lastTimeIn(prefix);
    if (!match) return Math.round(Number(EPOCH.exec(prefix)?.[0]) * 1000) || null;
    const [, date, hours, minutes, seconds, fraction = ''] = match;
    const sinceMidnight =
      ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 +
      Math.round((Number(fraction) * 1000) / 10 ** fraction.length);
    if (date !== this.date) this.midnight = Date.parse(date?.replaceAll('/', '-') ?? '') || 0;
    // A time with no date starts again at midnight.
    else if (date === undefined && sinceMidnight < this.latest - DAY / 2) this.midnight += DAY;
    this.date = date;
    this.latest = sinceMidnight;
    return this.midnight + sinceMidnight;
  }
}
