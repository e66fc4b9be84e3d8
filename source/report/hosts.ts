import { lineOf } from '../analysis/bodies.ts';
import { groupFailures } from '../analysis/failure-groups.ts';
import type { SharedTraits } from '../analysis/hosts/in-common.ts';
import { chosenHost, resultsOfHost, type HostSummary } from '../analysis/hosts/overview.ts';
import { describeStates, describeTrait, explainState, IN_COMMON, stateWord } from '../analysis/hosts/words.ts';
import { describeItems, nameOf, outcomeWord } from '../analysis/outcome-words.ts';
import type { Scope } from '../analysis/scope.ts';
import { endingOf, HOST_STATES } from '../diagnosis/ending/ending.ts';
import { isFailure } from '../store/outcome.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { plain } from '../util/sentence.ts';
import { atOnce } from '../util/incremental.ts';
import { someOf } from '../util/words.ts';
import { atLine, errorsContent, failureContent } from './failures.ts';
import { hostWords, item, moreContent, roomFor, type Draft, type ReportContent, type Words } from './content.ts';
import { owedContent } from './owed.ts';
import { remarksContent, rerunContent } from './recovery.ts';
import { caveatsContent, runTitle } from './run-title.ts';

const USUAL_ROOM = {
  rows: 50,
  hosts: 10,
  changes: 3,
  causes: 8,
  causeLines: 4,
  toleratedLines: 1,
  errorLines: 14,
  itemCauses: 2,
  results: 1000,
  explainedSkips: 20,
};
type Room = typeof USUAL_ROOM;

/** The `--by-host` report for one run: each host's state, the reasons, and what is left to do. */
export function hostsContent(
  store: Store,
  scope: Scope,
  hosts: HostSummary[],
  common: SharedTraits[],
  showsAll: boolean,
): Draft {
  const { run } = scope;
  const room = roomFor(USUAL_ROOM, showsAll);
  const title: ReportContent = [{ kind: 'title', words: runTitle(store, run) }, ...caveatsContent(run)];
  const causes = atOnce(groupFailures(scope)).filter(({ outcome }) => isFailure(outcome));
  const chosen = chosenHost(scope, hosts);
  return [
    ...title,
    { kind: 'heading', words: [hosts.length > 0 ? `Hosts: ${describeStates(hosts)}` : 'There is no host to show'] },
    ...tableContent(scope, hosts, room),
    ...remarksContent(run),
    ...(chosen ? hostResultsContent(scope, chosen, room) : []),
    ...errorsContent(run, room.errorLines),
    ...causes
      .slice(0, room.causes)
      .flatMap((group) => [
        ...failureContent(group, room),
        ...commonContent(common.find((each) => each.group.first.entry === group.first.entry)),
      ]),
    ...moreContent(causes.length, room.causes),
    ...owedContent(store, scope, room.hosts, true),
    ...rerunContent(store, scope),
  ];
}

/** The table of hosts. Hosts with the same state, cells and reason share a row. */
function tableContent({ run }: Scope, hosts: HostSummary[], room: Room): ReportContent {
  const described = hosts.map((host) => {
    const last = host.failure?.task ?? host.lastTask;
    const cells = [last ? nameOf(last) : '', [...new Set(host.changes.map(nameOf))], host.handlers] as const;
    return { host, cells, why: explainState(run, host) };
  });
  const groups = [...groupBy(described, ({ host, cells, why }) => JSON.stringify([host.state, cells, why])).values()];
  groups.sort(([a], [b]) => HOST_STATES.indexOf(a.host.state) - HOST_STATES.indexOf(b.host.state));
  const shown = groups.slice(0, room.rows);
  const namesOf = (same: typeof described) =>
    hostWords(
      same.map(({ host }) => host.host),
      room.hosts,
    );
  const cell = (name: string): Words => (name === '' ? [] : [{ name }]);
  const rows = shown.map((same): Words[] => {
    const [last, changes, handlers] = same[0].cells;
    return [
      [namesOf(same)],
      [stateWord(same[0].host.state)],
      cell(last),
      cell(someOf(changes, room.changes)),
      cell(handlers.join(', ')),
    ];
  });
  const reasons = [...groupBy(shown.flat(), ({ why }) => why && plain(why)).values()].flatMap((same) =>
    same[0].why ? [item(namesOf(same), ': ', ...same[0].why)] : [],
  );
  const columns = ['Hosts', 'State', 'Last task', 'Changes so far', 'Lost handlers'];
  // If lost handlers are unknown, drop their column. An empty column would suggest that none was lost.
  const width = endingOf(run).lostHandlers() !== null ? columns.length : columns.length - 1;
  const table: ReportContent = [
    { kind: 'table', columns: columns.slice(0, width), rows: rows.map((row) => row.slice(0, width)) },
    { kind: 'line', words: [] },
  ];
  return rows.length > 0 ? [...table, ...moreContent(groups.length, room.rows), ...reasons] : [];
}

function commonContent(common: SharedTraits | undefined): ReportContent {
  return (common?.traits ?? []).flatMap((trait): ReportContent => [
    item(`${IN_COMMON}: `, ...describeTrait(trait)),
    ...(trait.kind === 'field' ? [{ kind: 'value', value: trait.value, keys: trait.path, mostLines: 1 } as const] : []),
  ]);
}

function hostResultsContent(scope: Scope, { host, groups }: HostSummary, room: Room): Draft {
  const { run } = scope;
  const story = resultsOfHost(scope, host);
  const draft: Draft = groups.length > 0 ? [item('Groups: ', { name: groups.join(', ') })] : [];
  let skips = 0;
  for (const [at, location] of story.slice(0, room.results).entries()) {
    const { task, entry } = location;
    if (story[at - 1]?.task.play !== task.play)
      draft.push({ kind: 'heading', words: [hostWords([host], 1), ' in ', { name: nameOf(task.play) }] });
    const items = describeItems(task, entry);
    const word = isFailure(run.entries.outcome(entry)) ? outcomeWord(location).toUpperCase() : outcomeWord(location);
    const kind = task.isHandler ? 'handler ' : '';
    draft.push(
      item(`${word}: ${kind}`, { name: nameOf(task) }, items && ` (${items})`, atLine(run, lineOf(run, entry))),
    );
    const cause = run.entries.cause(entry);
    if (cause !== null) draft.push({ kind: 'quote', text: cause, mostLines: room.toleratedLines });
    if (run.entries.status(entry) === 'skipped' && ++skips <= room.explainedSkips)
      draft.push({ kind: 'why', of: location });
  }
  return [...draft, ...moreContent(story.length, room.results)];
}
