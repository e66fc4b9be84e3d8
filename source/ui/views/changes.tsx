import { useMemo, type ReactNode } from 'react';
import { oddOnesFirst, type FileChange } from '../../analysis/changes/changes.ts';
import type { Variant } from '../../analysis/changes/variants.ts';
import {
  describeVariants,
  HOW_TO_GET_DIFFS,
  lacksDiffs,
  oddHosts,
  whyNoChanges,
} from '../../analysis/changes/words.ts';
import { shortHost, someHosts } from '../../analysis/host-names.ts';
import { nameOf, withFilter } from '../../analysis/outcome-words.ts';
import { changesQuery } from '../../analysis/queries.ts';
import type { Target } from '../../state/actions.ts';
import { variantNodes } from '../../state/content/diffs.ts';
import { documentOf } from '../../state/document/document.ts';
import { paragraph } from '../../state/document/node.ts';
import type { QueryView } from '../../state/state.ts';
import type { Location } from '../../store/task.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { foldMark, HostOfGroup, TaskName, WithAside } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { Table, type Fold } from '../parts/table.tsx';
import { TreeStart } from '../parts/tree.tsx';

/** A file's row stands for its rarest variant, and a variant's for its first host. */
interface Row {
  kind: 'file' | 'variant' | 'host';
  change: FileChange;
  variant: Variant;
  location: Location;
  /** The fold that the row heads, or that a host lies in. */
  fold: Fold & { isOpen: boolean };
}

const ORDERS = ['odd ones first', 'in run order'];
const COUNT_WIDTH = 12;
const NAMED_HOSTS = 8;

function rowsOf(changes: readonly FileChange[], isOddFirst: boolean, unfolded: ReadonlySet<number>): Row[] {
  // Ids count in the run's order, so that a fold stays with its row when the order changes.
  const ids = new Map(changes.flatMap((change) => [change, ...change.variants]).map((each, id) => [each, id]));
  const rows: Row[] = [];
  const foldOf = (each: FileChange | Variant) => {
    const id = ids.get(each) ?? 0;
    return { id, head: rows.length, isOpen: unfolded.has(id) };
  };
  for (const change of isOddFirst ? oddOnesFirst(changes) : changes) {
    const [rarest] = change.variants;
    if (!rarest) continue;
    const fileFold = foldOf(change);
    rows.push({ kind: 'file', change, variant: rarest, location: rarest.locations[0], fold: fileFold });
    for (const variant of fileFold.isOpen ? change.variants : []) {
      const fold = foldOf(variant);
      rows.push({ kind: 'variant', change, variant, location: variant.locations[0], fold });
      for (const location of fold.isOpen ? variant.locations : [])
        rows.push({ kind: 'host', change, variant, location, fold });
    }
  }
  return rows;
}

/** What did this run change, or what would it? One row per task and file, which unfolds into variants and hosts. */
export function Changes({ view }: { view: QueryView }): ReactNode {
  const { run, filter } = useExplorer();
  const { value: changes, status } = useQuery(changesQuery);
  const isOddFirst = view.order % ORDERS.length === 0;
  const rows = useMemo(() => rowsOf(changes ?? [], isOddFirst, view.unfolded), [changes, isOddFirst, view.unfolded]);
  const advice = changes && lacksDiffs(changes) ? [paragraph(HOW_TO_GET_DIFFS, 'hint')] : [];
  return (
    <Table
      view={view}
      title={titleOf(changes, run.isCheckMode)}
      rows={rows}
      textOf={textOf}
      renderRow={renderRow}
      empty={status ?? withFilter(whyNoChanges(run), filter)}
      onOpen={({ location }) => [{ type: 'goTo', location }]}
      onKey={({ type }, { change }) => (type === 'zoom' ? [{ type: 'showVariants', change }] : undefined)}
      targetOf={targetOf}
      foldOf={({ fold }) => fold}
      renderDetails={({ variant, change }) => (
        <TreeStart
          document={documentOf([...advice, ...variantNodes(variant, change, NAMED_HOSTS)])}
          more="z shows it all"
        />
      )}
      detailShare={0.55}
      orders={ORDERS}
      hints={[rows.length > 0 && ['toggle', 'variants'], rows.length > 0 && ['zoom', 'all diffs']]}
    />
  );
}

