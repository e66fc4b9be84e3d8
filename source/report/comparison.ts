import { lineOf } from '../analysis/bodies.ts';
import {
  CHANGE_KINDS,
  describeChange,
  nameOfChange,
  taskOfChange,
  titleOfKind,
  type Change,
  type Comparison,
} from '../analysis/comparison.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { adviceOnHandlers } from '../analysis/owed.ts';
import { DEVIATION_KINDS, type Deviation, type DryRunDifferences } from '../analysis/changes/dry-run-differences.ts';
import { describeKept, DEVIATION_TITLES, remarksOnDeviation } from '../analysis/changes/words.ts';
import type { Run } from '../store/run.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import type { Store } from '../store/store.ts';
import { atLine, helpContent } from './failures.ts';
import { hostWords, moreContent, roomFor, type Draft, type ReportContent } from './content.ts';
import { caveatsContent, runTitle } from './run-title.ts';

const USUAL_ROOM = { changes: 8, hosts: 3, errorLines: 6, causeLines: 2, deviations: 30, diffLines: 40 };

const bothRuns = (store: Store, title: string, before: Run, after: Run): ReportContent => [
  { kind: 'title', words: [title] },
  { kind: 'item', words: ['Earlier: ', ...runTitle(store, before)] },
  ...caveatsContent(before),
  { kind: 'item', words: ['Later: ', ...runTitle(store, after)] },
  ...caveatsContent(after),
];

export function comparisonContent(store: Store, comparison: Comparison, showsAll: boolean): Draft {
  const { before, after, changes } = comparison;
  const room = roomFor(USUAL_ROOM, showsAll);
  const content: Draft = bothRuns(store, 'What changed', before, after);
  for (const error of fatalErrors(after)) {
    content.push(
      { kind: 'heading', words: ['The later run was stopped by an error'] },
      { kind: 'quote', text: error.text, mostLines: room.errorLines },
      ...helpContent(error),
    );
  }
  for (const kind of CHANGE_KINDS) {
    const all = changes.filter((change) => change.kind === kind);
    if (all.length === 0) continue;
    content.push(
      { kind: 'heading', words: [`${titleOfKind(kind, comparison)}: ${all.length}`] },
      ...all.slice(0, room.changes).flatMap((change) => changeContent(change, room)),
      ...moreContent(all.length, room.changes),
    );
    if (kind === 'handler-pending') content.push({ kind: 'item', words: [adviceOnHandlers(comparison.after)] });
  }
  if (changes.length === 0) content.push({ kind: 'heading', words: ['No task differs'] });
  return content;
}

function changeContent(change: Change, room: typeof USUAL_ROOM): Draft {
  const task = taskOfChange(change);
  if (!task) return [];
  const { run } = task;
  const hosts = hostWords(change.hosts, room.hosts);
  const line: ReportContent = [
    {
      kind: 'item',
      words: [
        { name: nameOfChange(change) },
        `: ${describeChange(change)} on `,
        hosts,
        atLine(run, lineOf(run, change.entry)),
      ],
    },
  ];
  const cause =
    change.kind === 'new-failure' || change.kind === 'still-failing' ? run.entries.cause(change.entry) : null;
  if (cause === null) return line;
  return [
    ...line,
    { kind: 'quote', text: cause, mostLines: room.causeLines },
    ...helpContent({ task, entry: change.entry }),
  ];
}

/** The report on how the later run's changes differ from those of the earlier run, which is usually a dry run. */
export function dryRunContent(store: Store, differences: DryRunDifferences, showsAll: boolean): ReportContent {
  const { before, after, deviations } = differences;
  const room = roomFor(USUAL_ROOM, showsAll);
  const sections = DEVIATION_KINDS.flatMap((kind): ReportContent => {
    const all = deviations.filter((each) => each.kind === kind);
    if (all.length === 0) return [];
    return [
      { kind: 'heading', words: [`${DEVIATION_TITLES[kind]}: ${all.length}`] },
      ...all.slice(0, room.deviations).flatMap((deviation) => deviationContent(deviation, room)),
      ...moreContent(all.length, room.deviations),
    ];
  });
  return [
    ...bothRuns(store, 'The changes of two runs, compared', before, after),
    ...sections,
    {
      kind: 'heading',
      words: [
        (deviations.length === 0 ? 'The logs show no difference in what changed. ' : '') + describeKept(differences),
      ],
    },
  ];
}

function deviationContent(deviation: Deviation, room: typeof USUAL_ROOM): ReportContent {
  const { location, file, item, hosts, promised, made } = deviation;
  const what = file === null ? (item === null ? [] : [', item ', { log: item }]) : [', ', { name: file }];
  const diff = (label: string, text: string | null): ReportContent =>
    text === null
      ? []
      : [
          { kind: 'item', words: [label] },
          { kind: 'diff', text, file, mostLines: room.diffLines },
        ];
  const remarks = remarksOnDeviation(deviation).map((remark) => ` ${remark}`);
  return [
    {
      kind: 'item',
      words: [{ name: nameOf(location.task) }, ...what, ', on ', hostWords(hosts, 3 * room.hosts), '.', ...remarks],
    },
    ...diff('Earlier run:', promised),
    ...diff('Later run:', made),
  ];
}
