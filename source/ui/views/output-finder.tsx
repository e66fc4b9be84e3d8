import type { ReactNode } from 'react';
import { shortHost } from '../../analysis/host-names.ts';
import { taskLabel, whyEmpty } from '../../analysis/outcome-words.ts';
import { MOST_HITS, type Hit } from '../../analysis/output-search.ts';
import { scopeOf } from '../../state/selectors.ts';
import type { OutputFinderView, RunState } from '../../state/state.ts';
import type { TonedText } from '../../state/tone.ts';
import { hostLabel } from '../../store/run.ts';
import { cutStart, widthOf } from '../../util/width.ts';
import { plural } from '../../util/words.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { TaskName, WithAside } from '../parts/labels.tsx';
import { shownText, Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';

/** The search of all output. The search itself is a job, in state/jobs/searches.ts. */
export function OutputFinder({ view }: { view: OutputFinderView }): ReactNode {
  const state = useExplorer();
  const numberWidth = String(state.run.source.log?.lineCount ?? '').length;
  return (
    <Table
      view={view}
      title={titleOf(view)}
      rows={view.hits}
      textOf={() => ''}
      renderRow={(hit, width) => <HitRow hit={hit} numberWidth={numberWidth} width={width} />}
      empty={whyNoHits(state, view)}
      onOpen={() => [{ type: 'open' }]}
      detailsOf={(hit) => detailsOf(state, hit)}
      detailShare={0.24}
      hints={[
        ['nextPane', 'search names'],
        ['regex', view.isRegex ? 'use plain text' : 'use a regex'],
      ]}
    />
  );
}

function titleOf({ typed, hits, progress, isRegex }: OutputFinderView): string {
  const title = isRegex ? 'Search all output by regex' : 'Search all output';
  if (!typed) return title;
  const found = (hits.length >= MOST_HITS ? 'the first ' : '') + plural(hits.length, 'line');
  return progress === null ? `${title}: ${found}` : `${title}: searching ${Math.floor(progress * 100)}%, ${found}`;
}

function whyNoHits(state: RunState, { problem, progress, typed }: OutputFinderView): string {
  if (problem) return problem;
  if (progress !== null) return 'Searching… Esc cancels.';
  return typed
    ? whyEmpty(scopeOf(state), 'No line matches.')
    : 'Type what to look for. Case is ignored unless you type a capital letter.';
}

function HitRow({ hit, numberWidth, width }: { hit: Hit; numberWidth: number; width: number }): ReactNode {
  const { line, task, entry } = hit;
  const number = `${line ?? ''} `.padStart(numberWidth + 1);
  const taskWidth = Math.floor(width * 0.28);
  const hostWidth = Math.min(20, Math.floor(width * 0.15));
  const before = ` ${cutStart(shownText(hit.before), Math.floor(width / 8))}`;
  const rest = width - number.length - taskWidth - 1 - hostWidth - widthOf(before);
  return (
    <>
      <Span tone="dim">{number}</Span>
      {task ? (
        <TaskName task={task} width={taskWidth} />
      ) : (
        <Span tone="dim" width={taskWidth}>
          outside any task
        </Span>
      )}{' '}
      <Span tone="key" width={hostWidth}>
        {task && entry ? shortHost(task.run, task.run.hostName(entry)) : ''}
      </Span>
      <Span tone="dim">{before}</Span>
      <WithAside tone="match" text={hit.match} aside={hit.after} width={rest} />
    </>
  );
}

function detailsOf({ store }: RunState, { task, entry, before, match, after }: Hit): TonedText[] {
  const place = task
    ? [
        store.runs.length > 1 && `run ${store.numberOf(task.run)}`,
        taskLabel(task),
        entry && hostLabel(task.run.hostName(entry)),
      ]
    : ['Outside any task'];
  return [
    { text: place.filter(Boolean).join(' · '), tone: 'strong' },
    { text: before + match + after, tone: 'plain' },
  ];
}
