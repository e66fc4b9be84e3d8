// Chooses the hint for a failure: prepares the texts that rules are tried on, and takes the first rule that matches.

import { isObject, type JsonObject } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import type { Cause, CausePart } from './cause/cause.ts';
import { endsOf, isBoilerplate, isOwnError, isWarning } from './cause/wording.ts';
import type { Circumstances } from './circumstances.ts';
import type { Failure, HintRule } from './hints/rule.ts';
import { HINT_RULES } from './hints/rules.ts';

/** How many characters are searched at each end of a long text. Well-known errors are short, or near one end. */
const END_LENGTH = 4000;

/** How many lines at the end of a text are searched for its last real error. */
const LAST_LINES = 10;

/** Caches which rules matched a text, because a task tends to fail with the same text on all its hosts. */
const recentMatches = new Map<string, HintRule[]>();
const CACHE_SIZE = 32;

function rulesMatching(subjects: Failure['subjects']): HintRule[] {
  const key = Object.values(subjects)
    .map((text) => `${text.length}:${text}`)
    .join('');
  let rules = recentMatches.get(key);
  if (!rules) {
    rules = HINT_RULES.filter(
      ({ on, pattern, also, unless }) =>
        pattern.test(subjects[on]) && (also?.test(subjects.cause) ?? true) && !unless?.test(subjects.cause),
    );
    if (recentMatches.size === CACHE_SIZE) recentMatches.clear();
    recentMatches.set(key, rules);
  }
  return rules;
}

const hintOf = (failure: Failure) =>
  rulesMatching(failure.subjects).find(({ when }) => when?.(failure) ?? true)?.hint ?? null;

/** The first words of Ansible's own errors. A `fail` or an `assert` can have one too, such as an undefined variable. */
const TASK_ERROR =
  /^(?:Task failed: |The task includes an option|The conditional check|An unhandled exception|template error)/;

/** Whether a `fail` or an `assert` failed on purpose. The playbook's author wrote that message, so it needs no hint. */
function isDeliberateFailure({ msg, changed, evaluated_to: evaluatedTo }: JsonObject, module: string | null): boolean {
  if (evaluatedTo === false) return true;
  if ((module !== 'fail' && module !== 'assert') || msg === undefined || changed === undefined) return false;
  return typeof msg !== 'string' || !TASK_ERROR.test(msg);
}

/**
 * Whether a part of the cause only repeats the command, as `rc 1: grep 'Permission denied' app.log` does. An error's
 * text in a command does not mean that the error happened.
 */
const quotesCommand = ({ text, path }: CausePart) => path.length === 0 && /^rc -?\d+: /.test(text);

/** Drops the YAML that Ansible quotes below an error, because a task can mention an error that did not happen. */
function withoutSource(text: string): string {
  const at = text.search(/The offending line appears to be|^Origin: /m);
  return at < 0 ? text : text.slice(0, at);
}

const textOf = (parts: CausePart[]) => endsOf(parts.map(({ text }) => withoutSource(text)).join('\n'), END_LENGTH);

/** Matches any error for which there is a rule with `on: 'error'`. */
const WELL_KNOWN = new RegExp(
  HINT_RULES.flatMap(({ on, pattern }) => (on === 'error' ? pattern.source : [])).join('|'),
);

/**
 * The end of a text, starting at its last real error. Warnings do not count as errors, and nor do closing lines that
 * only pass on an earlier failure. In this example, the last real error is the second line:
 *
 *   cat: probe.out: No such file or directory
 *   configure: error: the header core.h is unusable
 *   make: *** [all] Error 1
 */
function lastError({ text }: CausePart): string {
  const all = withoutSource(text).slice(-END_LENGTH).split(/\r*\n/);
  const lines = all.filter((line) => line !== '' && !isWarning(line)).slice(-LAST_LINES);
  const last = lines.length > 1 ? lines.findLastIndex((line) => isOwnError(line) || WELL_KNOWN.test(line)) : 0;
  return lines.slice(Math.max(0, last)).join('\n');
}

/** A command's exit status, as `rc 127`, or else ''. Some modules, such as yum, put numbers of their own in `rc`. */
function statusOf({ rc, cmd, msg, module_stderr: moduleStderr }: JsonObject): string {
  const isCommand = cmd !== undefined || typeof msg !== 'string' || isBoilerplate(msg);
  return typeof rc === 'number' && isCommand && moduleStderr === undefined ? `rc ${rc}` : '';
}

/** The hint for a failed result or loop item, or null if its error is not a well-known one. */
export function hintForFailure({ parts, data }: Cause, circumstances: Circumstances): string | null {
  const { label, module } = circumstances;
  if (isDeliberateFailure(data, module)) return null;
  const errorParts = parts.filter((part) => !quotesCommand(part));
  const message = textOf(errorParts.filter(({ isOutput }) => !isOutput));
  const cause = textOf(errorParts);
  const error = errorParts.map(lastError).join('\n');
  const { cmd, item } = data;
  // An item that is a mapping is left out, because it may hold an `omit` that is correctly passed on to a module.
  const isMapping = isObject(item) || label?.startsWith('{');
  const commandAndItem = stringifyJson([cmd, ...(isMapping ? [] : [label, item])]);
  const subjects = {
    message,
    error,
    cause,
    anywhere: cause + endsOf(commandAndItem, END_LENGTH),
    status: statusOf(data),
  };
  return hintOf({ ...circumstances, subjects, data });
}

/**
 * The hint for an error or warning that Ansible printed outside any host's result. Ansible 2.18 and earlier wrap such
 * messages, so their lines are joined first.
 */
export function hintForMessage(text: string): string | null {
  const message = withoutSource(endsOf(text, END_LENGTH)).replace(/\s+/g, ' ');
  const subjects = { message, error: '', cause: message, anywhere: message, status: '' };
  return hintOf({ subjects, data: {}, label: null, module: null, hasFacts: () => null });
}

/** A hint with its label, which tells playbill's words from the log's even in a report without colour. */
export const hintText = (hint: string): string => `Hint: ${hint}`;
