import { runsToCompare } from '../analysis/choice.ts';
import { isFailure } from '../store/outcome.ts';
import type { Spot } from '../store/task.ts';
import { plural } from '../util/words.ts';
import type { Explorer } from './explorer.ts';
import type { Action } from './keys.ts';
import { Changes } from './views/changes.ts';
import { detailNodes } from './views/details.ts';
import { DocumentView } from './views/document-view.ts';
import { Failures } from './views/failures.ts';
import { helpNodes } from './views/help.ts';
import { HostOverview } from './views/host-overview.ts';
import { HostPicker } from './views/host-picker.ts';
import { RunMenu, StatusMenu } from './views/menus.ts';
import { NameFinder } from './views/name-finder.ts';
import { openRawLog } from './views/raw-log.ts';
import { describeSpot, diffNodes } from './views/result-diff.ts';
import { Timings } from './views/timings.ts';
import { Warnings } from './views/warnings.ts';

/** What an action does when the view on top has no use for it. */
export const COMMANDS: Partial<Record<Action, (explorer: Explorer) => void>> = {
  search: (explorer) => explorer.open(new NameFinder(explorer)),
  hostFilter: (explorer) => explorer.open(new HostPicker(explorer)),
  statusFilter: (explorer) => explorer.open(new StatusMenu(explorer)),
  runs: (explorer) => explorer.open(new RunMenu(explorer)),
  failures: (explorer) => explorer.toggleView('failures', () => new Failures(explorer)),
  timings: (explorer) => explorer.toggleView('timings', () => new Timings(explorer)),
  overview: (explorer) => explorer.toggleView('overview', () => new HostOverview(explorer)),
  warnings: (explorer) => explorer.toggleView('warnings', () => new Warnings(explorer)),
  help: (explorer) =>
    explorer.toggleView('help', () => new DocumentView(explorer, 'Keys', helpNodes(explorer.size.width))),
  details: showDetails,
  changes: showChanges,
  raw: (explorer) => openRawLog(explorer, explorer.browser.line),
  nextFailure: (explorer) => walkFailures(explorer, 1),
  previousFailure: (explorer) => walkFailures(explorer, -1),
  nextMatch: (explorer) => walkMatches(explorer, 1),
  previousMatch: (explorer) => walkMatches(explorer, -1),
  mark: markOrCompare,
  follow: (explorer) => explorer.toggleFollowing(),
  back: undoOneLayer,
};

function showDetails(explorer: Explorer): void {
  const { run } = explorer;
  const { entry } = explorer.browser.selection;
  explorer.toggleView(
    'details',
    () => new DocumentView(explorer, 'This run', detailNodes(run, entry ? run.hostName(entry) : null)),
  );
}

function showChanges(explorer: Explorer): void {
  const { store, run, compared } = explorer;
  const pair = compared?.includes(run) ? compared : runsToCompare(store, store.numberOf(run), Infinity);
  explorer.compared = pair;
  const show = () => explorer.toggleView('changes', () => new Changes(explorer, ...pair));
  if (pair.some((each) => each.fetch)) explorer.track(Promise.all(pair.map(async (each) => each.fetch?.())).then(show));
  else show();
}

/** Real failures, unless there are none or the status filter asks for others. */
function walkFailures(explorer: Explorer, direction: 1 | -1): void {
  const { scope, run, browser } = explorer;
  const all = scope.failures();
  const real = all.filter(({ entry }) => isFailure(run.entries.outcome(entry)));
  const failures = real.length > 0 && !scope.filter.outcomes ? real : all;
  const { task, entry } = browser.selection;
  const order = new Map(run.tasks().map((each, index) => [each, index]));
  const side = (spot: Spot) =>
    (order.get(spot.task) ?? 0) - (task ? (order.get(task) ?? 0) : -1) || spot.entry - run.entries.resultOf(entry);
  const next =
    direction > 0
      ? (failures.find((spot) => side(spot) > 0) ?? failures[0])
      : (failures.findLast((spot) => side(spot) < 0) ?? failures.at(-1));
  const target = explorer.takeNewFailure() ?? next;
  if (!target)
    return explorer.say(scope.isNarrowed ? 'No failure matches the filters.' : 'No task failed in this run.');
  explorer.goTo(target);
  const place = failures.findIndex((spot) => spot.entry === target.entry) + 1;
  const tolerated =
    all.length > failures.length ? ` (! also lists ${all.length - failures.length} ignored or rescued)` : '';
  if (place > 0)
    explorer.say(
      `${place} of ${plural(failures.length, real.length > 0 ? 'failure' : 'ignored or rescued failure')}${tolerated}`,
    );
}

function walkMatches(explorer: Explorer, direction: 1 | -1): void {
  const { matches } = explorer;
  if (!matches) return explorer.say('There is no search to go on with; / starts one.');
  matches.index = (matches.index + direction + matches.count) % matches.count;
  explorer.say(`${matches.index + 1} of ${plural(matches.count, 'match')} for "${matches.query}"`);
  matches.visit(matches.index);
}

function markOrCompare(explorer: Explorer): void {
  const { spot } = explorer.browser.selection;
  const { marked } = explorer;
  if (!spot || explorer.hasView) return explorer.say('Select a result in the panes to mark it.');
  if (marked && marked.entry !== spot.entry)
    explorer.open(new DocumentView(explorer, 'Two results compared', diffNodes(marked, spot)));
  else
    explorer.say(
      marked ? 'The mark is cleared.' : `Marked; d on another result compares it with ${describeSpot(spot)}`,
    );
  explorer.marked = marked ? null : spot;
}

function undoOneLayer(explorer: Explorer): void {
  const { search, outcomes, hosts } = explorer.scope.filter;
  if (explorer.hasView) explorer.closeView();
  else if (explorer.takeNewFailure()) return;
  else if (search !== null) explorer.setFilter({ search: null });
  else if (outcomes) explorer.setFilter({ outcomes: null });
  else if (hosts) explorer.setFilter({ hosts: null });
  else explorer.matches = explorer.marked = null;
}
