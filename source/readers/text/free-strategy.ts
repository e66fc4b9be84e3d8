import { Flag, type Entry } from '../../store/entries.ts';
import { groupBy } from '../../util/group-by.ts';
import { combine } from '../../store/outcome.ts';
import type { Play } from '../../store/play.ts';
import type { Spot, Task } from '../../store/task.ts';

/** Under the free strategy a task has a new banner whenever another task printed in between. This makes them one. */
export class FreeStrategy {
  /** How many of the play's tasks are already the outcome of merging. */
  private merged = 0;
  private readonly byName = new Map<string | null, { tasks: Task[]; turns: Map<number, number> }>();
  private readonly latest = new Map<number, Spot>();

  constructor(private readonly play: Play) {}

  merge(): void {
    const { play } = this;
    if (!play.isFree && looksFree(play)) play.update({ isFree: true });
    if (!play.isFree) return;
    for (const segment of play.removeTasks(this.merged)) this.dissolve(segment);
    this.merged = play.tasks.length;
  }

  private dissolve(segment: Task): void {
    const { entries } = segment.run;
    const named = this.byName.get(segment.name) ?? { tasks: [], turns: new Map<number, number>() };
    this.byName.set(segment.name, named);
    segment.update({ duration: null });
    const taskAt = (turn: number): Task => {
      if (turn >= named.tasks.length) named.tasks.push(this.keep(segment));
      return named.tasks[turn] ?? segment;
    };

    let home: Task | undefined;
    for (const result of segment.release()) {
      const host = entries.host(result);
      const last = this.latest.get(host);
      const isSameName = last?.task.name === segment.name;
      if (last && isSameName && entries.has(last.entry, Flag.open)) joinLoop((home = last.task), last.entry, result);
      else {
        const isSameInclude = isSameName && entries.has(last.entry, Flag.include) && entries.has(result, Flag.include);
        const turn = (named.turns.get(host) ?? 0) - Number(isSameInclude);
        named.turns.set(host, turn + 1);
        (home = taskAt(turn)).adopt(result);
        this.latest.set(host, { task: home, entry: result });
      }
      if (home !== segment) home.addRetries(host, segment.retriesOf(host));
    }
    home ??= taskAt(Math.max(0, named.tasks.length - 1));
    home.noteAttempts(segment.attempts);
    home.reachLine(segment.lastLine);
    if (home !== segment) for (const handle of segment.otherOutput) home.addOtherOutput(handle);
    const { run } = segment;
    for (const notes of [run.warnings, run.errors]) {
      for (const note of notes)
        if (note.task === segment && !named.tasks.includes(segment)) run.amend(note, { task: home });
    }
  }

  private keep(segment: Task): Task {
    if (this.play.tasks.at(-1) === segment) return this.play.addTask(segment.name, segment.isHandler, segment.line);
    this.play.appendTask(segment);
    return segment;
  }
}

/** `part` is more items of `loop`, or its closing line. */
function joinLoop(task: Task, loop: Entry, part: Entry): void {
  const { entries } = task.run;
  task.takeItems(loop, part);
  task.setStatus(loop, combine(entries.status(loop), entries.status(part)));
  for (const flag of [Flag.ignored, Flag.saidIgnored, Flag.changed, Flag.include]) {
    if (entries.has(part, flag)) task.setFlag(loop, flag);
  }
  if (entries.has(part, Flag.open)) return;
  task.setFlag(loop, Flag.open, false);
  task.setBody(loop, entries.body(part));
  task.setCause(loop, entries.cause(part), entries.hint(part));
}

/** Under free most names come back with other hosts. Under linear only a few do, such as an include's per-host copies. */
function looksFree({ tasks, run }: Play): boolean {
  // Under free a banner comes back only after another one. In a row they are a meta task's, one for each host.
  const segments = groupBy(
    tasks.filter((task, index) => task.firstResult && task.name !== tasks[index - 1]?.name),
    (task) => task.name,
  );
  const repeated = [...segments.values()].filter((each) => each.length > 1);
  if (repeated.length * 2 < segments.size) return false;
  const hostsOf = (task: Task) => task.results().map((result) => run.entries.host(result));
  const recurring = repeated.filter((each) => {
    const first = new Set(each.slice(0, 1).flatMap(hostsOf));
    return each.some((task) => hostsOf(task).some((host) => !first.has(host)));
  });
  return !run.isAdHoc && recurring.length > 0 && recurring.length * 2 >= segments.size;
}
