import { isObject, type JsonObject } from '../util/json-value.ts';
import { stringifyJson } from '../util/json.ts';
import type { Cause, CausePart } from './cause/cause.ts';
import { endsOf, isBoilerplate, isOwnError, isWarning } from './cause/wording.ts';
import type { Circumstances } from './circumstances.ts';
import type { Failure, HintRule } from './hints/rule.ts';
import { HINT_RULES } from './hints/rules.ts';

/** Well-known errors are short, or stand at one end of an output. */
const ENDS = 4000;

const LAST_LINES = 10;

/** A task tends to fail in the same words on all its hosts, so the table is tried once for them. */
const recentMatches = new Map<string, HintRule[]>();
const MOST_RECENT = 32;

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
    if (recentMatches.size === MOST_RECENT) recentMatches.clear();
    recentMatches.set(key, rules);
  }
  return rules;
}

const hintOf = (failure: Failure) =>
  rulesMatching(failure.subjects).find(({ when }) => when?.(failure) ?? true)?.hint ?? null;

/** How Ansible starts an error of its own, which a `fail` or an `assert` can meet like any other task. */
const TASK_ERROR =
  /^(?:Task failed: |The task includes an option|The conditional check|An unhandled exception|template error)/;

/** The playbook's author has already said what the failure means. */
function isAuthorsOwn({ msg, changed, evaluated_to: evaluatedTo }: JsonObject, module: string | null): boolean {
  if (evaluatedTo === false) return true;
  if ((module !== 'fail' && module !== 'assert') || msg === undefined || changed === undefined) return false;
  return typeof msg !== 'string' || !TASK_ERROR.test(msg);
}

/** A command that searches for an error has not met it. */
const quotesCommand = ({ text, path }: CausePart) => path.length === 0 && /^rc -?\d+: /.test(text);

/** Nor has a task whose source, which Ansible quotes below its error, mentions one. */
function withoutSource(text: string): string {
  const at = text.search(/The offending line appears to be|^Origin: /m);
  return at < 0 ? text : text.slice(0, at);
}

const textOf = (parts: CausePart[]) => endsOf(parts.map(({ text }) => withoutSource(text)).join('\n'), ENDS);

const WELL_KNOWN = new RegExp(
  HINT_RULES.flatMap(({ on, pattern }) => (on === 'error' ? pattern.source : [])).join('|'),
);

/**
 * A text from its last real error on. Warnings do not count, and nor do lines that only wind up. Here it is the second:
 *
 *   cat: probe.out: No such file or directory
 *   configure: error: the header core.h is unusable
 *   make: *** [all] Error 1
 */
function lastError({ text }: CausePart): string {
  const all = withoutSource(text).slice(-ENDS).split(/\r*\n/);
  const lines = all.filter((line) => line !== '' && !isWarning(line)).slice(-LAST_LINES);
  const last = lines.length > 1 ? lines.findLastIndex((line) => isOwnError(line) || WELL_KNOWN.test(line)) : 0;
  return lines.slice(Math.max(0, last)).join('\n');
}

/** Some modules, such as yum, put numbers of their own in `rc`. */
function statusOf({ rc, cmd, msg, module_stderr: moduleStderr }: JsonObject): string {
  const isCommand = cmd !== undefined || typeof msg !== 'string' || isBoilerplate(msg);
  return typeof rc === 'number' && isCommand && moduleStderr === undefined ? `rc ${rc}` : '';
}

/** What a failure usually means, if it is a well-known one. */
export function hintForFailure({ parts, data }: Cause, circumstances: Circumstances): string | null {
  const { label, module } = circumstances;
  if (isAuthorsOwn(data, module)) return null;
  const said = parts.filter((part) => !quotesCommand(part));
  const message = textOf(said.filter(({ isOutput }) => !isOutput));
  const cause = textOf(said);
  const error = said.map(lastError).join('\n');
  const { cmd, item } = data;
  // An item that is a mapping may hold what is only passed on as a module's argument.
  const isMapping = isObject(item) || label?.startsWith('{');
  const asked = stringifyJson([cmd, ...(isMapping ? [] : [label, item])]);
  const subjects = { message, error, cause, anywhere: cause + endsOf(asked, ENDS), status: statusOf(data) };
  return hintOf({ ...circumstances, subjects, data });
}

/** The hint for one of Ansible's own errors or warnings. These concern no host, and are wrapped up to 2.18. */
export function hintForMessage(text: string): string | null {
  const message = withoutSource(endsOf(text, ENDS)).replace(/\s+/g, ' ');
  const subjects = { message, error: '', cause: message, anywhere: message, status: '' };
  return hintOf({ subjects, data: {}, label: null, module: null, hasFacts: () => null });
}

/** The label sets our words apart from the log's, also where there is no colour. */
export const hintText = (hint: string): string => `Hint: ${hint}`;
