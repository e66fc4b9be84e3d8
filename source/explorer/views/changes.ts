import {
  CHANGE_TITLES,
  compareRuns,
  describeChange,
  taskOfChange,
  type Change,
  type ChangeKind,
} from '../../analysis/comparison.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import type { Run } from '../../store/run.ts';
import { statusOf } from '../../diagnosis/verdict.ts';
import { plural, someOf } from '../../util/words.ts';
import { shortHost, taskName, whyEmpty } from '../labels.ts';
import { span, spread, type Row, type Span, type Tone } from '../row.ts';
import type { Session } from '../view.ts';
import { Table } from './table.ts';

const LOOKS: Record<ChangeKind, [string, Tone]> = {
  'new-failure': ['NEW FAILURE', 'failed'],
  'still-failing': ['still failing', 'failed'],
  fixed: ['fixed', 'ok'],
  status: ['status', 'key'],
  'changed-twice': ['changed twice', 'changed'],
  slower: ['slower', 'warning'],
  added: ['added', 'added'],
  'not-run': ['not run', 'skipped'],
};

/** It worked yesterday: what changed? */
export class Changes extends Table<Change> {
  protected override readonly detailShare = 0.32;

  constructor(
    session: Session,
    private readonly before: Run,
    private readonly after: Run,
  ) {
    super(session);
  }

  protected title(): string {
    const describe = (run: Run) => `run ${this.session.store.numberOf(run)} (${statusOf(run)})`;
    return `Changes from ${describe(this.before)} to ${describe(this.after)}`;
  }

  protected makeRows(): Change[] {
    return compareRuns(this.before, this.after, this.session.scope.filter).changes;
  }

  protected row(change: Change, width: number): Row {
    const [word, tone] = LOOKS[change.kind];
    const task = taskOfChange(change);
    const facts = span(`${describeChange(change)}, ${plural(change.hosts.length, 'host')}`, 'dim');
    return spread(width, [span(word.padEnd(15), tone)], (room) => (task ? taskName(task, room) : []), [facts]);
  }

  protected override details(change: Change): Span[] {
    const task = taskOfChange(change);
    if (!task) return [];
    return [
      { text: `${CHANGE_TITLES[change.kind]}: ${nameOf(task)}`, tone: 'strong' },
      {
        text: someOf(
          change.hosts.map((host) => shortHost(task.run, host)),
          8,
        ),
        tone: 'plain',
      },
      { text: task.run.entries.cause(change.entry) ?? '', tone: 'error' },
    ];
  }

  protected choose(change: Change): void {
    const task = taskOfChange(change);
    if (task) this.session.goTo({ task, entry: change.entry });
  }

  protected whyEmpty(): string {
    return whyEmpty(this.session.scope, 'No task differs between the two runs.');
  }
}
