import type { Condition, Definition } from '../../store/plan.ts';
import { definitionsIn } from '../inventory/structured.ts';
import { asMapping, textsIn, type Mapping } from '../yaml.ts';
import { isLoopKeyword, type Action } from './keywords.ts';

// How a task affects later tasks and plays, and which earlier changes it depends on.

export function variablesSetBy(task: Mapping, { module, options }: Action, path: string): Definition[] {
  const [name, line = null] = [task.text('register'), task.fields.get('register')?.line];
  const facts = module === 'set_fact' ? definitionsIn(options, path, 'set_fact') : [];
  return name === null ? facts : [...facts, { name, path, line, level: 'register' }];
}

/** Matches `x is changed`, `x | changed`, `x.changed` and `x['changed']`, unless negated by `not` or `== false`. */
const ASKS_IF_CHANGED =
  /(?<!\bnot[ (]+)\b(\w+)(?:\s+is\s+changed?\b|\s*\|\s*changed\b|\.changed\b|\[['"]changed['"]\]|\.get\(['"]changed['"])(?!\s*==\s*[Ff]alse)/g;

/** Matches `x.results | selectattr('changed')` and the like. */
const FILTERS_CHANGED = /\b(\w+)\.results\b[^}]{0,200}?['"]changed['"]/g;

export function changesReadBy(task: Mapping, { module, options }: Action, conditions: readonly Condition[]): string[] {
  const loops = task.keys.filter(isLoopKeyword).flatMap((key) => textsIn(task.get(key)));
  const facts = module === 'set_fact' ? options.keys.flatMap((key) => textsIn(options.get(key))) : [];
  const texts = [...conditions.map(({ text }) => text), ...loops, ...facts].filter((text) => text.includes('change'));
  const namesIn = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, name = '']) => name);
  const names = texts.flatMap((text) => [...namesIn(text, ASKS_IF_CHANGED), ...namesIn(text, FILTERS_CHANGED)]);
  // With `when: item is changed`, the results are those that the task loops over.
  const item = asMapping(task.get('loop_control')).text('loop_var') ?? 'item';
  return names.includes(item) ? [...names, ...loops.flatMap((text) => namesIn(text, /\b(\w+)\.results\b/g))] : names;
}

export function groupsFilledBy({ module, argument, options }: Action): string[] {
  const named = (...keys: string[]) =>
    keys.flatMap((key) => textsIn(options.get(key))).flatMap((text) => text.split(/,(?![^{]*\}\})/));
  if (module === 'group_by') return named('key', 'parents');
  if (module === 'add_host') return ['all', ...named('groups', 'group', 'groupname')];
  return module === 'meta' && argument === 'refresh_inventory' ? ['all', '{{ any }}'] : [];
}
