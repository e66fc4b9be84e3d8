import { bodyOf } from '../../analysis/bodies.ts';
import { shortHost } from '../../analysis/host-names.ts';
import { lostHandlers } from '../../analysis/lost-handlers.ts';
import { gathersFacts } from '../../analysis/missing-fields.ts';
import { describeDetails, hostCount } from '../../analysis/outcome-words.ts';
import { whyNoCommand } from '../../analysis/recorded-command.ts';
import { ADD_TO_COMMAND, hostsToRerun, leftOutOfLimit, rerunOf, widerLimit } from '../../analysis/rerun.ts';
import { describeEachSkipped } from '../../analysis/skipped-files.ts';
import { unfinishedHosts } from '../../diagnosis/unfinished.ts';
import { caveatsOf } from '../../diagnosis/verdict.ts';
import { isObject } from '../../util/json-value.ts';
import { checkRecap, describeGaps, describeHidden } from '../../diagnosis/recap-check.ts';
import { joinedPlays } from '../../store/joined.ts';
import { hostLabel, type Run } from '../../store/run.ts';
import type { Store } from '../../store/store.ts';
import { plain } from '../../util/sentence.ts';
import { duration, plural } from '../../util/words.ts';
import { paragraph, type Node } from '../document/node.ts';
import { isSettled } from '../selectors.ts';
import type { RunState } from '../state.ts';
import { outcomeSoFar } from './outcome.ts';
import { errorNodes } from './result.ts';

export function skippedNodes(store: Store): Node[] {
  const texts = describeEachSkipped(store);
  return texts.length > 0 ? [{ key: 'Files that were skipped', value: texts.join('\n'), form: 'text' }] : [];
}

/** All that is known of a run as a whole, and the facts of the host that is selected. */
export async function detailNodes(state: RunState, host: string | null): Promise<Node[]> {
  const { store, run } = state;
  const isOver = isSettled(state);
  const plays = joinedPlays(run);
  const tasks = plays.flatMap((play) => play.tasks);
  const size = [plural(plays.length, 'play'), plural(tasks.length, 'task'), plural(hostCount(run), 'host')];
  const facts = {
    Outcome: outcomeSoFar(state).text,
    Input: run.source.name,
    Playbook: run.playbook,
    Duration: duration(run.duration),
    Size: size.join(', '),
    'Playbook that fits': run.plan?.playbooks.join(', '),
    ...(isOver && recoveryFacts(store, run)),
  };
  const fields = [...Object.entries(facts), ...describeDetails(run)].flatMap(([key, value]): Node[] =>
    value ? [{ key, value, tone: 'plain' }] : [],
  );
  const problems = [state.projectProblem, state.input.notice].filter((text) => text !== null);
  const caveats = [...problems, ...(isOver ? caveatsOf(run) : run.caveats), ...run.misfits].map((caveat) =>
    paragraph(caveat, 'warning'),
  );
  return [
    ...errorNodes(run),
    ...caveats,
    ...fields,
    ...(await hostFacts(run, host)),
    paragraph(''),
    ...(isOver ? recapNodes(run) : []),
  ];
}

/** Of a run that is still going, these would count every host as stopped. */
function recoveryFacts(store: Store, run: Run) {
  const unfinished = (wanted: boolean) =>
    unfinishedHosts(run)
      .flatMap((each) => (each.isCertain === wanted ? [each.host] : []))
      .join(', ');
  const { limit, gaps } = rerunOf(run, hostsToRerun(store, run));
  return {
    'Handlers that never ran': lostHandlers(store, run)
      .map(({ name, hosts }) => `${name}, on ${hosts.join(', ')}`)
      .join('\n'),
    'Did not finish': unfinished(true),
    'May not have finished': unfinished(false),
    'To run again (y r)': limit,
    'Why y r copies only the limit': limit && run.record && whyNoCommand(run.record.invocation),
    'With the hosts not reached': widerLimit(store, run),
    'Before you run it': [
      ...(limit === null ? [] : [ADD_TO_COMMAND]),
      ...gaps,
      ...leftOutOfLimit(store, run).map(plain),
    ].join(' '),
  };
}

function recapNodes(run: Run): Node[] {
  const check = checkRecap(run);
  if (!check || !run.recap) return [paragraph('There is no recap to check the results against.', 'dim')];
  const width = Math.min(
    44,
    run.hosts.all.reduce((most, host) => Math.max(most, shortHost(run, host).length), 0),
  );
  const rows = [...run.recap].map(
    ([host, row]) =>
      `${shortHost(run, host).padEnd(width)}  ${Object.entries(row)
        .map(([counter, count]) => `${counter}=${count}`)
        .join(' ')}`,
  );
  const recap: Node = { key: "Ansible's recap", value: rows.join('\n') || '(no rows)', form: 'text', hang: width + 2 };
  if (check.agrees) return [paragraph("The results add up to Ansible's recap.", 'ok'), recap];
  if (check.isHidden) return [paragraph(describeHidden(check), 'dim'), recap];
  if (run.unread.length > 0) return [paragraph(`The results cannot be checked: ${check.reason}.`, 'warning'), recap];
  const gaps = check.mismatches.map((mismatch) => `${hostLabel(mismatch.host)}: ${describeGaps(mismatch)}`);
  return [
    paragraph(
      `The results do not add up to Ansible's recap on ${plural(gaps.length, 'host')}. Likely reason: ${check.reason}.`,
      'warning',
    ),
    { key: 'The recap, less the results in the log', value: gaps.join('\n'), form: 'text' },
    recap,
  ];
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
