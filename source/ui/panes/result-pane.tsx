import type { ReactNode } from 'react';
import { lineOf } from '../../analysis/bodies.ts';
import { shortHost } from '../../analysis/host-names.ts';
import { OUTCOME_WORDS, taskLabel } from '../../analysis/outcome-words.ts';
import { isFieldId, jqOf, pathOfId } from '../../state/document/node.ts';
import { rowAtCursor } from '../../state/document/rows.ts';
import { inside, type Slot } from '../../state/panes/layout.ts';
import { itemOfPath, resultFormat } from '../../state/panes/result.ts';
import { isOnOverview } from '../../state/selectors.ts';
import type { RunState } from '../../state/state.ts';
import { countedLine } from '../../store/source.ts';
import type { Location } from '../../store/task.ts';
import { cut, cutStart, widthOf } from '../../util/width.ts';
import { useExplorer } from '../hooks/use-explorer.ts';
import { shareWidth } from '../parts/fit.ts';
import { Pane } from '../parts/pane.tsx';
import { shownText } from '../parts/span.tsx';
import { describePosition, Tree } from '../parts/tree.tsx';
import { usePane } from './use-pane.ts';

const SEPARATOR = ' · ';

/** The columns that the border's corner and the spaces around a title take. */
const TITLE_MARGINS = 4;

/** The pane that shows the selected result. state/content/result.ts decides what goes into its document. */
export function ResultPane({ slot }: { slot: Slot }): ReactNode {
  const state = useExplorer();
  const pane = usePane('result');
  const { document } = state.result;
  const location = state.result.location?.entry ? state.result.location : null;
  const room = inside(slot).width - TITLE_MARGINS;
  const title = location ? titleOf(state, location, pane.title, room) : isOnOverview(state) ? '4 Overview' : pane.title;

  // Each fact follows the title if it fits whole. A zoomed pane also names the task, since no other pane is visible.
  const line = location && countedLine(state.run.source, lineOf(state.run, location.entry));
  const task = location && state.panes.isZoomed && cut(shownText(taskLabel(location.task)), 50);
  const facts = [
    task && SEPARATOR + OUTCOME_WORDS[state.run.entries.outcome(location.entry)],
    describePosition(document, resultFormat(state)),
    task && SEPARATOR + task,
    line && `${SEPARATOR}log line ${line}`,
  ];
  let detail = '';
  for (const fact of facts) if (fact && widthOf(title + detail + fact) <= room) detail += fact;
  return (
    <Pane {...pane} slot={slot} title={title} detail={detail}>
      <Tree document={document} pane="result" />
    </Pane>
  );
}

/** The cursor's path. After a step to another host, the cursor can be at a field that this result lacks. */
function pathOfCursor(state: RunState): string {
  const { cursor } = state.result.document;
  const branch = rowAtCursor(state.result.document, resultFormat(state))?.branch;
  const path = branch && jqOf(branch);
  const isMissing = isFieldId(cursor.id) && pathOfId(cursor.id) !== path;
  return isMissing ? `${pathOfId(cursor.id)} (not here)` : (path ?? '');
}

/** The pane's title, with the host, the loop item and the cursor's path. If they do not fit, the longest is cut. */
function titleOf(state: RunState, { task: { run }, entry }: Location, name: string, room: number): string {
  const { entries } = run;
  const path = pathOfCursor(state);
  const item = itemOfPath(entries, entry, path) ?? (state.result.isJson ? entry : entries.culprit(entry));
  const label = entries.resultOf(item) === item ? '' : `item ${entries.label(item) || '(no label)'}`;
  const lead = state.result.isJson ? `${name} as JSON` : name;
  const parts = [shortHost(run, run.hostName(entry)), label, path].filter(Boolean).map(shownText);
  const widths = shareWidth(parts.map(widthOf), room - lead.length - parts.length * SEPARATOR.length);
  const fitted = parts.map((part, index) =>
    (path && index === parts.length - 1 ? cutStart : cut)(part, widths[index] ?? 0),
  );
  return [lead, ...fitted].join(SEPARATOR);
}
