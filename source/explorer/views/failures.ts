import { hostLabel } from '../../store/run.ts';
import { lineOf } from '../../analysis/bodies.ts';
import { groupFailures, type FailureGroup } from '../../analysis/failure-groups.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { headline } from '../../diagnosis/cause.ts';
import { isFailure } from '../../store/outcome.ts';
import type { Spot } from '../../store/task.ts';
import { plural, someOf } from '../../util/words.ts';
import type { Size } from '../frame.ts';
import type { Action, Hint } from '../keys.ts';
import { outcomeCell, shortHost, whyEmpty } from '../labels.ts';
import { span, spread, type Row, type Span } from '../row.ts';
import { Table } from './table.ts';

/** A cause, or with `spot` one of its failures. */
interface Item {
  group: FailureGroup;
  spot?: Spot;
}

/** What broke? One row per cause, which unfolds into its hosts. */
export class Failures extends Table<Item> {
  protected override readonly detailShare = 0.4;
  private readonly unfolded = new Set<number>();

  override hints(): Hint[] {
    return [
      ['open', 'go there'],
      ['toggle', 'hosts'],
      ['copyValue', 'copy'],
      ['back', 'back'],
    ];
  }

  override act(action: Action, size: Size): boolean {
    const group = this.rows[this.index]?.group;
    if (!group || !['toggle', 'unfold', 'fold'].includes(action)) return super.act(action, size);
    const { entry } = group.first;
    const isOpen = action === 'unfold' || (action === 'toggle' && !this.unfolded.has(entry));
    this.unfolded[isOpen ? 'add' : 'delete'](entry);
    this.index = this.rows.findIndex((item) => item.group === group);
    this.invalidate();
    return true;
  }

  protected title(rows: Item[]): string {
    return `Failures: ${plural(rows.filter(({ spot }) => !spot).length, 'cause')}`;
  }

  protected makeRows(): Item[] {
    return groupFailures(this.session.scope).flatMap((group) => [
      { group },
      ...(this.unfolded.has(group.first.entry) ? group.spots.map((spot) => ({ group, spot })) : []),
    ]);
  }

  protected row({ group, spot }: Item, width: number): Row {
    const { run } = this.session;
    if (spot) {
      const line = lineOf(run, spot.entry);
      const names = () => [span(shortHost(run, run.hostName(spot.entry))), span(`  ${nameOf(spot.task)}`, 'dim')];
      return spread(width, [span(' '.repeat(12))], names, [span(line === null ? '' : `line ${line}`, 'dim')]);
    }
    const mark = span(this.unfolded.has(group.first.entry) ? '▾ ' : '▸ ', 'dim');
    return [
      mark,
      outcomeCell(group.outcome),
      span(plural(group.hosts.length, 'host').padStart(9) + '  ', 'strong'),
      span(headline(group.cause)),
    ];
  }

  protected override details({ group, spot }: Item): Span[] {
    const { run } = this.session;
    const tasks = spot ? [spot.task] : group.tasks;
    const hosts = spot ? [hostLabel(run.hostName(spot.entry))] : group.hosts.map((host) => shortHost(run, host));
    return [
      { text: someOf([...new Set(tasks.map(nameOf))], 3), tone: 'strong' },
      { text: someOf(hosts, 8), tone: 'plain' },
      {
        text: (spot && run.entries.cause(spot.entry)) ?? group.cause,
        tone: isFailure(group.outcome) ? 'error' : 'warning',
      },
    ];
  }

  protected choose({ group, spot }: Item): void {
    this.session.goTo(spot ?? group.first);
  }

  protected whyEmpty(): string {
    const { run, scope } = this.session;
    const [error] = fatalErrors(run);
    return error
      ? `No task failed, but Ansible stopped with an error: ${headline(error.text)}`
      : whyEmpty(scope, 'No task in this log failed.');
  }
}
