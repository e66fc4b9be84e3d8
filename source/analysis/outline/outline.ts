import { totalDuration, type JoinedTask } from '../../store/joined.ts';
import type { Play } from '../../store/play.ts';
import type { Task } from '../../store/task.ts';
import { overallOutcome, sumOf, worstOf, type Counts, type Scope } from '../scope.ts';
import { enclosuresIn, isSameEnclosure, type Enclosure } from './enclosures.ts';

/** A task, or a section of consecutive tasks: a role, an included file, or a stretch that was skipped. */
export interface OutlineNode {
  kind: 'task' | Enclosure['kind'] | 'skipped';
  /** An id that stays the same as the run grows. */
  id: string;
  name: string;
  parent: OutlineNode | null;
  children: OutlineNode[];
  /** All the tasks that the node covers. */
  tasks: [JoinedTask, ...JoinedTask[]];
}

export interface Outline {
  roots: OutlineNode[];
  /** Each task's own node, in the order in which they ran. */
  leaves: OutlineNode[];
  leafOf: ReadonlyMap<JoinedTask, OutlineNode>;
}

/** The fewest skipped tasks in a row that are folded. Folding fewer would save too little to be worth a key press. */
const FEWEST_SKIPPED = 4;

/** Arranges some tasks of one play as a tree. */
export function outlineOf(scope: Scope, tasks: readonly JoinedTask[]): Outline {
  const placeOf = placeFinder();
  const roots: OutlineNode[] = [];
  const leaves: OutlineNode[] = [];
  const leafOf = new Map<JoinedTask, OutlineNode>();
  let open: OutlineNode[] = [];
  const add = (kind: OutlineNode['kind'], name: string, place: string, task: JoinedTask) => {
    const parent = open.at(-1) ?? null;
    const node: OutlineNode = { kind, name, id: `${place} ${open.length}`, parent, children: [], tasks: [task] };
    (parent?.children ?? roots).push(node);
    return node;
  };
  for (const task of tasks) {
    let leaf = leaves.at(-1);
    if (leaf && isRepeatedBanner(task, leaf.tasks[0])) leaf.tasks.push(task);
    else {
      const { place, enclosures } = placeOf(task.first);
      const firstNew = enclosures.findIndex((enclosure, depth) => !isSameEnclosure(enclosure, open[depth]));
      open = open.slice(0, firstNew < 0 ? enclosures.length : firstNew);
      for (const section of open) section.tasks.push(task);
      for (const { kind, name } of enclosures.slice(open.length)) open.push(add(kind, name, place, task));
      leaves.push((leaf = add('task', task.name ?? '', place, task)));
    }
    leafOf.set(task, leaf);
  }
  // Under a status or search filter, any skipped tasks that remain are what the user is looking for.
  const foldsSkipped = scope.filter.outcomes === null && scope.filter.search === null;
  return { roots: foldsSkipped ? withSkippedFolded(scope, roots) : roots, leaves, leafOf };
}

/** Whether a task repeats the empty banner before it. A meta task prints one for each host, and they share one row. */
const isRepeatedBanner = (task: JoinedTask, before: JoinedTask) =>
  before.name === task.name && !task.hasResults && !before.hasResults;

/** Returns a function that finds a task's position and enclosures. Each batch is analysed once, when first needed. */
function placeFinder(): (task: Task) => { place: string; enclosures: readonly Enclosure[] } {
  const places = new Map<Task, { place: string; enclosures: readonly Enclosure[] }>();
  const addBatch = (batch: Play) => {
    const number = batch.run.plays.indexOf(batch);
    for (const [index, [task, enclosures]] of [...enclosuresIn(batch)].entries())
      places.set(task, { place: `${number} ${index}`, enclosures });
  };
  return (task) => {
    if (!places.has(task)) addBatch(task.play);
    return places.get(task) ?? { place: '', enclosures: [] };
  };
}

function withSkippedFolded(scope: Scope, siblings: OutlineNode[]): OutlineNode[] {
  const isSkipped = (node?: OutlineNode) => node?.kind === 'task' && worstOf(scope.counts(node.tasks[0])) === 'skipped';
  const stretches: [OutlineNode, ...OutlineNode[]][] = [];
  for (const node of siblings) {
    if (node.kind !== 'task') node.children = withSkippedFolded(scope, node.children);
    const last = stretches.at(-1);
    if (last && isSkipped(last[0]) && isSkipped(node)) last.push(node);
    else stretches.push([node]);
  }
  // A section that was skipped as a whole can already be folded.
  if (stretches.length === 1) return siblings;
  return stretches.flatMap((stretch) => (stretch.length < FEWEST_SKIPPED ? stretch : skippedSection(stretch)));
}

function skippedSection(children: [OutlineNode, ...OutlineNode[]]): OutlineNode {
  const [first, ...rest] = children;
  const tasks: OutlineNode['tasks'] = [first.tasks[0], ...rest.map((child) => child.tasks[0])];
  const section: OutlineNode = {
    kind: 'skipped',
    name: '',
    id: `${first.id} skipped`,
    parent: first.parent,
    children,
    tasks,
  };
  for (const child of children) child.parent = section;
  return section;
}

/** The sections that a node is in, the outermost first. */
export const sectionsAround = ({ parent }: OutlineNode): OutlineNode[] =>
  parent ? [...sectionsAround(parent), parent] : [];

export const totalsOf = (scope: Scope, { tasks }: OutlineNode): { counts: Counts; duration: number | null } => ({
  counts: sumOf(tasks.map((task) => scope.counts(task))),
  duration: totalDuration(tasks),
});

/** The first task of a node that has the status shown in the node's row. */
export function representativeTask(scope: Scope, node: OutlineNode): JoinedTask {
  const status = overallOutcome(totalsOf(scope, node).counts);
  return node.tasks.find((task) => overallOutcome(scope.counts(task)) === status) ?? node.tasks[0];
}
