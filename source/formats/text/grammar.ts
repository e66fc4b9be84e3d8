import { parseBanner } from './banner.ts';
import { LOST_BRACE } from '../callback-json/signature.ts';
import { result, type Message } from './messages.ts';
import { AFTER_ROW_HOST } from './recap-row.ts';
import { LETTER, parseAdHocLine, parseResultLine, splitDelegate } from './result-line.ts';

type Rule = readonly [RegExp, (...groups: string[]) => Message];

const seconds = (hours = '', minutes = '', rest = '') => Number(hours) * 3600 + Number(minutes) * 60 + Number(rest);

/**
 * Up to Ansible 2.11, this line names no host, so attempts can be counted only for the task as a whole. From 2.14, a
 * `log_path` file leaves the line out.
 */
const RETRY = /^FAILED - RETRYING: (?:\[([^\]]+)\]: )?(?:(?:TASK|HANDLER): )?(.*) \((\d+) retries left\)\./;

export function parseRetry(text: string): Message | undefined {
  if (!text.startsWith('FAILED - ')) return undefined;
  // A task's name can contain what looks like the count, so the last count before "Result was:" is used.
  const head = text.slice(0, 2000);
  const resultAt = head.indexOf('Result was:');
  const match = RETRY.exec(resultAt < 0 ? head : head.slice(0, resultAt));
  if (!match) return undefined;
  return {
    kind: 'retry',
    host: match[1] ? splitDelegate(match[1]).host : null,
    task: match[2] ?? '',
    left: Number(match[3]),
  };
}

/** A timing line of profile_tasks: a date in the controller's language, the previous task's time, and the total. */
const STAMP = /^[^"{(]*\((\d+):(\d\d):(\d\d\.\d+)\) +(\d+):(\d\d):(\d\d\.\d+)(?: \**)?$/;

function parseStamp(text: string): Message | undefined {
  const match = text.length < 300 && text.includes('(') ? STAMP.exec(text) : null;
  if (!match) return undefined;
  return {
    kind: 'stamp',
    previous: seconds(match[1], match[2], match[3]),
    total: seconds(match[4], match[5], match[6]),
  };
}

const RECAP_ROW = new RegExp(String.raw`^([${LETTER}$]\S{0,255}?)${AFTER_ROW_HOST}`);

/** The rarer messages, which are tried after results, banners, retries and stamps. */
const RULES: readonly Rule[] = [
  [
    /^included: (.{1,1000}?) for ([^\s,][^,]*?(?:, [^\s,][^,]*?)*)(?: => (\(\w+=.*))?$/s,
    (file, hosts, item) => ({ kind: 'included', file: item ? `${file} ${item}` : file, hosts: hosts.split(', ') }),
  ],
  [/^\.\.\.ignoring$/, () => ({ kind: 'ignoring' })],
  [/^skipping: no hosts matched/, () => ({ kind: 'no-hosts' })],
  [/^task path: (.+)/, (path) => ({ kind: 'task-path', path })],
  [
    /^<[^<> ]+> (?:ESTABLISH |EXEC |PUT |FETCH |SSH: |\(\d+, |Failed |Attempting |Using |Python )|^(?:Using module file |META: |ASYNC (?:POLL|OK|FAILED) on |NOTIFIED HANDLER |Notification for handler |redirecting \(type: )/,
    () => ({ kind: 'chatter' }),
  ],
  [RECAP_ROW, (host, counters) => ({ kind: 'recap-row', host, counters })],
  [
    /^ ?\[(DEPRECATION )?WARNING\]: ?(.*)/s,
    (deprecation, text) => ({ kind: 'warning', level: deprecation ? 'deprecation' : 'warning', text }),
  ],
  [/^ ?\[ERROR\]: (User interrupted execution)/, (text) => ({ kind: 'error', text, isFatal: true })],
  // Up to 2.18, Ansible puts a space in front of an error that does not stop it.
  [/^ \[ERROR\]: (.*)/s, (text) => ({ kind: 'warning', level: 'error', text })],
  [/^(?:\[ERROR\]:|ERROR(!)) (.+)/s, (bang, text) => ({ kind: 'error', text, isFatal: Boolean(bang) })],
  // Ansible prints these errors before it has set up its own output.
  [
    /^(?:ERROR: (?=Ansible )|(?=ansible(?:-playbook|-pull)?: error: ))(.+)/,
    (text) => ({ kind: 'error', text, isFatal: true }),
  ],
  [/^Traceback \(most recent call last\):$/, () => ({ kind: 'traceback' })],
  [/^\s*to retry, use: --limit @/, () => ({ kind: 'retry-notice' })],
  [
    /^(?:An exception occurred during task execution\.|(The full traceback is:$|Exception ignored (?:in|on|while)))/,
    (traceback) => ({ kind: 'exception', isTraceback: Boolean(traceback) }),
  ],
  [/^(?:--- before(?:$|: )|diff skipped: )/, () => ({ kind: 'diff' })],
  [
    /^Playbook run took (\d+) days, (\d+) hours, (\d+) minutes, (\d+) seconds/,
    (days, ...clock) => ({ kind: 'timer', total: Number(days) * 86400 + seconds(...clock) }),
  ],
  [/^ansible-playbook (?:\[core )?(\d[\w.]*)\]?$/, (version) => ({ kind: 'version', version })],
  [/^ _{6,}$/, () => ({ kind: 'cowsay' })],
  [/^[{[]$/, () => ({ kind: 'json', isOneLine: false, lacksBrace: false })],
  [new RegExp(`^${LOST_BRACE.source}`), () => ({ kind: 'json', isOneLine: false, lacksBrace: true })],
  [/^\[? ?\{ ?"/, () => ({ kind: 'json', isOneLine: true, lacksBrace: false })],
  // A paste that starts in the middle of a failure's line.
  [
    /^(?:\[(\S+)\]: )?(FAILED|UNREACHABLE)! =>(?: (.*))?$/s,
    (host, word, body) => result(host, word === 'FAILED' ? 'failed' : 'unreachable', { body }),
  ],
];

/** The message of Ansible's that a line starts, if any. `text` must have no prefix and no trailing blanks. */
export function classify(text: string): Message | undefined {
  if (text === '') return undefined;
  return parseResultLine(text) ?? parseBanner(text) ?? parseRetry(text) ?? parseStamp(text) ?? parseRare(text);
}

/** Text that had a line of its own between two messages before the lines were joined, such as a time or a path. */
const BEFORE_GLUED = /^[^"'{]{1,500}? (?=(?:ok|changed|skipping|fatal|failed): \[|(?:TASK|PLAY|RUNNING HANDLER) \[)/;

/** Classifies the text that follows another message on the same line, because a paste has lost the line breaks. */
export function classifyRest(rest: string): Message | undefined {
  const first = classify(rest);
  return first && first.kind !== 'task-path' ? first : classify(rest.replace(BEFORE_GLUED, ''));
}

/**
 * The rules in one pattern, so that a single test rules out most lines. A recap row is left out, since a search for
 * `: ok=` finds one sooner.
 */
const ANY_BUT_RECAP_ROW = new RegExp(
  `^(?:${RULES.flatMap(([pattern]) => (pattern === RECAP_ROW ? [] : pattern.source)).join('|')})`,
);

function parseRare(text: string): Message | undefined {
  if (!ANY_BUT_RECAP_ROW.test(text) && !text.includes(': ok=')) return parseAdHocLine(text);
  for (const [pattern, build] of RULES) {
    const match = pattern.exec(text);
    if (match) return build(...match.slice(1).map((group) => group ?? ''));
  }
  return parseAdHocLine(text);
}
