import { isoTime } from '../../util/time.ts';

/** One line, or one piece of a line, as a container runtime, the journal or a log service stores it. */
export interface LogRecord {
  text: Buffer;
  /** The record's time in ISO 8601. */
  time?: string | null;
  /** The process or the container, where a log can have several. */
  origin?: string;
  /** The stream, such as stdout. Only pieces of the same stream are joined. */
  stream?: string;
  isErrorStream?: boolean;
  /** The next record of the same stream continues this line. */
  isPartial?: boolean;
  /** Whether this record continues its stream's last line. Set by formats that mark the later piece. */
  continues?: boolean;
}

/** The names that log services use for each field, likeliest first. They are compared in the form of `plainName`. */
export const FIELD_NAMES = {
  message: ['message', 'log', 'msg', 'textpayload', 'raw', 'logmessage', 'logentry', 'line', 'text', 'body'],
  time: ['realtimetimestamp', 'timestamp', 'time', 'timegenerated', 'datetime', 'date', 'ts', 'tsns'],
  origin: ['logstreamname', 'logstream', 'containername', 'podname', 'pod', 'container', 'hostname', 'host'],
};

export const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** Converts a time to ISO 8601. It may be ISO 8601 already, an epoch time in any unit, or like `Mar 2, 2026 09:00`. */
export function timeOf(value: string): string | null {
  const [, seconds, fraction = ''] = /^([12]\d{9})\.?(\d*)$/.exec(value) ?? [];
  if (seconds) return new Date(Number(seconds) * 1000).toISOString().replace(/\d+Z$/, `${fraction || 0}Z`);
  if (!/^[A-Z][a-z]{2} \d\d?, \d{4}/.test(value)) return isoTime(value);
  const time = new Date(`${value.replace('@', '')} UTC`);
  return Number.isNaN(time.getTime()) ? null : time.toISOString().slice(0, -1);
}
