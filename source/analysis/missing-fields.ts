import { Flag, type Entry } from '../store/entries.ts';
import { perRevision, type Run } from '../store/run.ts';
import type { Body } from '../store/source.ts';
import type { Location } from '../store/task.ts';
import { gathersFacts } from '../store/task-kinds.ts';

/** Ansible prints one of these lines before the first play, with `-v` or more. */
const VERBOSE_OPENING = /Using \S.* as config file|No config file found; using defaults/;
const OPENING_LINES = 30;

function opensVerbosely({ source: { log }, plays }: Run): boolean {
  const line = plays[0]?.line;
  if (!log || !line) return false;
  const { firstLine, bytes } = log.block(log.blockOf(line));
  const above = bytes
    .toString()
    .split('\n', line - firstLine)
    .slice(-OPENING_LINES);
  // Anything above a recap belongs to another run.
  const own = above.slice(above.findLastIndex((text) => text.includes('PLAY RECAP')) + 1);
  return own.some((text) => VERBOSE_OPENING.test(text));
}

/**
 * Whether a text log was made with -v or more. Without it, Ansible prints a body only for a failure and for a task such
 * as `debug`, whose JSON it spreads over several lines. Each task's first result is enough to tell.
 */
const isVerbose = perRevision((run): boolean => {
  const { entries } = run;
  const passed = run.tasks().flatMap((task) => {
    const entry = entries.lastItem(task.firstResult) || task.firstResult;
    return entry && !entries.isFailure(entries.resultOf(entry)) ? [{ task, entry }] : [];
  });
  const hasBody = ({ entry }: Location) => entries.body(entry) !== 0;
  const isOneLine = ({ entry }: Location) => entries.line(entry) === entries.lastLine(entry);
  const changed = passed.filter(({ entry }) => entries.status(entry) === 'changed');
  return (
    passed.some((each) => each.task.path !== null || (hasBody(each) && isOneLine(each))) ||
    passed.some((each) => hasBody(each) && entries.status(each.entry) === 'skipped') ||
    (changed.length > 1 && changed.every(hasBody)) ||
    opensVerbosely(run)
  );
});

/** Whether running the playbook again with `-v` would put more fields in the log. */
export const needsVerbosity = (run: Run): boolean => run.source.isText && !isVerbose(run);

/** One or two sentences on why a result or an item has no fields to show. `body` is that entry's body. */
export function whyNoFields({ task, entry }: Location, body: Body): string {
  const { run } = task;
  if (body.leftOut) return body.leftOut;
  if (body.problem) return `This result cannot be read as fields: ${body.problem}.`;
  if (body.data) return 'Ansible returned an empty result.';
  if (isInclude(run, entry)) return 'An include has no fields of its own. The tasks that it brings in have results.';
  if (!run.source.isText) return 'The input has no fields for this result.';
  if (gathersFacts(task) && run.entries.status(entry) === 'ok')
    return 'Ansible does not print the facts that it gathers, however verbose it is. A `debug` task can print them.';
  if (needsVerbosity(run)) return 'Ansible printed no fields for this result. Run it with -v to get them.';
  return run.entries.status(entry) === 'skipped'
    ? 'This log is verbose, but Ansible printed no fields for this skipped result.'
    : 'This log is verbose, but Ansible printed no fields for this result. It leaves them out for a module such as `setup`, and some callbacks never print them.';
}

const isInclude = ({ entries }: Run, entry: Entry) => entries.has(entry, Flag.include);
