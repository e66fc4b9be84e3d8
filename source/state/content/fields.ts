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

/** What a task is usually run for, or fails with. */
const ANSWERS = ['msg', 'stdout', 'stderr', 'rc', 'module_stdout', 'module_stderr', 'skip_reason', 'false_condition'];

/** What Ansible adds to any result, and the status already tells. */
const BOOKKEEPING =
  /^(?:changed|failed|skipped|unreachable|start|end|delta|action|invocation|ansible_(?:loop|loop_var|index_var)|_ansible_\w+)$/;

/** A longer text that repeats the cause is folded. */
const MOST_REPEATED_CHARACTERS = 60;

/** What decides how a result's fields are shown. What stands above them is not shown again among them. */
export interface Surroundings {
  cause: string | null;
  /** The results and items whose diffs are in the diff section. */
  diffOwners: ReadonlySet<Entry>;
  /** The item that the cursor will be in, which is listed however many come before it. */
  followedItem: Entry | undefined;
}

/** An answer of one line comes before one of many, which would push it out of sight. */
function rankOf({ key = '', value, sameAs }: Node): number {
  const answer = ANSWERS.indexOf(key);
  if (answer >= 0 && value !== '') {
    const isTall = !sameAs && (typeof value === 'object' || (typeof value === 'string' && value.includes('\n')));
    return answer + (isTall ? ANSWERS.length : 0);
  }
  if (answer >= 0) return 101;
  if (key === 'invocation') return 103;
  return sameAs || BOOKKEEPING.test(key) ? 102 : 100;
}

function withoutRepeat(field: Node, cause: string | null, hasDiff: boolean): Node {
  if (hasDiff && field.key === 'diff') return { ...field, sameAs: 'the diff above' };
  const text = typeof field.value === 'string' ? field.value.trim() : '';
  if (cause === null || (text.length <= MOST_REPEATED_CHARACTERS && !text.includes('\n'))) return field;
  if (text === cause) return { ...field, sameAs: 'the cause' };
  return field.key === 'msg' && cause.startsWith(`${text}\n`) ? { ...field, sameAs: "the cause's start" } : field;
}

/** The answers first, then the module's other fields as the log has them, and the bookkeeping last. */
function orderedFields(data: JsonObject, path: JsonPath, cause: string | null, hasDiff: boolean): Node[] {
  const fields = fieldsOf(data, path).map((field) => withoutRepeat(field, cause, hasDiff));
  return fields.sort((a, b) => rankOf(a) - rankOf(b));
}

/** The fields of one body, and then what it lacks. */
function bodyNodes(location: Location, body: Body, path: JsonPath, { cause, diffOwners }: Surroundings): Node[] {
  if (body.text !== undefined) return [note(`This result is shown as text: ${body.problem}.`), paragraph(body.text)];
  if (!hasFields(body)) return [paragraph(whyNoFields(location, body), body.leftOut ? 'plain' : 'dim')];
  const fields = orderedFields(body.data, path, cause, diffOwners.has(location.entry));
  return body.leftOut ? [...fields, paragraph(body.leftOut)] : fields;
}

/** A loop's items but for `shown`, each with its fields, and then the fields of the loop as a whole. */
async function loopNodes(
  { task, entry: loop }: Location,
  shown: Entry,
  closing: Body,
  around: Surroundings,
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
    nodes.push(paragraph(`${plural(items.length - listed.length, 'more item')}: unfold the host to see them.`, 'dim'));
  const own = withoutFields(closing.data ?? {}, (key) => key === 'results');
  return [
    ...nodes,
    ...orderedFields(own, [], null, around.diffOwners.has(loop)),
    ...[...reasons].map((reason) => paragraph(reason, 'dim')),
  ];
}

/** The fields of a result or an item. Of a failed loop, those of the item that speaks for it, and then the other items. */
export async function fieldSections(
  location: Location,
  own: Body,
  culpritBody: Body,
  around: Surroundings,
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

/** What `J` shows. */
export async function jsonNodes(location: Location, pace: Pace): Promise<Node[]> {
  const { value, remark } = await resultJson(location, pace);
  const path = pathOfEntry(location.task.run.entries, location.entry);
  return [...(value ? [{ value, path, isJson: true }] : []), ...(remark === null ? [] : [paragraph(remark)])];
}
