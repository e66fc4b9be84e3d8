import { addedHosts } from '../analysis/limit-effects.ts';
import { hostsToRerun, mayMissHosts, rerunOf } from '../analysis/rerun.ts';
import { describePlace, type Place } from '../project/places.ts';
import { cut } from '../util/width.ts';
import type { Target } from './actions.ts';
import { keyOf } from './keys.ts';
import { openRerun } from './rerun-view.ts';
import { request, say, type RunState } from './state.ts';
import { NEW_TABLE, openView, topView } from './views.ts';

// The keys for fixing a failure. `v` has a job find the task in the project, and then opens the editor. `y r` copies a
// limit or a command to run the playbook again.

export function startEdit(state: RunState, { location, sources }: Target): RunState {
  const toEdit = sources ?? (location ? [location] : []);
  if (toEdit.length === 0) return say(state, 'This row is not a task, so there is nothing to edit.');
  return say({ ...state, toEdit }, 'Looking for the task in the project…');
}

export function placesFound(before: RunState, found: readonly Place[]): RunState {
  const state = { ...before, toEdit: null, message: '' };
  const places = found.filter(({ path }) => path !== null);
  const [only] = places;
  if (only && places.length === 1) return editPlace(state, only);
  if (only) return openView(state, { ...NEW_TABLE, name: 'places', places });
  return say(state, whyNotFound(state, found[0]));
}

function whyNotFound({ project }: RunState, logged: Place | undefined): string {
  if (logged?.remark) return `The file is ${logged.remark}.`;
  if (logged)
    return `The file is not in this folder. Use --project to name the folder that has ${describePlace(logged)}`;
  if (project.isPartlyRead)
    return 'The task was not found, but this folder is too large to search fully. Use --project to name the folder of the playbooks.';
  return `The task was not found. Use --project to name the folder of the playbooks. playbill looked in ${project.root}`;
}

export function editPlace(state: RunState, { path, line }: Place): RunState {
  return path === null ? state : request(state, { type: 'edit', path, line: line ?? 1 });
}

export function copyLimit(state: RunState, { hosts = hostsToRerun(state.store, state.run) }: Target): RunState {
  const withCommand = topView(state)?.name === 'rerun' ? state : openRerun(state, hosts);
  if (withCommand) return withCommand;
  const { limit, gaps } = rerunOf(state.run, hosts);
  const isShort = gaps.length > 0 || mayMissHosts(state.store, state.run);
  if (limit !== null)
    return request(state, { type: 'copy', text: limit, what: 'the limit', advice: adviceOn(state, limit, isShort) });
  if (hosts.length > 0 && addedHosts(state.run, hosts).length > 0)
    return say(state, `Nothing was copied. ${gaps.join(' ')}`);
  const reason =
    hosts.length > 0
      ? 'The names of these hosts cannot be written in a --limit'
      : 'No host is known to need another run';
  return say(state, `${reason}, so nothing was copied.`);
}

/** The limit is shown too, so that it can be selected by hand in a terminal that does not copy it. */
function adviceOn({ size }: RunState, limit: string, isShort: boolean): string {
  const advice = isShort
    ? `It may miss some hosts (press ${keyOf('details')} to see why)`
    : 'Add it to your original command';
  return `${advice}: ${cut(limit, 2 * size.width)}`;
}
