import { fitMarks, legendOf, marksOf, secondsOf, type GridRow } from '../analysis/history/grid.ts';
import {
  isStale,
  type Finding,
  type FindingKind,
  type History,
  type PlaybookHistory,
} from '../analysis/history/model.ts';
import {
  describeFinding,
  describeFrequency,
  describeRun,
  describeSpan,
  remarksOnHistory,
  subjectOf,
} from '../analysis/history/words.ts';
import { nameOf } from '../analysis/outcome-words.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { didNothing, statusOf } from '../diagnosis/verdict.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { duration, plural, someOf } from '../util/words.ts';
import { hostWords, item, moreContent, roomFor, type ReportContent, type Words } from './content.ts';
import { caveatsContent, runTitle } from './run-title.ts';

const USUAL_ROOM = { findings: 20, hosts: 5, causes: 3, causeLines: 3, cells: 50, runs: 5 };
type Room = typeof USUAL_ROOM;

const TITLES: Record<FindingKind, string> = {
  failing: 'Failing',
  'now-skipped': 'Now skipped',
  'host-missing': 'Host missing',
  'run-missing': 'Run missing',
  flaky: 'Flaky',
  slower: 'Slower',
  'always-changed': 'Always changed',
  fixed: 'Fixed',
};

const titleOf = (finding: Finding) => (isStale(finding) ? 'Failed when it last ran' : TITLES[finding.kind]);

/** The `--history` report. Each playbook gets its runs' outcomes, its findings, and a grid of the tasks with one. */
export function historyContent(store: Store, { playbooks, findings }: History, showsAll: boolean): ReportContent {
  const room = roomFor(USUAL_ROOM, showsAll);
  if (playbooks.length === 0) return [{ kind: 'line', words: ['No task in any run matches.'] }];
  return playbooks.flatMap((playbook): ReportContent => {
    const own = findings.filter((finding) => finding.playbook === playbook);
    const notable = new Set(own.map(({ task }) => task));
    const tasks = playbook.tasks.filter((task) => showsAll || notable.has(task));
    const nothing: ReportContent = [
      {
        kind: 'heading',
        words: [
          playbook.tasks.length > 0
            ? 'No findings: no task is failing, flaky, slower, always changed or fixed, and nothing has stopped running'
            : 'These runs have no named task to compare',
        ],
      },
    ];
    return [
      ...runsContent(store, playbook, room),
      ...(own.length > 0
        ? [...groupBy(own, titleOf)].flatMap(([title, same]) => findingsContent(store, title, same, room))
        : nothing),
      ...gridContent(
        playbook,
        tasks.map((task) => ({ playbook, task })),
        room,
      ),
    ];
  });
}

function runsContent(store: Store, playbook: PlaybookHistory, room: Room): ReportContent {
  const { title, runs } = playbook;
  const last = runs.at(-1);
  if (!last) return [];
  const listed = (label: string, some: typeof runs): ReportContent => {
    const newest = some.toReversed().map((run) => describeRun(store, run));
    return some.length > 0 ? [item(`${label} ${plural(some.length, 'run')}: ${someOf(newest, room.runs)}`)] : [];
  };
  return [
    { kind: 'title', words: ['History of ', { name: title }, `: ${describeSpan(runs)}`] },
    item('Last: ', ...runTitle(store, last)),
    ...caveatsContent(last),
    // An error that stops Ansible belongs to no task, and so to no finding.
    ...fatalErrors(last).map(({ text }) => ({ kind: 'quote', text, mostLines: room.causeLines }) as const),
    ...listed(
      'Failed in',
      runs.filter((run) => statusOf(run) === 'failed'),
    ),
    ...listed(
      'Incomplete in',
      runs.filter((run) => statusOf(run) === 'incomplete'),
    ),
    ...listed('NO HOST matched or ran anything in', runs.filter(didNothing)),
    ...remarksOnHistory(playbook).map((remark) => item(remark)),
  ];
}

function findingsContent(store: Store, title: string, findings: Finding[], room: Room): ReportContent {
  const content = findings
    .slice(0, room.findings)
    .flatMap((finding): ReportContent => [
      { kind: 'heading', words: [`${title}: `, { name: subjectOf(finding) }] },
      item(
        ...(finding.hosts.length > (finding.task ? 0 : 3) ? ['On ', hostWords(finding.hosts, room.hosts), '. '] : []),
        describeFinding(store, finding),
      ),
      ...finding.causes
        .slice(0, room.causes)
        .flatMap((group): ReportContent => [
          item(`${describeFrequency(group)}, on `, hostWords(group.hosts, room.hosts), ':'),
          { kind: 'quote', text: group.cause, mostLines: room.causeLines },
        ]),
      ...moreContent(finding.causes.length, room.causes),
    ]);
  const rest = findings.length - room.findings;
  return rest > 0
    ? [...content, { kind: 'heading', words: [`${title}: ${plural(rest, 'more finding')}; --all shows every one`] }]
    : content;
}

function gridContent(playbook: PlaybookHistory, rows: GridRow[], room: Room): ReportContent {
  const cellsOf = (row: GridRow): Words[] => {
    const marks = fitMarks(marksOf(row), room.cells).map(({ text }) => text);
    const times = secondsOf(row).filter((seconds) => seconds !== null);
    const name = row.task ? { name: nameOf(row.task.latest) } : 'The whole run';
    // The marks are in brackets, so that a blank at either end can be seen.
    return [[name], [{ hosts: `[${marks.join('')}]` }], [duration(times[0] ?? null)], [duration(times.at(-1) ?? null)]];
  };
  const hidden = playbook.tasks.length - rows.length;
  return [
    {
      kind: 'table',
      columns: ['Task', 'Runs, oldest first', 'First duration', 'Last duration'],
      rows: [{ playbook }, ...rows].map(cellsOf),
    },
    ...legendOf(playbook.runs.length > room.cells).map((line): ReportContent[number] => ({
      kind: 'line',
      words: [{ hosts: line }],
    })),
    ...(hidden > 0
      ? [
          {
            kind: 'line',
            words: [`${plural(hidden, 'more task')} with no finding; --all shows every one.`],
          } satisfies ReportContent[number],
        ]
      : []),
  ];
}
