import { bodyOf, causePath, fetchBodies } from '../../analysis/bodies.ts';
import { outcomeWord } from '../../analysis/outcome-words.ts';
import { leadOf } from '../../diagnosis/cause/excerpt.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { hintForMessage } from '../../diagnosis/hints.ts';
import type { Locatable } from '../../project/places.ts';
import type { Entry, ReadonlyEntries } from '../../store/entries.ts';
import { isFailure } from '../../store/outcome.ts';
import type { Parent } from '../../store/record.ts';
import type { Run } from '../../store/run.ts';
import { countedLine, type Body, type Handle } from '../../store/source.ts';
import type { Location, Task } from '../../store/task.ts';
import { UserError } from '../../util/limits.ts';
import { UNPACED } from '../../util/pace.ts';
import { duration, plural } from '../../util/words.ts';
import { labelled, paragraph, section, sectionLedBy, type Node } from '../document/node.ts';
import type { TonedText } from '../tone.ts';
import { diffSection } from './diffs.ts';
import { fieldSections, MOST_ITEMS } from './fields.ts';

// The sections of the result pane. The other panes show the task, the host and the status, so these do not.

/** How many fatal errors the result pane shows. The failures view lists them all. */
const MOST_ERRORS = 20;
const MOST_OTHER_STRETCHES = 100;

const sourcePlaceholder = (sourceOf: Locatable): Node => ({ value: null, sourceOf });

/** The Cause and Hint sections. A long cause starts with its most important lines, and the whole text follows. */
function causeSections(label: string, remark: TonedText, cause: string, hint: string | null): Node[] {
  const lead = leadOf(cause);
  const whole: Node[] = lead === null ? [] : [{ key: 'the whole error', keyTone: 'dim', value: cause, form: 'text' }];
  return [
    section('cause', label, [paragraph(lead ?? cause), ...whole], { remark, value: cause }),
    ...sectionLedBy('hint', 'Hint', hint === null ? [] : [paragraph(hint)]),
  ];
}

/**
 * The cause and the hint, which are in the store and need no loading. With `body`, the heading also names the field
 * that holds the cause, and the number of attempts.
 */
export function causeNodes(location: Location, body?: Body): Node[] {
  const { entries } = location.task.run;
  const { entry } = location;
  const cause = entry ? entries.cause(entry) : null;
  if (cause === null) return [];
  const outcome = entries.outcome(entry);
  const word = isFailure(outcome) ? outcome.toUpperCase() : `${entries.status(entry)}, ${outcomeWord(location)}`;
  const attempts = body?.data?.attempts;
  const facts = [
    typeof attempts === 'number' && attempts > 1 ? `${word} after ${attempts} attempts` : word,
    body && causePath(body, cause),
  ];
  return causeSections('Cause', { text: facts.filter(Boolean).join(' · '), tone: outcome }, cause, entries.hint(entry));
}

export function errorNodes(run: Run): Node[] {
  const errors = fatalErrors(run);
  const shown = errors.slice(0, MOST_ERRORS).flatMap((error) => {
    const line = countedLine(run.source, error.line);
    const where = line === null ? '' : ` at log line ${line}`;
    const who = run.ending && error.line === null ? 'The job' : 'Ansible';
    const remark = { text: `${who} stopped with an error${where}`, tone: 'failed' } as const;
    return [...causeSections('Error', remark, error.text, hintForMessage(error.text)), sourcePlaceholder(error)];
  });
  if (errors.length <= MOST_ERRORS) return shown;
  return [...shown, labelled(plural(errors.length - MOST_ERRORS, 'more error'), 'failed', 'press ! to see them all.')];
}

/** All the sections of the result pane. With entry 0, only the section about the task. */
export async function resultNodes(location: Location, followedItem?: Entry): Promise<Node[]> {
  const { task, entry } = location;
  const { run } = task;
  const { entries } = run;
  if (!entry) return [paragraph('No host has a result for this task.', 'dim'), ...(await taskSection(location))];
  // Fetch the result first, since loading its body can add the loop's items to the store.
  await fetchBodies(run, [entries.resultOf(entry)], UNPACED);
  const own = await bodyOf(run, entry);
  if (own.problem && own.text === undefined) throw new UserError(own.problem);
  const culprit = entries.culprit(entry);
  const body = culprit === entry ? own : await bodyOf(run, culprit);
  const cause = entries.cause(entry);
  const diffs = await diffSection(run, withItems(entries, entry));
  return [
    ...causeNodes(location, body),
    ...(cause !== null || entries.outcome(entry) === 'skipped' ? [sourcePlaceholder(location)] : []),
    ...diffs.nodes,
    ...(await fieldSections(location, own, body, {
      cause: entries.cause(culprit),
      diffOwners: diffs.owners,
      followedItem,
    })),
    ...(await reportSection(run, culprit)),
    ...(await taskSection(location)),
  ];
}

/** An entry and, if it is a loop, its first items. */
const withItems = (entries: ReadonlyEntries, entry: Entry) => [entry, ...entries.items(entry).slice(0, MOST_ITEMS)];

async function reportSection(run: Run, entry: Entry): Promise<Node[]> {
  const handles = withItems(run.entries, entry).flatMap((owner) =>
    run.entries.attached(owner).flatMap((each) => (each.kind === 'error' ? [each.handle] : [])),
  );
  const text = await textOf(run, handles);
  return text ? [section('report', "Ansible's error message", [paragraph(text)])] : [];
}

async function textOf(run: Run, handles: readonly Handle[]): Promise<string> {
  const bodies = await Promise.all(handles.map((handle) => run.source.load(handle)));
  return bodies.map(({ text, problem }) => text || problem).join('\n');
}

const describeParent = ({ kind, name, path }: Parent) =>
  [kind, name && `"${name}"`, path && `at ${path}`].filter(Boolean).join(' ');

export async function taskSection({ task, entry }: Location): Promise<Node[]> {
  const { run } = task;
  const timing = run.entries.timing(run.entries.resultOf(entry));
  const recorded = run.record?.tasks.get(task);
  const facts = {
    action: task.action,
    'task path': task.path,
    inside: recorded?.parents.map(describeParent).join('\n'),
    when: recorded?.conditions.join('\n'),
    tags: task.tags?.join(', '),
    started: timing?.started,
    'time on host': duration(timing?.duration ?? null),
  };
  const warnings = run.warnings.filter((warning) => warning.task === task).slice(0, MOST_ITEMS);
  const nodes = [
    ...warnings.map(({ kind, text }) => labelled(kind, 'warning', text)),
    ...Object.entries(facts).flatMap(([key, value]): Node[] =>
      value ? [{ key, keyTone: 'dim', value, tone: 'dim' }] : [],
    ),
    ...(await otherOutputNodes(task, entry === 0)),
  ];
  return nodes.length > 0 ? [section('task', 'Task', nodes)] : [];
}

async function otherOutputNodes({ run, otherOutput }: Task, isOpen: boolean): Promise<Node[]> {
  if (otherOutput.length === 0) return [];
  const more = otherOutput.length > MOST_OTHER_STRETCHES ? '\n(r shows the rest in the raw log)' : '';
  const value = (await textOf(run, otherOutput.slice(0, MOST_OTHER_STRETCHES))) + more;
  return [{ key: 'other output of this task', keyTone: 'dim', value, form: 'text', startsFolded: !isOpen }];
}
