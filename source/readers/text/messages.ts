import type { Status } from '../../store/outcome.ts';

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
  | { kind: 'chatter' };
