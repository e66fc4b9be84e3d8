import { FACT } from '../../diagnosis/hints/fact-names.ts';
import { agreedValue } from '../../diagnosis/planned.ts';
import type { Condition, SourceLine } from '../../store/plan.ts';
import type { Location } from '../../store/task.ts';
import { listed, plain, type Sentence } from '../../util/sentence.ts';
import { describePlace, type Place } from '../places.ts';
import type { Project } from '../project.ts';
import { undefinedIn, variablesIn } from './names.ts';
import { findOrigins, INVENTORY, type Origins, type OwnedDefinition } from './origins.ts';

/** Why a task was skipped on a host, or why a variable was undefined there. It holds places, and never values. */
export interface Why {
  /** The task's conditions, the outermost first, which is the order in which Ansible tests them. */
  conditions: readonly Condition[];
  variables: Origins[];
}

const MOST_VARIABLES = 8;

/** Explains a skip or an undefined variable. Null for other results, and if there is no plan and no inventory. */
export async function findWhy(project: Project, location: Location): Promise<Why | null> {
  const { task, entry } = location;
  const { run } = task;
  if (!entry || (!run.plan && !run.inventory)) return null;
  const isSkipped = run.entries.status(entry) === 'skipped';
  const conditions = (isSkipped && agreedValue(task, (step) => step.conditions)) || [];
  const names = [
    ...conditions.flatMap(({ text }) => variablesIn(text)),
    undefinedIn(run.entries.cause(entry) ?? '') ?? [],
  ];
  const variables = [];
  for (const name of [...new Set(names.flat())].slice(0, MOST_VARIABLES))
    variables.push(await findOrigins(project, location, name));
  return conditions.length + variables.length > 0 ? { conditions, variables } : null;
}

export const describeWritten = (project: Project, { path, line }: SourceLine): string =>
  describePlace({ file: project.nameOf(path), line });

/** The kind of a definition, such as "role default". Null if the path already tells, as in `group_vars/web.yml`. */
function kindOf({ level, owner }: OwnedDefinition): string | null {
  if (level === 'inventory group') return `group ${owner}`;
  if (level === 'inventory host') return `host ${owner}`;
  return owner === undefined ? level : null;
}

export function describeSetting(project: Project, setting: OwnedDefinition): string {
  const kind = kindOf(setting);
  return describeWritten(project, setting) + (kind === null ? '' : ` (${kind})`);
}

/** The prefix alone does not make a fact. For example, `ansible_user` is a connection setting. */
const FACT_VARIABLE = new RegExp(`^ansible_${FACT}$`);

/** The sentence that introduces the list of a variable's places, whether those are `places` or `elsewhere`. */
export function introduceOrigins({ name, places, elsewhere, near, unseen }: Origins, hostName: string): Sentence {
  const [variable, host] = [{ name }, { hosts: hostName }];
  if (places.length > 0)
    return [variable, ' is set for ', host, places.length > 1 ? ' in these, of which the first wins:' : ' in:'];
  if (elsewhere.length === 0 && !near && FACT_VARIABLE.test(name)) return [variable, ' is probably a fact.'];
  if (elsewhere.length > 0 && unseen.includes(INVENTORY))
    return [variable, ' is set for some groups or hosts, and it is not known which groups ', host, ' is in:'];
  const lead = unseen.length > 0 ? 'No file that playbill can read sets ' : 'No file sets ';
  if (near) return [lead, variable, ' for ', host, '. Did you mean ', { name: near.name }, ', which is set for it?'];
  return [lead, variable, ' for ', host, elsewhere.length > 0 ? '. Other hosts get it from:' : '.'];
}

export function describeUnseen({ variables }: Why): Sentence | null {
  const unseen = new Map(variables.flatMap((each) => each.unseen).map((what) => [plain(what), what]));
  return variables.length > 0
    ? ['playbill cannot see: ', ...listed([['-e (which always wins), facts'], ...unseen.values()]), '.']
    : null;
}

const MOST_PLACES = 50;

/** The places that the `v` key offers for an explanation. They have no excerpt, since that would show the value. */
export function placesOfWhy(project: Project, { conditions, variables }: Why): Place[] {
  const place = ({ path, line }: SourceLine, remark: string): Place => ({
    file: project.nameOf(path),
    line,
    path,
    foundBy: 'why',
    excerpt: null,
    remark,
  });
  return [
    ...variables.flatMap(({ name, places, elsewhere, near }) => [
      ...places.map((each, at) => place(each, `sets ${name}${at > 0 ? ', and is overridden' : ''}`)),
      ...(near ? [place(near, `sets ${near.name}, which is a similar name`)] : []),
      ...elsewhere.slice(0, MOST_PLACES).map((each) => place(each, `sets ${name} for ${each.owner ?? 'other hosts'}`)),
    ]),
    ...conditions.filter(({ on }) => on !== 'task').map((each) => place(each, `a condition of its ${each.on}`)),
  ];
}
