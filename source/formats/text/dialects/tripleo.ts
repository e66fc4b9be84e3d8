import type { Status } from '../../../store/outcome.ts';
import type { Run } from '../../../store/run.ts';
import { isoTime } from '../../../util/time.ts';
import type { Line } from '../line.ts';
import { banner, result, type Message } from '../messages.ts';
import { splitDelegate } from '../result-line.ts';
import type { Core, Dialect, Translator } from './dialect.ts';

/** A time, the task's id, a state and the rest, with bars between them. A warning has blanks for its id. */
const LINE = /(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]* \| )?([\da-f]{8}-[\da-f-]{27}| {36}) \| +([A-Z]+) \| /;
const FIELDS = new RegExp(`^${LINE.source}`);

/** A task's name can hold a bar, so the host is the last field before any that has a label. */
const RESULT = /^(.*?) \| (\S+(?: -> \S+)?)(?: \| item=(.*?))?(?: \| (?:error|result)=(.*))?$/s;
const RETRY = /^(.*?) \| (\S+(?: -> \S+)?) \| (\d+) retries left/;

const STATUSES: Record<string, Status | undefined> = {
  OK: 'ok',
  CHANGED: 'changed',
  SKIPPED: 'skipped',
  FATAL: 'failed',
  IGNORED: 'failed',
  UNREACHABLE: 'unreachable',
};

/** TripleO's tripleo_dense, with the TIMING lines of its tripleo_profile_tasks. Plays and the recap are the default's. */
export const tripleo: Dialect = {
  signature: LINE,
  clue: /\| +[A-Z]{2,11} \| /,
  start: (core) => new TripleoTranslator(core),
};

class TripleoTranslator implements Translator {
  private taskId = '';

  constructor(private readonly core: Core) {}

  read(whole: Line): boolean {
    const [head, time = '', id = '', state = ''] = FIELDS.exec(whole.text) ?? [];
    if (head === undefined) return false;
    const line = { ...whole, prefix: whole.prefix + time };
    const messages = this.translate(id, state, whole.text.slice(head.length));
    for (const message of messages ?? [{ kind: 'chatter' }]) this.core.say(message, line);
    if (state === 'TASK') this.core.say({ kind: 'note', write: (run) => noteDate(run, time) }, line);
    return true;
  }

  private translate(id: string, state: string, text: string): Message[] | undefined {
    if (state === 'TASK' || state === 'HANDLER') {
      this.taskId = id;
      return [banner(state === 'TASK' ? 'task' : 'handler', text)];
    }
    if (state === 'WARNING' || state === 'DEPRECATED')
      return [{ kind: 'warning', level: state === 'WARNING' ? 'warning' : 'deprecation', text }];
    if (state === 'TIMING') return id === this.taskId ? [{ kind: 'note', write: (run) => noteTiming(run, text) }] : [];
    if (state === 'RETRY' || state === 'WAITING') {
      const [, task, who = '', left] = RETRY.exec(text) ?? [];
      if (task === undefined) return undefined;
      return [...this.enter(id, task), { kind: 'retry', host: splitDelegate(who).host, task, left: Number(left) }];
    }
    const [, name, who = '', label, body] = RESULT.exec(text) ?? [];
    if (name === undefined) return undefined;
    const { host, delegate } = splitDelegate(who);
    if (state === 'INCLUDED') return [{ kind: 'included', file: name, hosts: [host] }];
    const status = STATUSES[state];
    if (!status) return undefined;
    const ignoring: Message[] = state === 'IGNORED' ? [{ kind: 'ignoring' }] : [];
    return [...this.enter(id, name), result(host, status, { delegate, label, body: body ?? null }), ...ignoring];
  }

  /** An unnamed task has no TASK line, and under TripleO's free strategy a result can follow another task's. */
  private enter(id: string, name: string): Message[] {
    if (id === this.taskId) return [];
    this.taskId = id;
    return [banner('task', name)];
  }
}

/** A play's banner has no time of its own. */
function noteDate(run: Run, time: string): void {
  const play = run.plays.at(-1);
  if (play?.started === null) play.noteStart(isoTime(time));
}

/** Each host has a TIMING line, and the slowest is the task's. */
function noteTiming(run: Run, text: string): void {
  const task = run.plays.at(-1)?.tasks.at(-1);
  const seconds = Number(/ (\d+\.\d+)s$/.exec(text)?.[1]);
  if (task && seconds >= (task.duration ?? 0)) task.update({ duration: seconds });
}
