import { hostLabel } from '../../store/run.ts';
import { oneHost } from '../../analysis/filter.ts';
import { summariseHosts, type HostSummary } from '../../analysis/host-overview.ts';
import { nameOf } from '../../analysis/outcome-words.ts';
import { headline } from '../../diagnosis/cause.ts';
import { outcomeAt, OUTCOMES, SEVERITY, type Outcome } from '../../store/outcome.ts';
import { pad } from '../../util/width.ts';
import { grouped, plural } from '../../util/words.ts';
import type { Hint } from '../keys.ts';
import { shortHost, taskName, whyEmpty } from '../labels.ts';
import { span, spread, type Row, type Span } from '../row.ts';
import { clamp } from '../scroll.ts';
import { Table } from './table.ts';

const MARKS: Record<Outcome, string> = {
  skipped: '-',
  ok: '.',
  changed: 'c',
  ignored: 'i',
  rescued: 'r',
  unreachable: 'U',
  failed: 'F',
};

/** The later columns are left out where the window is narrow. */
const COLUMNS: { heading: string; outcome: Outcome }[] = [
  { heading: 'ok', outcome: 'ok' },
  { heading: 'chg', outcome: 'changed' },
  { heading: 'fail', outcome: 'failed' },
  { heading: 'unr', outcome: 'unreachable' },
  { heading: 'skip', outcome: 'skipped' },
  { heading: 'ign', outcome: 'ignored' },
  { heading: 'resc', outcome: 'rescued' },
];
const COLUMN_WIDTH = 5;

const countOf = (host: HostSummary, outcome: Outcome) => host.counts[SEVERITY[outcome]] ?? 0;
const trouble = ({ counts }: HostSummary) => Math.max(SEVERITY.changed, counts.findLastIndex(Boolean));

/** What happened where? */
export class HostOverview extends Table<HostSummary> {
  protected override readonly orders = ['worst first', 'by name', 'most changed'];
  protected override readonly detailShare = 0.16;
  private nameWidth = 0;

  override hints(): Hint[] {
    return [['open', 'only this host'], ...super.hints().slice(1)];
  }

  private get columns(): typeof COLUMNS {
    return COLUMNS.slice(0, this.width >= 110 ? 7 : 4);
  }

  private get stripWidth(): number {
    return Math.floor(this.width * (this.width >= 110 ? 0.22 : 0.16));
  }

  protected title(rows: HostSummary[]): string {
    return `Hosts: ${grouped(rows.length)}`;
  }

  protected makeRows(): HostSummary[] {
    const { scope, run } = this.session;
    const hosts = summariseHosts(scope, this.stripWidth);
    const longest = hosts.reduce((most, { name }) => Math.max(most, shortHost(run, name).length), 0);
    this.nameWidth = clamp(longest, 4, Math.floor(this.width / 4));
    const { compare } = new Intl.Collator('en', { numeric: true });
    const ranks = [trouble, () => 0, (host: HostSummary) => countOf(host, 'changed')];
    const rank = ranks[this.order] ?? trouble;
    return hosts.sort((a, b) => rank(b) - rank(a) || compare(a.name, b.name));
  }

  protected override heading(): Row {
    const counts = this.columns.map(({ heading }) => heading.padStart(COLUMN_WIDTH)).join('');
    return [
      span(`${pad('host', this.nameWidth)}${counts}  ${pad('over the run', this.stripWidth)}  stopped at`, 'dim'),
    ];
  }

  protected row(host: HostSummary, width: number): Row {
    const counts = this.columns.map(({ outcome }) =>
      span(String(countOf(host, outcome)).padStart(COLUMN_WIDTH), countOf(host, outcome) ? outcome : 'dim'),
    );
    const strip = Array.from(host.strip, (cell) =>
      cell ? span(MARKS[outcomeAt(cell - 1)], outcomeAt(cell - 1)) : span(' '),
    );
    const name = span(pad(span(shortHost(this.session.run, host.name)).text, this.nameWidth));
    const left = [name, ...counts, span('  '), ...strip, span(' '.repeat(this.stripWidth - strip.length + 2))];
    return spread(width, left, (room) => (host.stoppedBy ? taskName(host.stoppedBy.task, room) : []));
  }

  protected override details(host: HostSummary): Span[] {
    const { stoppedBy } = host;
    const counts = OUTCOMES.filter((outcome) => countOf(host, outcome)).map(
      (outcome) => `${countOf(host, outcome)} ${outcome} (${MARKS[outcome]})`,
    );
    const cause = stoppedBy && headline(this.session.run.entries.cause(stoppedBy.entry) ?? '');
    const stop: Span[] = stoppedBy ? [{ text: `${nameOf(stoppedBy.task)}: ${cause}`, tone: 'error' }] : [];
    return [{ text: `${hostLabel(host.name)}: ${counts.join(', ')}`, tone: 'strong' }, ...stop];
  }

  protected choose({ name, stoppedBy }: HostSummary): void {
    this.session.setFilter({ hosts: oneHost(name) });
    if (stoppedBy) this.session.goTo(stoppedBy);
    else this.session.closeView();
  }

  protected whyEmpty(): string {
    const { scope, run } = this.session;
    return whyEmpty(
      scope,
      `No host has a result in this log${run.recap?.size ? `; i shows the recap of ${plural(run.recap.size, 'host')}` : ''}.`,
    );
  }
}
