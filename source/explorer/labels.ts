import { nameOf } from '../analysis/outcome-words.ts';
import { describeFilter } from '../analysis/filter.ts';
import type { Scope } from '../analysis/scope.ts';
import { splitRole } from '../analysis/timings.ts';
import type { Outcome } from '../store/outcome.ts';
import { hostLabel, type Run } from '../store/run.ts';
import type { Task } from '../store/task.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import { printable } from '../util/printable.ts';
import { widthOf, wrap } from '../util/width.ts';
import { rowWidth, span, type Row, type Span, type Tone } from './row.ts';

/** Words, so that no status depends on colour. */
export const OUTCOME_WORDS: Record<Outcome, string> = {
  skipped: 'skipped',
  ok: 'ok',
  changed: 'changed',
  ignored: 'ignored',
  rescued: 'rescued',
  unreachable: 'UNREACH',
  failed: 'FAILED',
};

export const outcomeCell = (outcome: Outcome | null): Span =>
  outcome ? span(OUTCOME_WORDS[outcome].padEnd(8), outcome) : span('-'.padEnd(8), 'dim');

export const toneOfRun = (run: Run): Tone =>
  (({ ok: 'ok', failed: 'failed', incomplete: 'warning' }) as const)[statusOf(run)];

/** The role gives way before the name does. */
export function taskName(task: Task, width: number): Row {
  const { role, rest } = splitRole(printable(nameOf(task)));
  const name = [span(rest), span(task.isHandler ? ' (handler)' : '', 'dim')];
  const whole = [span(role ? `${role} : ` : '', 'dim'), ...name];
  return rowWidth(whole) <= width ? whole : name;
}

const domains = new WeakMap<Run, { hosts: number; domain: string }>();

/** The end that all of a run's dotted names share, such as `.compute-1.amazonaws.com`. */
function sharedDomain(run: Run): string {
  const known = domains.get(run);
  if (known?.hosts === run.hosts.all.length) return known.domain;
  const dotted = run.hosts.all.filter((host) => /\.[a-z][^.]*$/i.test(host));
  let domain = dotted[0]?.replace(/^[^.]*/, '') ?? '';
  for (const host of dotted) while (!host.endsWith(domain)) domain = domain.replace(/^\.[^.]*/, '');
  domains.set(run, { hosts: run.hosts.all.length, domain });
  return domain;
}

export function shortHost(run: Run, host: string): string {
  const domain = sharedDomain(run);
  return hostLabel(domain && host.endsWith(domain) ? host.slice(0, -domain.length) : host);
}

/** The shared domain gives way before the name does. */
export const hostName = (run: Run, host: string, width: number): string =>
  widthOf(host) <= width ? hostLabel(host) : shortHost(run, host);

/** Our own words, for a pane that has nothing else to show. */
export const note = (text: string, width: number): Row[] =>
  wrap(printable(text), Math.max(2, width - 2)).map((line) => [span(` ${line}`, 'dim')]);

/** Why a list is empty: because of the filters, if there are any. */
export function whyEmpty(scope: Scope, otherwise: string): string {
  return scope.isNarrowed
    ? `Nothing here matches ${describeFilter(scope.filter).join(' and ')}. Esc clears a filter.`
    : otherwise;
}
