import { hostLabel } from '../../store/run.ts';
import { hostPattern, oneHost, type HostFilter } from '../../analysis/filter.ts';
import { failedHosts } from '../../diagnosis/verdict.ts';
import { plural } from '../../util/words.ts';
import type { Hint } from '../keys.ts';
import { Prompt } from '../prompt.ts';
import { span, type Row } from '../row.ts';
import { Table } from './table.ts';

interface Choice {
  filter: HostFilter | null;
  row: Row;
}

/** Narrows the hosts as the user types. Enter takes one host, or all that the pattern matches. */
export class HostPicker extends Table<Choice> {
  override prompt = new Prompt('@', () => {
    this.index = 0;
    this.invalidate();
  });

  override hints(): Hint[] {
    return [
      ['open', 'filter'],
      ['back', 'cancel'],
    ];
  }

  protected title(): string {
    return 'Filter by host: a part of a name, or web*,!web3';
  }

  protected makeRows(): Choice[] {
    const { run } = this.session;
    const typed = this.prompt.text.trim();
    const pattern = hostPattern(typed);
    const failed = new Set(failedHosts(run));
    const matching = run.hosts.all.filter((host) => pattern.matches(host));
    const choiceOf = (host: string): Choice => ({
      filter: oneHost(host),
      row: [span(failed.has(host) ? 'FAILED  ' : ' '.repeat(8), 'failed'), span(hostLabel(host))],
    });
    const all = {
      filter: typed ? pattern : null,
      row: [
        span(' '.repeat(8)),
        span(typed ? `all ${plural(matching.length, 'host')} that match` : 'all hosts', 'strong'),
      ],
    };
    const others = matching
      .filter((host) => !typed || host !== typed)
      .sort((a, b) => Number(failed.has(b)) - Number(failed.has(a)));
    const exact = others.length < matching.length ? [choiceOf(typed)] : [];
    return [...exact, ...(matching.length > 1 || !typed ? [all] : []), ...others.map(choiceOf)];
  }

  protected row({ row }: Choice): Row {
    return row;
  }

  protected choose({ filter }: Choice): void {
    this.session.closeView();
    this.session.setFilter({ hosts: filter });
  }

  protected whyEmpty(): string {
    return 'No host of this run matches.';
  }
}
