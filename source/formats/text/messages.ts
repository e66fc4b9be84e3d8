import type { Status } from '../../store/outcome.ts';
import type { Run } from '../../store/run.ts';
import type { JsonObject } from '../../util/json-value.ts';
import type { Line } from './line.ts';

export interface Banner {
  kind: 'banner';
  title: 'play' | 'task' | 'handler' | 'playbook' | 'recap' | 'abort' | 'other';
  name: string | null;
  hasStars: boolean;
  isCheckMode: boolean;
  /** The name goes on in the next line. */
  isUnfinished: boolean;
  /** What follows the banner on its line: a message that lost its line break, or a plugin's addition. */
  rest: string;
}

/** A body in a dialect's own form. It is whole lines, up to the last one that a `more` message adds. */
export interface BodyForm {
  parse: (text: string) => JsonObject;
  /** Where it starts, if that is above the result's own line. */
  from?: Line;
}

export interface ResultLine {
  kind: 'result';
  status: Status;
  host: string;
  delegate: string | null;
  /** All that follows `(item=`. */
  item: string | null;
  /** All that follows `=>` on a line that is not an item's. */
  body: string | null;
  rest: string;
  /** An item's label, from a dialect that knows where it ends. */
  label?: string;
  form?: BodyForm;
  /** It may be an include's, which the dialect does not mark and the recap may not count. */
  mayBeUncounted?: boolean;
}

export interface AdHocLine {
  kind: 'ad-hoc';
  status: Status;
  host: string;
  body: string | null;
}

/** The first line of something that Ansible printed. */
export type Message =
  | Banner
  | ResultLine
  | AdHocLine
  | { kind: 'included'; file: string; hosts: string[] }
  | { kind: 'ignoring' }
  | { kind: 'no-hosts' }
  | { kind: 'retry'; host: string | null; task: string; left: number }
  | { kind: 'stamp'; previous: number; total: number }
  | { kind: 'timer'; total: number }
  | { kind: 'recap-row'; host: string; counters: string }
  | { kind: 'warning'; level: 'warning' | 'deprecation' | 'error'; text: string }
  | { kind: 'error'; text: string; isFatal: boolean }
  | { kind: 'traceback' }
  | { kind: 'retry-notice' }
  | { kind: 'exception'; isTraceback: boolean }
  | { kind: 'diff' }
  | { kind: 'task-path'; path: string }
  | { kind: 'version'; version: string }
  | { kind: 'cowsay' }
  | { kind: 'json'; isOneLine: boolean; lacksBrace: boolean }
  | { kind: 'unreadable'; form: string }
  | { kind: 'chatter' }
  /** The line is more of the latest result's `form`. */
  | { kind: 'more' }
  /** A fact about the latest run, or about one that starts here, that the default callback has no message for. */
  | { kind: 'note'; write: (run: Run) => void; startsRun?: boolean };

export function banner(title: Banner['title'], name: string | null = null, isCheckMode = false): Banner {
  return { kind: 'banner', title, name, hasStars: true, isCheckMode, isUnfinished: false, rest: '' };
}

export function result(host: string, status: Status, more: Partial<ResultLine> = {}): ResultLine {
  return { kind: 'result', host, status, delegate: null, item: null, body: null, rest: '', ...more };
}