function titleOf(changes: readonly FileChange[] | undefined, isCheckMode: boolean): string {
  const name = isCheckMode ? 'What would change' : 'Changes';
  const differing = changes?.filter(({ variants }) => variants.length > 1).length ?? 0;
  return differing > 0
    ? `${name}: ${differing} of ${changes?.length} ${differing === 1 ? 'differs' : 'differ'} between hosts`
    : name;
}

function renderRow(row: Row, width: number): ReactNode {
  if (row.kind === 'host') return <HostOfGroup location={row.location} indent={6} width={width} />;
  return row.kind === 'file' ? <FileRow row={row} width={width} /> : <VariantRow row={row} width={width} />;
}

function FileRow({ row: { change, fold }, width }: { row: Row; width: number }): ReactNode {
  const { task, file, hostCount, variants } = change;
  const rest = width - 2 - COUNT_WIDTH;
  const [fileWidth, variantsWidth] = [Math.floor(rest * 0.28), Math.floor(rest * 0.36)];
  const [, folder = '', name = ''] = /^(.*\/)?(.+)$/s.exec(file ?? '') ?? [];
  const odd = oddHosts(change);
  return (
    <>
      <Span tone="dim">{foldMark(fold.isOpen)}</Span>
      <WithAside
        tone={file ? 'strong' : 'dim'}
        text={name || '(no file)'}
        aside={fileWidth >= `${name}  ${folder}`.length ? `  ${folder}` : ''}
        width={fileWidth}
      />
      <Span width={COUNT_WIDTH}>{`${plural(hostCount, 'host')} `.padStart(COUNT_WIDTH - 1)}</Span>
      <Span tone={variants.length > 1 ? 'odd' : 'dim'} width={variantsWidth - 1}>
        {describeVariants(change) + (odd.length > 0 ? `: ${someHosts(task.run, odd, 2)}` : '')}
      </Span>{' '}
      <TaskName task={task.first} width={rest - fileWidth - variantsWidth} />
    </>
  );
}

function VariantRow({ row: { change, variant, fold }, width }: { row: Row; width: number }): ReactNode {
  const { hosts, extra, missing } = variant;
  const names = hosts.slice(0, NAMED_HOSTS).map((host) => shortHost(change.task.run, host));
  const [oddLine] = extra.length > 0 ? extra : missing.map((line) => `lacks ${line}`);
  const rest = width - 4 - COUNT_WIDTH;
  const hostsWidth = oddLine === undefined ? rest : Math.floor(rest * 0.4);
  return (
    <>
      <Span tone="dim">{`  ${foldMark(fold.isOpen)}`}</Span>
      <Span width={COUNT_WIDTH}>{plural(hosts.length, 'host')}</Span>
      <Span tone="key" width={hostsWidth - 1}>
        {names.join(', ') + (hosts.length > names.length ? ', …' : '')}
      </Span>{' '}
      <Span tone="odd" width={rest - hostsWidth}>
        {oddLine ?? ''}
      </Span>
    </>
  );
}

function targetOf({ kind, variant, location }: Row): Target {
  if (kind === 'host')
    return { location, copy: { text: location.task.run.hostName(location.entry), what: "the host's name" } };
  if (kind === 'file' && variant.diff !== null) return { location, copy: { text: variant.diff, what: 'the diff' } };
  return { location, copy: { text: variant.hosts.join(','), what: plural(variant.hosts.length, 'host name') } };
}

function textOf({ kind, change, variant, location }: Row): string {
  if (kind === 'host') return location.task.run.hostName(location.entry);
  return kind === 'file' ? `${change.file ?? ''} ${nameOf(change.task)}` : variant.hosts.join(' ');
}
