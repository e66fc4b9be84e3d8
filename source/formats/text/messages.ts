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
  /** The banner's name continues on the next line. */
  isUnfinished: boolean;
  /** What follows the banner on its line: a message that lost its line break, or text that a plugin added. */
  rest: string;
}

/** A result's body in a dialect's own syntax. It consists of whole lines, and each `more` message extends it. */
export interface DialectBody {
  parse: (text: string) => JsonObject;
  /** The body's first line, if that is above the result's own line. */
  from?: Line;
}

export interface ResultLine {
  kind: 'result';
  status: Status;
  host: string;
  delegate: string | null;
  /** The text after `(item=`. */
  item: string | null;
  /** The text after `=>`, on a line that is not an item's. */
  body: string | null;
  rest: string;
  /** An item's label, if a dialect has already separated it from the body. */
  label?: string;
  form?: DialectBody;
  /** The result may be an include, which this dialect does not mark and the recap may not count. */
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
  /** The line continues the body of the latest result, which is in a dialect's own syntax. */
  | { kind: 'more' }
  /** A fact for which the default callback has no message. It is about the latest run, or one that starts here. */
  | { kind: 'note'; write: (run: Run) => void; startsRun?: boolean };

export function banner(title: Banner['title'], name: string | null = null, isCheckMode = false): Banner {
  return { kind: 'banner', title, name, hasStars: true, isCheckMode, isUnfinished: false, rest: '' };
}

export function result(host: string, status: Status, more: Partial<ResultLine> = {}): ResultLine {
  return { kind: 'result', host, status, delegate: null, item: null, body: null, rest: '', ...more };
}
