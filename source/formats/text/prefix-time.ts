import { isoTime } from '../../util/time.ts';

// A prefix can hold several times. When a CI job prints a log_path file after the run, its own time of printing stands
// in front of the time at which Ansible wrote the line. The last time in a prefix is therefore the run's:
//
//   2026-03-02T11:30:00.048Z 2026-03-02 09:00:03,000 p=11 u=ops n=ansible | TASK [Slow] ****

const TIME = String.raw`(?:(\d{4}[-/]\d\d[-/]\d\d)[T ])?(\d\d):(\d\d):\d\d`;
const FIRST_TIME = new RegExp(TIME, 'g');

/** Any time after the first must be a separate word. In `deploy-2026-03-02T09:00:00` it is part of a job's name. */
const LATER_TIME = new RegExp(String.raw`[\s[|(]${TIME}`, 'g');

/** A time in seconds since 1970, as in Packer's prefix. */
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

/** The value of the digit at `at`, or NaN for any other character. */
function digitAt(text: string, at: number): number {
  const digit = text.charCodeAt(at) - 48;
  return digit >= 0 && digit <= 9 ? digit : NaN;
}

/** Reads seconds such as `03` or `03,250`, and returns them in milliseconds. */
function millisecondsAt(text: string, at: number): number {
  let total = digitAt(text, at) * 10_000 + digitAt(text, at + 1) * 1000;
  if (text[at + 2] !== '.' && text[at + 2] !== ',') return total;
  for (let next = at + 3, unit = 100, digit; (digit = digitAt(text, next)) >= 0; next++, unit /= 10)
    total += digit * unit;
  return Math.round(total);
}

/** Reads the times in one run's prefixes, in milliseconds. Only differences are used, so the zone does not matter. */
export class PrefixTimes {
  /** A cache of the latest time, without its seconds. Most lines are in the same minute as the line before. */
  private minute = { text: '', at: 0, prefixLength: 0, time: 0 };
  /** The milliseconds to add to a time that has no date, for the midnights that have passed. */
  private days = 0;

  of(prefix: string): number | null {
    if (prefix.length < 8) return null;
    const { text, at, prefixLength } = this.minute;
    const isSameMinute = prefix.length === prefixLength && prefix.startsWith(text, at);
    if (!isSameMinute && !this.findMinute(prefix)) return Math.round(Number(EPOCH.exec(prefix)?.[0]) * 1000) || null;
    const time = this.minute.time + millisecondsAt(prefix, this.minute.at + this.minute.text.length);
    return Number.isNaN(time) ? null : time;
  }

  private findMinute(prefix: string): boolean {
    const match = lastTimeIn(prefix);
    if (!match) return false;
    const [whole, date, hours, minutes] = match;
    let time = (Number(hours) * 60 + Number(minutes)) * 60_000;
    if (date) time += Date.parse(date.replaceAll('/', '-')) || 0;
    else {
      if (time + this.days < this.minute.time - DAY / 2) this.days += DAY;
      time += this.days;
    }
    this.minute = { text: whole.slice(0, -2), at: match.index, prefixLength: prefix.length, time };
    return true;
  }
}
