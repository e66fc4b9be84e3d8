// What a task does, as far as its module or its name tells. A text log does not name the module.
import { splitRole, type Task } from './task.ts';

export const includesTasks = ({ action }: Task): boolean => /(?:^|\.)include(?:_tasks)?$/.test(action ?? '');

export const includesRole = ({ action }: Task): boolean => /(?:^|\.)include_role$/.test(action ?? '');

export const gathersFacts = ({ name, action }: Task): boolean =>
  /^Gathering Facts$|^(?:[\w.]+\.)?(?:setup|gather_facts)$/.test(splitRole(name ?? '').rest) ||
  /(?:^|\.)(?:setup|gather_facts)$/.test(action ?? '');
