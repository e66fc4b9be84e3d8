import type { ReactNode } from 'react';
import type { Field } from '../../analysis/field/field-search.ts';
import { shortHost } from '../../analysis/host-names.ts';
import { documentOf } from '../../state/document/document.ts';
import { summariseValue } from '../../state/document/value-summary.ts';
import { paragraph } from '../../state/document/node.ts';
import type { FieldFinderView } from '../../state/state.ts';
import { isContainer } from '../../util/json-as-written.ts';
import { memoLast } from '../../util/memo.ts';
import { cutStart, widthOf } from '../../util/width.ts';
import { MatchContext } from '../parts/matched.tsx';
import { shownText, Span } from '../parts/span.tsx';
import { Table } from '../parts/table.tsx';
import { TreeStart } from '../parts/tree.tsx';

const TOO_LARGE = 'This result is too large to list fully, but you can type any exact path.';

/** How many of the first matches are measured to choose the width of the path column. */
const MEASURED_PATHS = 40;

const previewOf = memoLast(({ path, value, written }: Field) =>
  documentOf([paragraph(path, 'strong'), { key: 'value', keyTone: 'dim', value, written, path: [] }]),
);

/** The finder that `.` opens: the selected result's fields and values. The search is in state/jobs/searches.ts. */
export function FieldFinder({ view }: { view: FieldFinderView }): ReactNode {
  const { location, search, remark, fields, typed } = view;
  const { run } = location.task;
  const widest = Math.max(0, ...fields.slice(0, MEASURED_PATHS).map(({ path }) => widthOf(shownText(path))));
  const notice = search && (search.isWhole ? remark : TOO_LARGE);
  const nothing = search ? `No field matches. ${notice ?? ''}` : (remark ?? 'Reading the result…');
  return (
    <Table
      view={view}
      title={`Go to a field of ${shortHost(run, run.hostName(location.entry))}'s result`}
      promptLabel="."
      summary={notice ? { text: notice, tone: 'dim' } : undefined}
      rows={fields}
      textOf={({ path }) => path}
      renderRow={(field, width) => (
        <FieldRow field={field} pathWidth={Math.min(Math.max(widest, 20), Math.floor(width * 0.62))} width={width} />
      )}
      empty={nothing}
      onOpen={() => [{ type: 'open' }]}
      renderDetails={(field) => <TreeStart document={previewOf(field)} more="press Enter to see the rest" />}
      detailShare={0.25}
      hints={[fields.length > 0 && typed !== '' && ['nextPane', 'complete the path']]}
    />
  );
}

function FieldRow({ field, pathWidth, width }: { field: Field; pathWidth: number; width: number }): ReactNode {
  const { path, value } = field;
  const tone = isContainer(value) ? 'dim' : typeof value === 'string' ? 'plain' : 'constant';
  return (
    <>
      <Span tone="key" width={pathWidth + 2}>
        {cutStart(shownText(path), pathWidth)}
      </Span>
      <MatchContext value={null}>
        <Span tone={tone} width={width - pathWidth - 2}>
          {summariseValue(field)}
        </Span>
      </MatchContext>
    </>
  );
}
