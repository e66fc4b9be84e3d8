import type { ReactNode } from 'react';
import type { Deviation, DeviationKind } from '../../analysis/changes/dry-run-differences.ts';
import { describeKept, DEVIATION_TITLES, remarksOnDeviation } from '../../analysis/changes/words.ts';
import { someHosts } from '../../analysis/host-names.ts';
import { taskLabel, withFilter } from '../../analysis/outcome-words.ts';
import type { DryRunQuery } from '../../analysis/queries.ts';
import { documentOf } from '../../state/document/document.ts';
import { note, paragraph, type Node } from '../../state/document/node.ts';
import type { QueryView } from '../../state/state.ts';
import type { TonedText } from '../../state/tone.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { shareRow } from '../parts/fit.ts';
import { TaskName } from '../parts/labels.tsx';
import { Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';
import { TreeStart } from '../parts/tree.tsx';

const KINDS: Record<DeviationKind, TonedText> = {
  differs: { text: 'DIFFERS', tone: 'failed' },
  'not-promised': { text: 'later only', tone: 'changed' },
  'not-made': { text: 'earlier only', tone: 'warning' },
};
const KIND_WIDTH = 14;

/** The view that compares the changes of two runs, usually to see if a real run did what its dry run predicted. */
export function DryRunComparison({ view, query }: { view: QueryView; query: DryRunQuery }): ReactNode {
  const { store, filter } = useExplorer();
  const { value, status } = useQuery(query);
  return (
    <Table
      view={view}
      title={
        value
          ? `The changes of run ${store.numberOf(value.after)} compared with run ${store.numberOf(value.before)}`
          : 'Comparing changes'
      }
      rows={value?.deviations ?? []}
      textOf={({ kind, location, file, hosts }) =>
        [KINDS[kind].text, taskLabel(location.task), file, ...hosts].join(' ')
      }
      renderRow={(deviation, width) => <DeviationRow deviation={deviation} width={width} />}
      empty={
        value
          ? withFilter(`The logs show no difference in what changed. ${describeKept(value)}`, filter)
          : (status ?? '')
      }
      onOpen={({ location }) => [{ type: 'goTo', location }]}
      targetOf={({ location, hosts }) => ({
        location,
        copy: { text: hosts.join(','), what: plural(hosts.length, 'host name') },
      })}
      renderDetails={(deviation) => (
        <TreeStart
          document={documentOf([...nodesOf(deviation), paragraph(value ? describeKept(value) : '', 'dim')])}
          more="press Enter to see the whole diff"
        />
      )}
      detailShare={0.55}
    />
  );
}

function DeviationRow({
  deviation: { kind, location, hosts },
  width,
}: {
  deviation: Deviation;
  width: number;
}): ReactNode {
  const who = hosts.length > 1 ? plural(hosts.length, 'host') : someHosts(location.task.run, hosts, 1);
  const { mainWidth, remark } = shareRow(width - KIND_WIDTH, who);
  return (
    <>
      <Span tone={KINDS[kind].tone} width={KIND_WIDTH}>
        {KINDS[kind].text}
      </Span>
      <TaskName task={location.task} width={mainWidth} />
      <Span tone="dim">{remark}</Span>
    </>
  );
}

function nodesOf(deviation: Deviation): Node[] {
  const { kind, location, hosts, file, item, promised, made } = deviation;
  const what = [someHosts(location.task.run, hosts, 8), file ?? item].filter(Boolean).join(': ');
  const diff = (key: string, value: string | null): Node[] =>
    value === null ? [] : [{ key, keyTone: 'key', value, form: 'diff' }];
  return [
    paragraph(`${DEVIATION_TITLES[kind]}, on ${what}`, 'strong'),
    ...remarksOnDeviation(deviation).map(note),
    ...diff('earlier run', promised),
    ...diff('later run', made),
  ];
}
