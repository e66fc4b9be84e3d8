import { nameOf } from '../../analysis/outcome-words.ts';
import { groupWarnings, type WarningGroup } from '../../analysis/warnings.ts';
import { someOf } from '../../util/words.ts';
import { whyEmpty } from '../labels.ts';
import { span, type Row, type Span } from '../row.ts';
import { openRawLog } from './raw-log.ts';
import { Table } from './table.ts';

/** What did it warn about? */
export class Warnings extends Table<WarningGroup> {
  protected override readonly detailShare = 0.35;

  protected title(rows: WarningGroup[]): string {
    return `Warnings: ${rows.length}`;
  }

  protected makeRows(): WarningGroup[] {
    return groupWarnings(this.session.scope);
  }

  protected row({ first, count }: WarningGroup): Row {
    return [
      span(first.kind.padEnd(12), first.kind === 'error' ? 'error' : 'warning'),
      span(`${count}x`.padStart(4) + '  ', 'dim'),
      span(first.text),
    ];
  }

  protected override details({ first, tasks }: WarningGroup): Span[] {
    const where = tasks.length > 0 ? someOf([...new Set(tasks.map(nameOf))], 4) : 'Outside any task';
    return [
      { text: where + (first.line === null ? '' : ` (line ${first.line})`), tone: 'strong' },
      { text: first.text, tone: 'plain' },
    ];
  }

  protected choose({ first, tasks: [task] }: WarningGroup): void {
    if (task) this.session.goTo({ task, entry: 0 });
    else openRawLog(this.session, first.line);
  }

  protected whyEmpty(): string {
    return whyEmpty(
      this.session.scope,
      'This run has no warnings. Ansible prints them to standard error, so a log has them only with 2>&1.',
    );
  }
}
