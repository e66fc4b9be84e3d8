import type { Definition } from '../../store/plan.ts';
import { definitionsIn } from '../inventory/structured.ts';
import { textsIn, type Mapping } from '../yaml.ts';
import type { Action } from './keywords.ts';

// What a task changes for the tasks and plays after it.

export function variablesSetBy(task: Mapping, { module, options }: Action, path: string): Definition[] {
  const [name, line = null] = [task.text('register'), task.fields.get('register')?.line];
  const facts = module === 'set_fact' ? definitionsIn(options, path, 'set_fact') : [];
  return name === null ? facts : [...facts, { name, path, line, level: 'register' }];
}

export function groupsFilledBy({ module, argument, options }: Action): string[] {
  const named = (...keys: string[]) =>
    keys.flatMap((key) => textsIn(options.get(key))).flatMap((text) => text.split(/,(?![^{]*\}\})/));
  if (module === 'group_by') return named('key', 'parents');
  if (module === 'add_host') return ['all', ...named('groups', 'group', 'groupname')];
  return module === 'meta' && argument === 'refresh_inventory' ? ['all', '{{ any }}'] : [];
}
