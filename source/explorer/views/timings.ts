import { nameOf } from '../../analysis/outcome-words.ts';
import { describeTime, HOW_TO_TIME, slowestFirst, splitRole, totalsBy, type Total } from '../../analysis/timings.ts';
import type { Task } from '../../store/task.ts';
import { duration, plural } from '../../util/words.ts';
import { taskName, whyEmpty } from '../labels.ts';
import { span, spread, type Row } from '../row.ts';
import { Table } from './table.ts';

const TOTALS: ((task: Task) => string)[] = [
  (task) => splitRole(task.name ?? '').role ?? '(no role)',
  (task) => nameOf(task.play),
];

/** Where did the time go? */
export class Timings extends Table<Total> {
  protected override readonly orders = ['by task', 'by role', 'by play'];
  private sum = 0;

  protected title(): string {
    return this.sum > 0 ? `Timings: ${duration(this.sum)} in tasks` : 'Timings';
  }

  protected makeRows(): Total[] {
    const tasks = slowestFirst(this.session.scope);
    const totalName = TOTALS[this.order - 1];
    this.sum = tasks.reduce((sum, task) => sum + (task.duration ?? 0), 0);
    return totalName
      ? totalsBy(tasks, totalName)
      : tasks.map((task) => ({ name: '', seconds: task.duration ?? 0, tasks: [task] }));
  }

  protected row({ name, seconds, tasks }: Total, width: number): Row {
    const cells = Math.floor(width / 7);
    const bar = '█'.repeat(Math.round((cells * seconds) / (this.rows[0]?.seconds || 1))).padEnd(cells);
    const share = `${Math.round((100 * seconds) / (this.sum || 1))}%`;
    const left = [
      span(`${seconds.toFixed(1)}s`.padStart(8), 'strong'),
      span(`${share.padStart(5)} `, 'dim'),
      span(`${bar} `, 'key'),
    ];
    const [task] = tasks;
    if (this.order > 0 || !task)
      return spread(width, left, () => [span(name)], [
        span(`${plural(tasks.length, 'task')}, ${duration(seconds)}`, 'dim'),
      ]);
    return spread(width, left, (room) => taskName(task, room), [
      span(task.attempts > 1 || seconds >= 60 ? describeTime(task) : '', 'dim'),
    ]);
  }

  protected choose({ tasks: [task] }: Total): void {
    if (task) this.session.goTo({ task, entry: 0 });
  }

  protected whyEmpty(): string {
    const { run, scope } = this.session;
    if (run.tasks().some((task) => task.duration !== null)) return whyEmpty(scope, '');
    return run.duration !== null && run.plays.some((play) => play.isFree)
      ? "Under the free strategy hosts overlap, and the log does not tell a task's time."
      : HOW_TO_TIME;
  }
}
