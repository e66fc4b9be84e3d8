import type { Status } from '../../../store/outcome.ts';
import type { Run } from '../../../store/run.ts';
import { isoTime } from '../../../util/time.ts';
import type { Line } from '../line.ts';
import { banner, result, type Message } from '../messages.ts';
import { splitDelegate } from '../result-line.ts';
import type { MessageSink, Dialect, Translator } from './dialect.ts';

/** The start of a line: a time, the task's id and a state, separated by bars. A warning has spaces for its id. */
const LINE = /(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]* \| )?([\da-f]{8}-[\da-f-]{27}| {36}) \| +([A-Z]+) \| /;
const FIELDS = new RegExp(`^${LINE.source}`);

/**
 * The rest of a result's line. A task's name can contain a bar, so the host is taken to be the last field before
 * `item=`, `error=` or `result=`.
 */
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

/**
 * TripleO's tripleo_dense callback, with the TIMING lines of tripleo_profile_tasks. Play banners and the recap look as
 * they do in the default callback.
 */
export const tripleo: Dialect = {
  signature: LINE,
  clue: /\| +[A-Z]{2,11} \| /,
  start: (sink) => new TripleoTranslator(sink),
};

class TripleoTranslator implements Translator {
  private taskId = '';

  constructor(private readonly sink: MessageSink) {}

  read(whole: Line): boolean {
    const [head, time = '', id = '', state = ''] = FIELDS.exec(whole.text) ?? [];
    if (head === undefined) return false;
    const line = { ...whole, prefix: whole.prefix + time };
    const messages = this.translate(id, state, whole.text.slice(head.length));
    for (const message of messages ?? [{ kind: 'chatter' }]) this.sink.emit(message, line);
    if (state === 'TASK') this.sink.emit({ kind: 'note', write: (run) => noteDate(run, time) }, line);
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

  /**
   * Makes a banner if a result is not for the current task. An unnamed task has no TASK line, and under TripleO's free
   * strategy the results of several tasks are mixed.
   */
  private enter(id: string, name: string): Message[] {
    if (id === this.taskId) return [];
    this.taskId = id;
    return [banner('task', name)];
  }
}

/** Takes a play's start from its first task, since a play's banner has no time. */
function noteDate(run: Run, time: string): void {
  const play = run.plays.at(-1);
  if (play?.started === null) play.noteStart(isoTime(time));
}

/** Each host has a TIMING line, and the slowest host gives the task's duration. */
function noteTiming(run: Run, text: string): void {
  const task = run.plays.at(-1)?.tasks.at(-1);
  const seconds = Number(/ (\d+\.\d+)s$/.exec(text)?.[1]);
  if (task && seconds >= (task.duration ?? 0)) task.update({ duration: seconds });
}
