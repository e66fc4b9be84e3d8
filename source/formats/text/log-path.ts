/**
 * The start of the prefix that `log_path` puts on the first line of each message. It stops before `n=`, which names the
 * logger and is not always `ansible`.
 */
export const LOG_PATH_START = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} p=(\d+) u=`;

const PREFIX = new RegExp(String.raw`^${LOG_PATH_START}(\S*) (?:\|(?: {1,2}|$)|n=[^|]{0,200}\|(?: |$))`);

export interface LogPathPrefix {
  length: number;
  processId: string;
  user: string;
  /** The line's time to the minute, such as `2026-03-02 08:00`. */
  minute: string;
}

export function parseLogPathPrefix(text: string, start = 0): LogPathPrefix | undefined {
  const match = text.length > start + 30 && text[start + 4] === '-' ? PREFIX.exec(text.slice(start)) : null;
  if (!match) return undefined;
  return { length: match[0].length, processId: match[1] ?? '', user: match[2] ?? '', minute: match[0].slice(0, 16) };
}
