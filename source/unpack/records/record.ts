import { isoTime } from '../../util/time.ts';

/** What a container's runtime, a journal or a log service keeps of one line, or of a piece of one. */
export interface LogRecord {
  text: Buffer;
  /** In ISO 8601. */
  time?: string | null;
  /** The process or the container, where a log can have several. */
  origin?: string;
  /** Pieces are joined only within one of these. */
  stream?: string;
  isErrorStream?: boolean;
  /** The next record of its stream is more of the same line. */
  isPartial?: boolean;
  /** Whether it is more of its stream's last line, in a format that marks the later piece and not the earlier. */
  continues?: boolean;
}

/** The names that log services give to each fact, with the likeliest first. They are compared without case and signs. */
export const FIELD_NAMES = {
  message: ['message', 'log', 'msg', 'textpayload', 'raw', 'logmessage', 'logentry', 'line', 'text', 'body'],
  time: ['realtimetimestamp', 'timestamp', 'time', 'timegenerated', 'datetime', 'date', 'ts', 'tsns'],
  origin: ['logstreamname', 'logstream', 'containername', 'podname', 'pod', 'container', 'hostname', 'host'],
};

export const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

/** From ISO 8601, from seconds or any fraction of them since 1970, or from a date with its month in words. */
export function timeOf(value: string): string | null {
  const [, seconds, fraction = ''] = /^([12]\d{9})\.?(\d*)$/.exec(value) ?? [];
  if (seconds) return new Date(Number(seconds) * 1000).toISOString().replace(/\d+Z$/, `${fraction || 0}Z`);
  if (!/^[A-Z][a-z]{2} \d\d?, \d{4}/.test(value)) return isoTime(value);
  const time = new Date(`${value.replace('@', '')} UTC`);
  return Number.isNaN(time.getTime()) ? null : time.toISOString().slice(0, -1);
}
