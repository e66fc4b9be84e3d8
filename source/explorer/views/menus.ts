import { describeOutcome, playbookName } from '../../analysis/outcome-words.ts';
import { noCounts, Scope, totalOf } from '../../analysis/scope.ts';
import { OUTCOMES, SEVERITY } from '../../store/outcome.ts';
import { duration, grouped } from '../../util/words.ts';
import type { Menu, Pane, Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { toneOfRun } from '../labels.ts';
import { span, type Row, type Tone } from '../row.ts';
import { clamp, stepOf } from '../scroll.ts';
import type { Session, View } from '../view.ts';

/** ink-select-input moves the highlight by one; a longer move starts it again at another row. */
abstract class MenuView implements View {
  readonly isMenu = true;
  protected highlighted = 0;
  protected abstract readonly title: string;
  private jumps = 0;

  constructor(protected readonly session: Session) {}

  abstract hints(): Hint[];
  protected abstract rows(): Row[];
  protected abstract select(index: number): void;

  draw(size: Size): Pane[][] {
    const menu: Menu = {
      key: `${this.title} ${this.jumps} ${size.height}`,
      items: this.rows().map((row, value) => ({ value, row })),
      initialIndex: this.highlighted,
      onHighlight: (index) => (this.highlighted = index),
      onSelect: (index) => {
        this.session.closeView();
        this.select(index);
      },
    };
    return [[{ ...size, border: 'rule', isFocused: true, title: [span(this.title, 'accent')], rows: [], menu }]];
  }

  act(action: Action, { height }: Size): boolean {
    const step = stepOf(action, height - 1) ?? 0;
    if (Math.abs(step) > 1) {
      this.highlighted = clamp(this.highlighted + step, 0, this.rows().length - 1);
      this.jumps++;
    }
    return !['back', 'close', 'quit', 'suspend', 'redraw', 'help'].includes(action);
  }
}

const STATUSES = OUTCOMES.toReversed();

export class StatusMenu extends MenuView {
  protected readonly title = 'Filter by status';
  private readonly ticked = new Set(this.session.scope.filter.outcomes);
  private hasTicked = false;
  private readonly counts = noCounts();

  constructor(session: Session) {
    super(session);
    const scope = new Scope(session.run, { ...session.scope.filter, outcomes: null });
    for (const play of scope.plays()) {
      for (const [severity, count] of scope.play(play).counts.entries())
        this.counts[severity] = (this.counts[severity] ?? 0) + count;
    }
  }

  hints(): Hint[] {
    return [
      ['open', this.hasTicked ? 'apply' : 'only this'],
      ['toggle', 'tick several'],
      ['back', 'cancel'],
    ];
  }

  override act(action: Action, size: Size): boolean {
    const outcome = STATUSES[this.highlighted - 1];
    if (action !== 'toggle' || !outcome) return super.act(action, size);
    if (!this.ticked.delete(outcome)) this.ticked.add(outcome);
    return (this.hasTicked = true);
  }

  protected rows(): Row[] {
    const row = (tick: string, name: string, tone: Tone, count = 0) => [
      span(tick),
      span(name.padEnd(12), tone),
      span(grouped(count).padStart(10), 'dim'),
    ];
    const statuses = STATUSES.map((outcome) =>
      row(this.ticked.has(outcome) ? '[x] ' : '[ ] ', outcome, outcome, this.counts[SEVERITY[outcome]]),
    );
    return [row('    ', 'all', 'plain', totalOf(this.counts)), ...statuses];
  }

  protected select(index: number): void {
    const outcome = STATUSES[index - 1];
    const outcomes = this.hasTicked ? this.ticked : new Set(outcome && [outcome]);
    this.session.setFilter({ outcomes: outcome && outcomes.size > 0 ? outcomes : null });
  }
}

export class RunMenu extends MenuView {
  protected readonly title = 'Choose a run';
  protected override highlighted = this.session.store.numberOf(this.session.run) - 1;

  hints(): Hint[] {
    return [
      ['open', 'open'],
      ['back', 'cancel'],
    ];
  }

  protected rows(): Row[] {
    const { runs } = this.session.store;
    const hasSeveralInputs = runs.some((run) => run.source.name !== runs[0]?.source.name);
    return runs.map((run, index) => {
      const name = playbookName(run) ?? (run.isAdHoc ? 'ad-hoc command' : (run.plays[0]?.name ?? ''));
      const facts = [
        hasSeveralInputs && run.source.name,
        run.details.get('Started')?.slice(0, 19) ?? (run.line && `line ${run.line}`),
        duration(run.duration),
        run.details.get('Labels'),
      ];
      return [
        span(`${index + 1} `.padStart(String(runs.length).length + 1), 'dim'),
        span(`${describeOutcome(run).padEnd(run.source.loadAll ? 10 : 24)} `, toneOfRun(run)),
        span(name),
        span(`  ${facts.filter(Boolean).join('  ')}`, 'dim'),
      ];
    });
  }

  protected select(index: number): void {
    const run = this.session.store.runs[index];
    if (run) this.session.showRun(run);
  }
}
