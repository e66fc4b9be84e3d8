import type { ReactNode } from 'react';
import { taskLabel, whyEmpty } from '../../analysis/outcome-words.ts';
import type { WarningGroup } from '../../analysis/warnings.ts';
import { warningsQuery } from '../../analysis/queries.ts';
import { hintForMessage } from '../../diagnosis/hints.ts';
import type { Target } from '../../state/actions.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { TableView } from '../../state/state.ts';
import { labelledText, type Paragraph } from '../../state/tone.ts';
import type { Run } from '../../store/run.ts';
import { countedLine } from '../../store/source.ts';
import { plural, someOf } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { useQuery } from '../hooks/use-query.ts';
import { Span } from '../parts/span.tsx';
import { copyOf, Table } from '../parts/table.tsx';

const NO_WARNINGS =
  'This log has no warnings. Ansible prints them to standard error, so a log that was saved without 2>&1 lacks them.';

const NONE_SO_FAR = 'The results fetched so far have no warnings. The rest may have some.';

/** The warnings view (`W`), which lists Ansible's warnings and deprecations. */
export function Warnings({ view }: { view: TableView }): ReactNode {
  const state = useExplorer();
  const { value: groups = [], status } = useQuery(warningsQuery);
  const unfetched = state.run.unfetchedBodies > 0 && `${plural(state.run.unfetchedBodies, 'result')} not fetched`;
  const targetOf = (group: WarningGroup): Target => ({
    copy: copyOf(detailsOf(state.run, group)),
    location: group.tasks[0] ? { task: group.tasks[0], entry: 0 } : null,
    place: { run: state.run, line: group.first.line ?? group.tasks[0]?.line ?? null },
  });
  return (
    <Table
      view={view}
      title={
        status === null ? `Warnings: ${groups.length}${unfetched ? ` so far, with ${unfetched}` : ''}` : 'Warnings'
      }
      rows={groups}
      textOf={({ first }) => `${first.kind} ${first.text}`}
      renderRow={(group, width) => <WarningRow group={group} width={width} />}
      empty={status ?? (unfetched ? NONE_SO_FAR : whyEmpty(scopeOf(state), NO_WARNINGS))}
      onOpen={(group) => {
        const target = targetOf(group);
        return [target.location ? { type: 'goTo', location: target.location } : { type: 'openRawLog', target }];
      }}
      targetOf={targetOf}
      detailsOf={(group) => detailsOf(state.run, group)}
      notesOf={notesOf}
      detailShare={0.35}
    />
  );
}

function WarningRow({ group: { first, count }, width }: { group: WarningGroup; width: number }): ReactNode {
  const times = `${count}x  `.padStart(6);
  return (
    <>
      <Span tone={first.kind === 'error' ? 'error' : 'warning'} width={12}>
        {first.kind}
      </Span>
      <Span tone="dim">{times}</Span>
      <Span width={width - 12 - times.length}>{first.text}</Span>
    </>
  );
}

function notesOf({ first }: WarningGroup): Paragraph[] {
  const hint = hintForMessage(first.text);
  return hint === null ? [] : [labelledText('Hint', 'key', hint)];
}

function detailsOf({ source }: Run, { first, tasks }: WarningGroup): Paragraph[] {
  const line = countedLine(source, first.line);
  const where = tasks.length > 0 ? someOf([...new Set(tasks.map(taskLabel))], 4) : 'Outside any task';
  return [
    { text: where + (line === null ? '' : `, log line ${line}`), tone: 'strong' },
    { text: first.text, tone: 'plain' },
  ];
}
