import { bodyOf } from '../../analysis/bodies.ts';
import { whyNoFields } from '../../analysis/missing-fields.ts';
import { OUTCOME_WORDS } from '../../analysis/outcome-words.ts';
import { hasFields, pathOfEntry, resultJson } from '../../analysis/result-json.ts';
import { Flag, type Entry } from '../../store/entries.ts';
import type { Body } from '../../store/source.ts';
import type { Location } from '../../store/task.ts';
import { withoutFields } from '../../util/json-as-written.ts';
import type { JsonObject, JsonPath } from '../../util/json-value.ts';
import type { Pace } from '../../util/pace.ts';
import { plural } from '../../util/words.ts';
import { fieldsOf, note, paragraph, section, type Node } from '../document/node.ts';

/** The result pane shows this many of a loop's items. The hosts pane lists them all. */
export const MOST_ITEMS = 50;

/** The fields that usually hold a task's output or its error. They are shown first, in this order. */
const MAIN_FIELDS = [
  'msg',
  'stdout',
  'stderr',
  'rc',
  'module_stdout',
  'module_stderr',
  'skip_reason',
  'false_condition',
];

/** The fields that Ansible adds to any result, and that seldom say more than the status. They are shown last. */
const BOOKKEEPING =
  /^(?:changed|failed|skipped|unreachable|start|end|delta|action|invocation|ansible_(?:loop|loop_var|index_var)|_ansible_\w+)$/;

/** A field that repeats the cause starts folded if it is longer than this, or has several lines. */
const MOST_REPEATED_CHARACTERS = 60;

/** What the rest of the result pane shows, so that the fields do not repeat the cause or the diff. */
export interface FieldContext {
  cause: string | null;
  /** The results and items whose diffs are in the diff section. */
  diffOwners: ReadonlySet<Entry>;
  /** The loop item that the cursor will be in. This item is listed even if it is not among the first `MOST_ITEMS`. */
  followedItem: Entry | undefined;
}

/** A field's sort position. Main fields of one line come before those of many, which would push them off screen. */
function rankOf({ key = '', value, sameAs }: Node): number {
  const mainIndex = MAIN_FIELDS.indexOf(key);
  if (mainIndex >= 0 && value !== '') {
    const isTall = !sameAs && (typeof value === 'object' || (typeof value === 'string' && value.includes('\n')));
    return mainIndex + (isTall ? MAIN_FIELDS.length : 0);
  }
  if (mainIndex >= 0) return 101;
  if (key === 'invocation') return 103;
  return sameAs || BOOKKEEPING.test(key) ? 102 : 100;
}

function withoutRepeat(field: Node, cause: string | null, hasDiff: boolean): Node {
  if (hasDiff && field.key === 'diff') return { ...field, sameAs: 'the diff above' };
  const text = typeof field.value === 'string' ? field.value.trim() : '';
  if (cause === null || (text.length <= MOST_REPEATED_CHARACTERS && !text.includes('\n'))) return field;
  if (text === cause) return { ...field, sameAs: 'the cause' };
  return field.key === 'msg' && cause.startsWith(`${text}\n`) ? { ...field, sameAs: 'the start of the cause' } : field;
}

/** The main fields first, then the module's other fields in the log's order, and Ansible's bookkeeping last. */
function orderedFields(data: JsonObject, path: JsonPath, cause: string | null, hasDiff: boolean): Node[] {
  const fields = fieldsOf(data, path).map((field) => withoutRepeat(field, cause, hasDiff));
  return fields.sort((a, b) => rankOf(a) - rankOf(b));
}

/** The fields of one body, followed by a note on anything that was left out of it. */
function bodyNodes(location: Location, body: Body, path: JsonPath, { cause, diffOwners }: FieldContext): Node[] {
  if (body.text !== undefined) return [note(`This result is shown as text: ${body.problem}.`), paragraph(body.text)];
  if (!hasFields(body)) return [paragraph(whyNoFields(location, body), body.leftOut ? 'plain' : 'dim')];
  const fields = orderedFields(body.data, path, cause, diffOwners.has(location.entry));
  return body.leftOut ? [...fields, paragraph(body.leftOut)] : fields;
}

/** A loop's items other than `shown`, each with its fields, and then the fields of the loop as a whole. */
async function loopNodes(
  { task, entry: loop }: Location,
  shown: Entry,
  closing: Body,
  around: FieldContext,
): Promise<Node[]> {
  const { run } = task;
  const { entries } = run;
  const items = [...entries.items(loop).entries()].filter(([, item]) => item !== shown);
  const nodes: Node[] = [];
  const reasons = new Set(closing.leftOut ? [closing.leftOut] : []);
  const listed = items.filter(([, item], place) => place < MOST_ITEMS || item === around.followedItem);
  for (const [index, entry] of listed) {
    const body = await bodyOf(run, entry);
    const outcome = entries.outcome(entry);
    const key = `${OUTCOME_WORDS[outcome]} ${entries.label(entry)?.slice(0, 300) ?? ''}`;
    if (hasFields(body) || body.text !== undefined) {
      const path = ['results', index];
      const children = bodyNodes({ task, entry }, body, path, { ...around, cause: null });
      nodes.push({
        key,
        keyTone: outcome,
        value: body.data ?? body.text ?? '',
        path,
        children,
        startsFolded: shown !== loop,
      });
    } else {
      nodes.push(paragraph(key, outcome, 1));
      reasons.add(whyNoFields({ task, entry }, body));
    }
  }
  if (items.length > listed.length)
    nodes.push(
      paragraph(
        `${plural(items.length - listed.length, 'more item')}. Unfold the host in the hosts pane to see them.`,
        'dim',
      ),
    );
  const own = withoutFields(closing.data ?? {}, (key) => key === 'results');
  return [
    ...nodes,
    ...orderedFields(own, [], null, around.diffOwners.has(loop)),
    ...[...reasons].map((reason) => paragraph(reason, 'dim')),
  ];
}

/**
 * The Fields section of a result or an item. For a failed loop, this has the fields of the first failed item, and a
 * second section has the other items.
 */
export async function fieldSections(
  location: Location,
  own: Body,
  culpritBody: Body,
  around: FieldContext,
): Promise<Node[]> {
  const { task, entry } = location;
  const { entries } = task.run;
  const culprit = entries.culprit(entry);
  const rest = entries.isLoop(entry) ? await loopNodes(location, culprit, own, around) : [];
  if (entries.isLoop(entry) && culprit === entry) return [section('fields', 'Fields', rest, { value: null })];

  const { data } = culpritBody;
  const label = entries.label(culprit);
  const labelKey = entries.has(culprit, Flag.include) ? 'included' : 'label';
  const labelled: Node[] =
    label === null || (data && 'item' in data) ? [] : [{ key: labelKey, keyTone: 'dim', value: label }];
  const fields = bodyNodes({ task, entry: culprit }, culpritBody, pathOfEntry(entries, culprit), around);
  return [
    section('fields', 'Fields', [...fields, ...labelled], { value: data }),
    ...(rest.length > 0 ? [section('items', 'Other items', rest, { value: null })] : []),
  ];
}

/** The result as JSON text, which `J` shows. */
export async function jsonNodes(location: Location, pace: Pace): Promise<Node[]> {
  const { value, remark } = await resultJson(location, pace);
  const path = pathOfEntry(location.task.run.entries, location.entry);
  return [...(value ? [{ value, path, isJson: true }] : []), ...(remark === null ? [] : [paragraph(remark)])];
}
