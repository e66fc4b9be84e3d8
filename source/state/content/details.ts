import { bodyOf } from '../../analysis/bodies.ts';
import { describeStates } from '../../analysis/hosts/words.ts';
import { describeDetails, hostCount, taskLabel } from '../../analysis/outcome-words.ts';
import { adviceOn, describeOwedItem, owedAt, type Owed } from '../../analysis/owed.ts';
import { mayResume, whyNoCommand } from '../../analysis/recorded-command.ts';
import { ADD_TO_COMMAND, hostsToRerun, leftOutOfLimit, rerunOf, widerLimit } from '../../analysis/rerun.ts';
import { describeEachSkipped } from '../../analysis/skipped-files.ts';
import { endingOf } from '../../diagnosis/ending/ending.ts';
import { jobOf } from '../../diagnosis/jobs.ts';
import { caveatsOf, statusOf } from '../../diagnosis/verdict.ts';
import { isObject } from '../../util/json-value.ts';
import { joinedPlays } from '../../store/joined.ts';
import type { Run } from '../../store/run.ts';
import { gathersFacts } from '../../store/task-kinds.ts';
import type { Store } from '../../store/store.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { plain } from '../../util/sentence.ts';
import { duration, plural } from '../../util/words.ts';
import { note, paragraph, type Node } from '../document/node.ts';
import { isOutcomeKnown } from '../selectors.ts';
import type { RunState } from '../state.ts';
import { outcomeSoFar } from './outcome.ts';
import { recapNodes } from './overview.ts';
import { errorNodes } from './result.ts';

export function skippedNodes(store: Store): Node[] {
  const texts = describeEachSkipped(store);
  return texts.length > 0 ? [{ key: 'Files that were skipped', value: texts.join('\n'), form: 'text' }] : [];
}

/** The content of the details view (`i`): the facts about the run, and the gathered facts of the selected host. */
export async function detailNodes(state: RunState, host: string | null): Promise<Node[]> {
  const { store, run } = state;
  const isOver = isOutcomeKnown(state);
  const plays = joinedPlays(run);
  const tasks = plays.flatMap((play) => play.tasks);
  const size = [plural(plays.length, 'play'), plural(tasks.length, 'task'), plural(hostCount(run), 'host')];
  const facts = {
    Outcome: outcomeSoFar(state).text,
    Input: run.source.name,
    Playbook: run.playbook,
    Duration: duration(run.duration),
    Size: size.join(', '),
    'Playbook found for this log': run.plan?.playbooks.join(', '),
    ...(isOver && recoveryFacts(store, run)),
  };
  const fields = [...Object.entries(facts), ...describeDetails(run)].flatMap(([key, value]): Node[] =>
    value ? [{ key, value, tone: 'plain' }] : [],
  );
  const problems = [state.projectProblem, state.input.notice].filter((text) => text !== null);
  const caveats = [...problems, ...(isOver ? caveatsOf(run) : run.caveats), ...run.mismatches].map(note);
  return [
    ...errorNodes(run),
    ...caveats,
    ...fields,
    ...(await hostFacts(run, host)),
    paragraph(''),
    ...(isOver ? recapNodes(run) : []),
  ];
}

/** What the run left undone. Call this only once the run is over, or every host would count as stopped. */
function recoveryFacts(store: Store, run: Run) {
  const unfinished = (wanted: boolean) =>
    sortedNames(
      endingOf(run)
        .unfinishedHosts()
        .flatMap((each) => (each.isCertain === wanted ? [each.host] : [])),
    ).join(', ');
  const owed = owedAt(store, run);
  const listed = (wanted: Owed['kind']) =>
    owed.flatMap((each) => (each.kind === wanted ? describe(each) : [])).join('\n');
  return {
    Hosts: statusOf(run) !== 'ok' && describeStates(endingOf(run).hosts()),
    'Handlers that never ran': listed('handler'),
    'Tasks to check by hand': listed('task'),
    'What to do': [...new Set(owed.map(adviceOn))].join('\n'),
    'Did not finish': unfinished(true),
    'May not have finished': unfinished(false),
    ...rerunFacts(store, run),
  };
}

const describe = (owed: Owed) =>
  plain([...describeOwedItem({ ...owed, name: taskLabel(owed) }, Infinity), ...(owed.why ? ['. ', ...owed.why] : [])]);

function rerunFacts(store: Store, run: Run) {
  const { limit, gaps, effects } = rerunOf(run, hostsToRerun(store, run));
  if (mayResume(run))
    return { 'To run again (y r)': jobOf(store, run).unresolved.includes(run) && 'the same command, with --resume' };
  return {
    'To run again (y r)': limit,
    'Why y r copies only the limit': limit && run.record && whyNoCommand(run.record.invocation),
    'To include the hosts not reached': widerLimit(store, run),
    'Before you run it': [
      ...(limit === null ? [] : [ADD_TO_COMMAND]),
      ...gaps,
      ...effects,
      ...leftOutOfLimit(store, run).map(plain),
    ].join(' '),
  };
}

async function hostFacts(run: Run, host: string | null): Promise<Node[]> {
  const gatherers = run.tasks().filter(gathersFacts);
  const results = gatherers.flatMap((task) => task.results()).filter((result) => run.hostName(result) === host);
  const value = {};
  for (const result of results) {
    const facts = (await bodyOf(run, result).catch(() => null))?.data?.ansible_facts;
    if (isObject(facts)) Object.assign(value, facts);
  }
  return Object.keys(value).length > 0
    ? [{ key: `Facts of ${host}`, value, path: ['ansible_facts'], startsFolded: true }]
    : [];
}
