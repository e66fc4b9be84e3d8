import { groupFailures } from '../analysis/failure-groups.ts';
import { NO_FILTER } from '../analysis/filter.ts';
import type { Fleet, FleetHost } from '../analysis/hosts/fleet.ts';
import type { HostSummary } from '../analysis/hosts/overview.ts';
import { describeStates, stateWord } from '../analysis/hosts/words.ts';
import { describeOutcome, nameOf, playbookName } from '../analysis/outcome-words.ts';
import { describeOwed, owedAt } from '../analysis/owed.ts';
import { describeArguments } from '../analysis/run-arguments.ts';
import { Scope } from '../analysis/scope.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import { isFailure } from '../store/outcome.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { atOnce } from '../util/incremental.ts';
import { minuteOf, secondOf } from '../util/time.ts';
import { plural, someOf } from '../util/words.ts';
import { errorsContent } from './failures.ts';
import { hostWords, item, moreContent, roomFor, type Draft, type ReportContent, type Words } from './content.ts';
import { owedContent, resumedContent } from './owed.ts';
import { caveatsContent } from './run-title.ts';

const USUAL_ROOM = { rows: 50, hosts: 10, changes: 10, causes: 8, causeLines: 4, errorLines: 14 };
type Room = typeof USUAL_ROOM;

/** The report on several runs of a deployment: the state of each host after them all, and what each run did. */
export function fleetContent(store: Store, scopes: readonly Scope[], fleet: Fleet, showsAll: boolean): Draft {
  const room = roomFor(USUAL_ROOM, showsAll);
  const last = scopes.at(-1);
  if (!last) return [];
  const facts = [describeStates(fleet.hosts) || 'no host to show', describeOwed(owedAt(store, last.run))];
  const others = scopes.length - fleet.runs.length;
  const omitted = `This leaves out ${plural(others, 'dry or earlier run')}. Use --run to see one run by itself.`;
  return [
    {
      kind: 'title',
      words: [
        { name: playbookName(last.run) ?? '' },
        `, after ${plural(fleet.runs.length, 'run')}: ${facts.filter(Boolean).join('; ')}`,
      ],
    },
    ...tableContent(store, fleet.hosts, room),
    ...owedContent(store, last, room.hosts, true),
    ...fleet.runs.flatMap(({ run, hosts }) =>
      runContent(store, new Scope(run, { ...NO_FILTER, hosts: last.filter.hosts }), hosts, room),
    ),
    ...(others > 0
      ? [{ kind: 'line', words: [] as Words } as const, { kind: 'line', words: [omitted] as Words } as const]
      : []),
  ];
}

/** The table of hosts. Hosts whose cells are all the same share a row. */
function tableContent(store: Store, hosts: readonly FleetHost[], room: Room): ReportContent {
  const cellsOf = ({ state, latest, time, owed }: FleetHost) => {
    const task = latest?.summary.failure?.task ?? latest?.summary.lastTask;
    const when = latest && time ? `${minuteOf(time)}, run ${store.numberOf(latest.run)}` : '';
    return [stateWord(state), when, task ? nameOf(task) : '', owed.map(({ name }) => name).join(', ')] as const;
  };
  const groups = [...groupBy(hosts, (host) => JSON.stringify(cellsOf(host))).values()];
  const rows = groups.slice(0, room.rows).map((same): Words[] => {
    const [state, when, ...names] = cellsOf(same[0]);
    return [[namesOf(same, room)], [state], [when], ...names.map((name) => (name === '' ? [] : [{ name }]))];
  });
  const columns = ['Hosts', 'Latest outcome', 'When', 'Last task', 'Still owed'];
  return rows.length > 0 ? [{ kind: 'table', columns, rows }, ...moreContent(groups.length, room.rows)] : [];
}

const namesOf = (hosts: readonly { host: string }[], room: Room) =>
  hostWords(
    hosts.map(({ host }) => host),
    room.hosts,
  );

function runContent(store: Store, scope: Scope, hosts: readonly HostSummary[], room: Room): Draft {
  const { run } = scope;
  const heading: Words = [
    `Run ${store.numberOf(run)}, started ${minuteOf(run.started ?? '')}: ${describeOutcome(run)}`,
  ];
  const causes = atOnce(groupFailures(scope)).filter(({ outcome }) => isFailure(outcome));
  const resumed = resumedContent(scope, room.hosts).flatMap((part) =>
    part.kind === 'item' ? item('Run by --resume: ', ...part.words) : [],
  );
  return [
    { kind: 'heading', words: heading },
    item('Options: ', { name: describeArguments(run) || 'none' }),
    ...caveatsContent(run),
    ...resumed,
    ...causes.slice(0, room.causes).flatMap(({ first, hosts: own, outcome, cause }): ReportContent => {
      const time = run.entries.timing(run.entries.resultOf(first.entry))?.started;
      const lead = `${time ? `${secondOf(time)}: ` : ''}${outcome.toUpperCase()} on `;
      return [
        item(lead, hostWords(own, room.hosts), ', in ', { name: nameOf(first.task) }),
        { kind: 'quote', text: cause, mostLines: room.causeLines },
      ];
    }),
    ...moreContent(causes.length, room.causes),
    ...changesContent(run, hosts, room),
    ...errorsContent(run, room.errorLines),
  ];
}

/** The changes that were made on the hosts that did not finish. */
function changesContent(run: Run, hosts: readonly HostSummary[], room: Room): ReportContent {
  const halfWay = statusOf(run) === 'ok' ? [] : hosts.filter(({ state }) => state !== 'finished');
  const changesOf = ({ changes }: HostSummary) => someOf([...new Set(changes.map(nameOf))], room.changes);
  const groups = [...groupBy(halfWay, changesOf)].filter(([changes]) => changes !== '');
  return [
    ...groups
      .slice(0, room.rows)
      .map(([name, same]) => item('Changed on ', namesOf(same, room), ', which did not finish: ', { name })),
    ...moreContent(groups.length, room.rows),
  ];
}
