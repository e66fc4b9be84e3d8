import { worstOf, type Scope } from '../../analysis/scope.ts';
import type { Entry } from '../../store/entries.ts';
import { isFailure, SEVERITY } from '../../store/outcome.ts';
import type { Play } from '../../store/play.ts';
import type { Spot, Task } from '../../store/task.ts';

/** The selected play, task and result, by identity, so that they survive filters and a growing run. */
export class Selection {
  play: Play | null = null;
  task: Task | null = null;
  entry: Entry = 0;
  /** The host that the user last chose, which is kept from task to task. */
  private host: number | null = null;

  constructor(private readonly scopeNow: () => Scope) {}

  get spot(): Spot | null {
    return this.task && this.entry ? { task: this.task, entry: this.entry } : null;
  }

  /** The first real failure, else where an unfinished run stopped, else the start. */
  land(): void {
    const scope = this.scopeNow();
    const { run } = scope;
    const failure = scope.failures().find(({ entry }) => isFailure(run.entries.outcome(entry)));
    const tasks = scope.tasks();
    const task = run.recap || run.isAdHoc ? tasks[0] : tasks.at(-1);
    if (failure) this.selectSpot(failure);
    else if (task) this.selectTask(task);
    else this.selectPlay(scope.plays()[0] ?? null);
  }

  selectPlay(play: Play | null): void {
    const scope = this.scopeNow();
    const tasks = play ? scope.play(play).tasks : [];
    const task =
      tasks.find((each) => each.mayHoldFailure && isFailure(worstOf(scope.counts(each)) ?? undefined)) ?? tasks[0];
    [this.play, this.task, this.entry] = [play, null, 0];
    if (task) this.selectTask(task);
  }

  /** Shows a failure if the task has one, else the same host as before. */
  selectTask(task: Task): void {
    const { entries } = task.run;
    const rank = (result: Entry) => {
      const severity = entries.severity(result);
      return (severity >= SEVERITY.ignored ? severity * 100 : severity) + (entries.host(result) === this.host ? 10 : 0);
    };
    [this.play, this.task] = [task.play, task];
    this.entry = this.scopeNow()
      .results(task)
      .reduce((best, result) => (best === 0 || rank(result) > rank(best) ? result : best), 0);
  }

  selectSpot({ task, entry }: Spot): void {
    if (!entry) return this.selectTask(task);
    [this.play, this.task, this.entry] = [task.play, task, entry];
    this.host = task.run.entries.host(entry);
  }

  /** Moves as little as it takes to be on something that the scope shows. */
  fit(): void {
    const scope = this.scopeNow();
    const { play, task } = this;
    if (play?.run !== scope.run) return this.land();
    if (!task) return scope.play(play).tasks.length > 0 || !scope.isNarrowed ? this.selectPlay(play) : this.land();
    if (scope.play(play).tasks.includes(task)) {
      if (!this.entry || !scope.hasSpot({ task, entry: this.entry })) this.selectTask(task);
      return;
    }
    const all = scope.run.tasks();
    // A task that is gone was one banner of a task under the free strategy.
    const at = all.includes(task)
      ? all.indexOf(task)
      : all.findIndex((each) => each.play === play && each.name === task.name);
    const nearest = all.slice(Math.max(0, at)).find((each) => scope.hasTask(each)) ?? scope.tasks().at(-1);
    if (nearest) this.selectTask(nearest);
  }
}
