import { isTemplate, type Condition, type Step, type Switch } from '../../store/plan.ts';
import { definitionsIn } from '../inventory/structured.ts';
import { Mapping, textsIn, type Yaml } from '../yaml.ts';

// Reads the keywords of a task, a block or a role, and works out which of them the tasks inside inherit.

const KEYWORDS = new Set(
  `any_errors_fatal args async become changed_when check_mode collections connection debugger delay delegate_facts
  delegate_to diff environment failed_when ignore_errors ignore_unreachable listen loop loop_control module_defaults
  name no_log notify poll port register remote_user retries role run_once static sudo sudo_user tags throttle timeout
  until vars when`.split(/\s+/),
);

export const isKeyword = (key: string): boolean => KEYWORDS.has(key) || /^(?:with|become)_/.test(key);

export const isLoopKeyword = (key: string): boolean => key === 'loop' || key.startsWith('with_');

export const hasLoop = (task: Mapping): boolean => task.keys.some(isLoopKeyword);

export interface Action {
  /** The module's name as the task spells it. The log shows this for a task that has no name. */
  written: string;
  /** The module's name without `ansible.builtin.` or `ansible.legacy.`. */
  module: string;
  /** The free-form argument, such as `web.yml` in `include_tasks: web.yml`. */
  argument: string | null;
  options: Mapping;
}

export function actionOf(task: Mapping): Action {
  let written = task.keys.find((key) => !isKeyword(key)) ?? '';
  let value = task.get(written);
  if (written === 'action' || written === 'local_action') {
    const text = value instanceof Mapping ? value.text('module') : textsIn(value)[0];
    const [, module = '', rest = ''] = /^(\{\{.*?\}\}|\S*)\s*(.*)$/s.exec(text ?? '') ?? [];
    [written, value] = [module, value instanceof Mapping ? value : rest];
  }
  const options = new Mapping(task.line, task.lastLine);
  for (const each of [task.get('args'), value])
    for (const [key, field] of each instanceof Mapping ? each.fields : []) options.fields.set(key, field);
  // The older way of giving options is `name=web tasks_from=stop`.
  const argument = (typeof value === 'string' ? value : '').replace(
    /(?:^|\s)(\w+)=("[^"]*"|'[^']*'|(?:\{\{.*?\}\}|\S)*)/g,
    (_, key: string, text: string) => {
      options.fields.set(key, { line: task.line, value: text.replace(/^(["'])(.*)\1$/s, '$2') });
      return '';
    },
  );
  const module = written.replace(/^ansible\.(?:builtin|legacy)\./, '');
  return { written, module, argument: argument.trim() || null, options };
}

export function switchOf(value: Yaml, otherwise: Switch): Switch {
  const [text] = textsIn(value);
  if (text === undefined) return otherwise;
  return isTemplate(text) ? null : /^(?:y|yes|t|true|on|1)$/i.test(text);
}

export function conditionsOf(fields: Mapping, path: string, on: Condition['on']): Condition[] {
  const line = fields.fields.get('when')?.line ?? null;
  return textsIn(fields.get('when')).map((text) => ({ text, path, line, on }));
}

/** The fields that a step inherits from the play, roles, blocks and imports around it. */
export type Inherited = Omit<
  Step,
  | 'path'
  | 'line'
  | 'lastLine'
  | 'position'
  | 'kind'
  | 'name'
  | 'meta'
  | 'includesRole'
  | 'listen'
  | 'sets'
  | 'loads'
  | 'fills'
  | 'changesRead'
>;

export const joinTags = (tags: string[]): string =>
  [...new Set(tags.flatMap((tag) => tag.split(/\s*,\s*/)))].filter(Boolean).sort().join();

/** Adds the keywords in `fields` to `outer`. Conditions, tags and variables add up; otherwise the innermost wins. */
export function inherit(outer: Inherited, fields: Mapping, path: string, on: Condition['on']): Inherited {
  const level = ({ task: 'task vars', block: 'block vars', import: 'block vars', role: 'role vars' } as const)[on];
  return {
    ...outer,
    conditions: [...outer.conditions, ...conditionsOf(fields, path, on)],
    variables: [...outer.variables, ...definitionsIn(fields.get('vars'), path, level)],
    tags: joinTags([outer.tags, ...textsIn(fields.get('tags'))]),
    notify: fields.fields.has('notify') ? textsIn(fields.get('notify')) : outer.notify,
    isFatal: switchOf(fields.get('any_errors_fatal'), outer.isFatal),
    isRunOnce: switchOf(fields.get('run_once'), outer.isRunOnce),
  };
}
