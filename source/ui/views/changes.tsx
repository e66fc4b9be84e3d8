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
import { byHost, someHosts } from '../../analysis/host-names.ts';
import { taskLabel, withFilter } from '../../analysis/outcome-words.ts';
import { changesQuery } from '../../analysis/queries.ts';
import type { Target } from '../../state/actions.ts';
import { variantNodes } from '../../state/content/diffs.ts';
import { documentOf } from '../../state/document/document.ts';
import { paragraph } from '../../state/document/node.ts';
import type { QueryView } from '../../state/state.ts';
import type { Location } from '../../store/task.ts';
import { cut, cutStart, widthOf } from '../../util/width.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { WIDEST_ROW } from '../parts/fit.ts';
import { foldMark, HostOfGroup, TaskName } from '../parts/labels.tsx';
import { shownText, Span } from '../parts/span.tsx';
import { Table, type Fold } from '../parts/table.tsx';
import { TreeStart } from '../parts/tree.tsx';

/** A row of the changes view. Keys on a file's row act on its rarest variant, and on a variant's row its first host. */
interface Row {
  kind: 'file' | 'variant' | 'host';
  change: FileChange;
  variant: Variant;
  location: Location;
  /** The fold that the row heads. For a host, the fold of its variant. */
  fold: Fold & { isOpen: boolean };
}

const ORDERS = ['rarest first', 'in run order'];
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
      for (const location of fold.isOpen ? byHost(change.task.run, variant.locations) : [])
        rows.push({ kind: 'host', change, variant, location, fold });
    }
  }
  return rows;
}

/** The changes view (`D`): one row for each task and file, which unfolds into variants and then hosts. */
export function Changes({ view }: { view: QueryView }): ReactNode {
  const { run, filter } = useExplorer();
  const { value: changes, status } = useQuery(changesQuery);
  const isOddFirst = view.order % ORDERS.length === 0;
  const rows = useMemo(() => rowsOf(changes ?? [], isOddFirst, view.unfolded), [changes, isOddFirst, view.unfolded]);
  const advice = changes && lacksDiffs(changes) ? [paragraph(HOW_TO_GET_DIFFS, 'dim')] : [];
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
          document={documentOf([...variantNodes(variant, change, NAMED_HOSTS), ...advice])}
          more="press z to see all diffs"
        />
      )}
      detailShare={0.55}
      orders={ORDERS}
      hints={[rows.length > 0 && ['toggle', 'list variants'], rows.length > 0 && ['zoom', 'all diffs']]}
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

/** The row of one change. The file comes first if there is one, and then the task. */
function FileRow({ row: { change, fold }, width }: { row: Row; width: number }): ReactNode {
  const { task, file, hostCount, variants } = change;
  const rest = Math.min(width, WIDEST_ROW) - 2 - COUNT_WIDTH;
  const odd = oddHosts(change);
  const rarest = odd.length > 0 ? `: ${someHosts(task.run, odd, 2)}` : '';
  const differs =
    variants.length > 1 ? cut(shownText(` ${describeVariants(change)}${rarest}`), Math.floor(rest * 0.4)) : '';
  const room = rest - widthOf(differs);
  const path = file === null ? '' : `${cutStart(shownText(file), Math.floor(room * 0.55))}  `;
  return (
    <>
      <Span tone="dim">{foldMark(fold.isOpen)}</Span>
      <Span tone="strong">{path}</Span>
      <TaskName task={task.first} width={room - widthOf(path)} />
      <Span tone="odd">{differs}</Span>
      <Span tone="dim">{plural(hostCount, 'host').padEnd(7).padStart(COUNT_WIDTH)}</Span>
    </>
  );
}

function VariantRow({ row: { change, variant, fold }, width }: { row: Row; width: number }): ReactNode {
  const { hosts, extra, missing } = variant;
  const [oddLine] = extra.length > 0 ? extra : missing.map((line) => `lacks ${line}`);
  const rest = width - 4 - COUNT_WIDTH;
  const hostsWidth = oddLine === undefined ? rest : Math.floor(rest * 0.4);
  return (
    <>
      <Span tone="dim">{`  ${foldMark(fold.isOpen)}`}</Span>
      <Span width={COUNT_WIDTH}>{plural(hosts.length, 'host')}</Span>
      <Span width={hostsWidth - 1}>{someHosts(change.task.run, hosts, NAMED_HOSTS)}</Span>{' '}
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
  return kind === 'file' ? `${change.file ?? ''} ${taskLabel(change.task)}` : variant.hosts.join(' ');
}
