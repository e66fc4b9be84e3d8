import { agreed } from '../../diagnosis/planned.ts';
import type { Condition, Written } from '../../store/plan.ts';
import type { Location } from '../../store/task.ts';
import { describePlace, type Place } from '../places.ts';
import type { Project } from '../project.ts';
import { undefinedIn, variablesIn } from './names.ts';
import { findOrigins, type Origins, type Setting } from './origins.ts';

/** Why a task was skipped on a host, or why a variable was undefined there. It has places, and never a value. */
export interface Why {
  /** The outermost first, which is the order in which Ansible tests them. */
  conditions: readonly Condition[];
  variables: Origins[];
}

const MOST_VARIABLES = 8;

/** Null if there is nothing to explain, or nothing at hand to explain it with. */
export async function findWhy(project: Project, location: Location): Promise<Why | null> {
  const { task, entry } = location;
  const { run } = task;
  if (!entry || (!run.plan && !run.inventory)) return null;
  const isSkipped = run.entries.status(entry) === 'skipped';
  const conditions = (isSkipped && agreed(task, (step) => step.conditions)) || [];
  const names = [
    ...conditions.flatMap(({ text }) => variablesIn(text)),
    undefinedIn(run.entries.cause(entry) ?? '') ?? [],
  ];
  const variables = [];
  for (const name of [...new Set(names.flat())].slice(0, MOST_VARIABLES))
    variables.push(await findOrigins(project, location, name));
  return conditions.length + variables.length > 0 ? { conditions, variables } : null;
}

export const describeWritten = (project: Project, { path, line }: Written): string =>
  describePlace({ file: project.nameOf(path), line });

/** Null where the path says it all. */
function kindOf({ level, owner }: Setting): string | null {
  if (level === 'inventory group') return `group ${owner}`;
  if (level === 'inventory host') return `host ${owner}`;
  return owner === undefined ? level : null;
}

export function describeSetting(project: Project, setting: Setting): string {
  const kind = kindOf(setting);
  return describeWritten(project, setting) + (kind === null ? '' : ` (${kind})`);
}

/** What a variable's places are to the host. They follow these words, and so do those of `elsewhere`. */
export function leadOfOrigins({ name, places, elsewhere, unseen }: Origins, host: string): string {
  if (places.length > 0) return `${name} is set for ${host} in${places.length > 1 ? ' (the first wins)' : ''}:`;
  if (elsewhere.length === 0)
    return name.startsWith('ansible_') ? `${name} is probably a fact.` : `No file sets ${name} for ${host}.`;
  return unseen.includes('the inventory')
    ? `${name} is set only for some groups or hosts, which may not hold ${host}:`
    : `No file sets ${name} for ${host}. Other hosts get it from:`;
}

export function describeUnseen({ variables }: Why): string | null {
  const unseen = new Set(variables.flatMap((each) => each.unseen));
  return variables.length > 0 ? `Cannot be seen: ${['-e (which always wins)', 'facts', ...unseen].join(', ')}.` : null;
}

const MOST_PLACES = 50;

/** For `v`. An excerpt would show the value. */
export function placesOfWhy(project: Project, { conditions, variables }: Why): Place[] {
  const place = ({ path, line }: Written, remark: string): Place => ({
    file: project.nameOf(path),
    line,
    path,
    foundBy: 'why',
    excerpt: null,
    remark,
  });
  return [
    ...variables.flatMap(({ name, places, elsewhere }) => [
      ...places.map((each, at) => place(each, `sets ${name}${at > 0 ? ', and is overridden' : ''}`)),
      ...elsewhere.slice(0, MOST_PLACES).map((each) => place(each, `sets ${name} for ${each.owner ?? 'other hosts'}`)),
    ]),
    ...conditions.filter(({ on }) => on !== 'task').map((each) => place(each, `a condition of its ${each.on}`)),
  ];
}
