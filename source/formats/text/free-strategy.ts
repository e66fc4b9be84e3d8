import { Flag, type Entry } from '../../store/entries.ts';
import { groupBy } from '../../util/group-by.ts';
import { combine } from '../../store/outcome.ts';
import type { Play } from '../../store/play.ts';
import type { Location, Task } from '../../store/task.ts';

/**
 * Merges the pieces of each task in a play that uses the free strategy. Ansible then prints a task's banner again
 * whenever another task has printed in between, so one task is first read as several "segments".
 */
export class FreeStrategy {
  /** How many of the play's tasks have been merged already. The tasks after those are still segments. */
  private merged = 0;
  private tasksWhenJudged = 0;
  private readonly byName = new Map<string | null, { tasks: Task[]; turns: Map<number, number> }>();
  private readonly latest = new Map<number, Location>();

  constructor(private readonly play: Play) {}

  /**
   * Merges a play that is still being read. Testing whether it is free takes a pass over all its tasks, so that is done
   * again only when their number has doubled.
   */
  mergeSoFar(): void {
    if (this.play.isFree || this.play.tasks.length >= 2 * this.tasksWhenJudged) this.merge();
  }

  merge(): void {
    const { play } = this;
    this.tasksWhenJudged = play.tasks.length;
    if (!play.isFree && looksFree(play)) play.update({ isFree: true });
    if (!play.isFree) return;
    const segments = play.removeTasks(this.merged);
    const homes = new Map<Task | null, Task>(segments.map((segment) => [segment, this.mergeSegment(segment)]));
    this.merged = play.tasks.length;

    const { run } = play;
    const firstLine = segments[0]?.line ?? Infinity;
    for (const notes of [run.warnings, run.errors]) {
      const lastEarlier = notes.findLastIndex(({ line }) => line !== null && line < firstLine);
      for (const note of notes.slice(lastEarlier + 1)) run.amend(note, { task: homes.get(note.task) ?? note.task });
    }
  }

  /** Moves a segment's results into the merged tasks. Returns the task that gets its warnings and errors. */
  private mergeSegment(segment: Task): Task {
    const { entries } = segment.run;
    const named = this.byName.get(segment.name) ?? { tasks: [], turns: new Map<number, number>() };
    this.byName.set(segment.name, named);
    const countBefore = named.tasks.length;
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
    return named.tasks.length > countBefore ? segment : home;
  }

  private keep(segment: Task): Task {
    if (this.play.tasks.at(-1) === segment) {
      const copy = this.play.addTask(segment.name, segment.isHandler, segment.line);
      copy.update({ startTime: segment.startTime });
      return copy;
    }
    this.play.appendTask(segment);
    return segment;
  }
}

/** Adds `part` to `loop`. `part` holds more items of that loop, or its closing line. */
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

/**
 * Guesses whether a play uses the free strategy. Under free, most task names come back later with other hosts. Under
 * linear only a few do, such as the tasks of a file that each host includes for itself.
 */
function looksFree({ tasks, run }: Play): boolean {
  // Under free, a banner repeats only after a different one. Equal banners in a row are a meta task's, one per host.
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
