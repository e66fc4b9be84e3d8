import { adviceOn, describeOwedItem, owedAt, type Owed } from '../analysis/owed.ts';
import type { Scope } from '../analysis/scope.ts';
import { resumedHandlers } from '../analysis/why-unpaid.ts';
import { deploymentOf } from '../diagnosis/deployment.ts';
import { endingOf } from '../diagnosis/ending/ending.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { plural } from '../util/words.ts';
import { hostWords, item, type ReportContent } from './content.ts';

// The parts of a report that tell which handlers and tasks the hosts still need.

/** The last run of each deployment in a report. The ledger's open handlers and tasks are listed under these runs. */
export const lastOfDeployments = (scopes: readonly Scope[]): Set<Run> =>
  new Set(new Map(scopes.map(({ run }) => [deploymentOf(run), run])).values());

/**
 * The handlers and tasks that hosts still need. Those from the ledger are listed once, under the run for which `isLast`
 * is true. With no ledger, each run lists what it left undone itself.
 */
export function owedContent(store: Store, scope: Scope, mostHosts: number, isLast: boolean): ReportContent {
  const { run } = scope;
  const all = run.record?.debts && !isLast ? [] : owedAt(store, run);
  const shown = all.flatMap((owed) => {
    const hosts = owed.hosts.filter((host) => scope.hasHostNamed(host));
    return hosts.length > 0 && (run.record?.debts || owed.since === null) ? { ...owed, hosts } : [];
  });
  const sections = groupBy(
    shown,
    (owed) => `${owed.kind} ${owed.key === null} ${owed.kind === 'handler' && owed.since !== null}`,
  );
  return [...sections.values()].flatMap((own): ReportContent => [
    { kind: 'heading', words: [titleOf(run, own)] },
    ...own.flatMap((owed) => [item(...describeOwedItem(owed, mostHosts)), ...(owed.why ? [item(...owed.why)] : [])]),
    item(adviceOn(own[0])),
    ...(own[0].key !== null && (own[0].kind === 'task' || own[0].since !== null) ? [item(HOW_TO_MARK)] : []),
  ]);
}

const HOW_TO_MARK =
  'If you have dealt with it yourself, run playbill in this folder, press H, select the host and press X.';

function titleOf(run: Run, own: readonly [Owed, ...Owed[]]): string {
  const [{ kind, since }] = own;
  const count = plural(new Set(own.map(({ name }) => name)).size, kind);
  if (kind === 'task') return `${count} to check by hand`;
  if (since !== null) return `${count} still owed from an earlier run`;
  return `${count} notified and ${endingOf(run).isOver() ? 'never run' : 'not run by the end of the log'}`;
}

export function resumedContent({ run }: Scope, mostHosts: number): ReportContent {
  const handlers = [...resumedHandlers(run)];
  if (handlers.length === 0) return [];
  return [
    { kind: 'heading', words: [`--resume ran ${plural(handlers.length, 'handler')} that an earlier run had lost`] },
    ...handlers.map(([name, hosts]) => item({ name }, ', on ', hostWords(hosts, mostHosts))),
  ];
}
