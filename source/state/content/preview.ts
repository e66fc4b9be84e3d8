import { shortHost, someHosts } from '../../analysis/host-names.ts';
import type { NameMatch } from '../../analysis/name-search.ts';
import { OUTCOME_WORDS, taskLabel } from '../../analysis/outcome-words.ts';
import { oneHost } from '../../analysis/filter.ts';
import { Scope, worstOf, type Counts } from '../../analysis/scope.ts';
import type { JoinedTask } from '../../store/joined.ts';
import { outcomeAt, SEVERITY } from '../../store/outcome.ts';
import { groupBy } from '../../util/group-by.ts';
import { grouped, plural } from '../../util/words.ts';
import { paragraph, type Node } from '../document/node.ts';
import { sortedResults } from '../panes/host-rows.ts';
import { withLocation } from '../panes/selection.ts';
import type { RunState } from '../state.ts';
import { resultNodes } from './result.ts';

const NAMED_HOSTS = { ofStatus: 6, ofGroup: 100 };

const STATUS_WIDTH = 8;

/** How many tasks a preview lists, which is more than any window has room for. */
const MOST_TASKS = 100;

/** The name finder's preview of its selected match: the start of what Enter would open. */
export async function previewNodes(state: RunState, match: NameMatch): Promise<Node[]> {
  const { run } = match;
  const scope = Scope.of(run, state.filter);
  switch (match.kind) {
    case 'task':
      return taskPreview(state, scope, match.task);
    case 'play': {
      const { tasks, counts } = scope.play(match.play);
      return [
        paragraph(`${plural(tasks.length, 'task')}: ${describeCounts(counts)}`, 'strong'),
        ...listed(scope, tasks),
      ];
    }
    case 'host': {
      const own = new Scope(run, { ...state.filter, hosts: oneHost(match.name) });
      const severityOf = (task: JoinedTask) => own.counts(task).findLastIndex(Boolean);
      const notable = own.tasks().filter((task) => severityOf(task) >= SEVERITY.changed);
      const worstFirst = notable.sort((a, b) => severityOf(b) - severityOf(a));
      const rest = notable.length > 0 ? 'These failed or changed something:' : 'None failed or changed anything.';
      return [
        paragraph(`This host has results in ${plural(own.tasks().length, 'task')}. ${rest}`, 'strong'),
        ...listed(own, worstFirst),
      ];
    }
    case 'group': {
      const hosts = run.inventory?.members.get(match.name) ?? [];
      return [paragraph(plural(hosts.length, 'host'), 'strong'), paragraph(someHosts(run, hosts, NAMED_HOSTS.ofGroup))];
    }
  }
}

function describeCounts(counts: Counts): string {
  const parts = counts.flatMap((count, severity) => (count > 0 ? `${grouped(count)} ${outcomeAt(severity)}` : []));
  return parts.reverse().join(', ') || 'no results';
}

function listed(scope: Scope, tasks: readonly JoinedTask[]): Node[] {
  return tasks.slice(0, MOST_TASKS).map((task) => {
    const outcome = worstOf(scope.counts(task));
    const word = outcome ? OUTCOME_WORDS[outcome] : '-';
    return {
      ...paragraph(word.padEnd(STATUS_WIDTH) + taskLabel(task)),
      hang: STATUS_WIDTH,
    };
  });
}

/** Which hosts had which status, and then the result that the jump would select. */
async function taskPreview({ selection }: RunState, scope: Scope, joined: JoinedTask): Promise<Node[]> {
  const { run } = scope;
  const byOutcome = groupBy(sortedResults(scope, joined), (result) => run.entries.outcome(result));
  const statuses = [...byOutcome].map(([outcome, results]) => {
    const hosts = [...new Set(results.map((result) => run.hostName(result)))];
    return `${outcome} on ${someHosts(run, hosts, NAMED_HOSTS.ofStatus)}`;
  });
  const { task, entry } = withLocation(scope, selection, { task: joined.first, entry: 0 });
  if (!task || !entry) return [paragraph('No host has a result for this task.', 'dim')];
  const host = shortHost(run, run.hostName(entry));
  const sections = (await resultNodes({ task, entry })).filter(
    ({ section, sourceOf }) => section !== 'task' && !sourceOf,
  );
  return [
    paragraph(statuses.join('; '), 'strong'),
    ...sections.map((node, index) => (index === 0 && node.key ? { ...node, key: `${node.key} on ${host}` } : node)),
  ];
}
