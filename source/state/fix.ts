import { describePlace, type Place } from '../diagnosis/project/places.ts';
import type { Playbook } from '../diagnosis/project/find-playbook.ts';
import { adviceOnCommand, rerunCommand } from '../diagnosis/rerun.ts';
import { retryHosts } from '../diagnosis/unfinished.ts';
import { UNKNOWN_HOST, type Run } from '../store/run.ts';
import type { Target } from './actions.ts';
import { request, say, type RunState } from './state.ts';
import { NEW_TABLE, openView, topView } from './views.ts';

// `v` and `y r`. Each waits for a job to look in the project, and then makes its request of the terminal.

export function startEdit(state: RunState, { spot, sources }: Target): RunState {
  const toEdit = sources ?? (spot ? [spot] : []);
  if (toEdit.length === 0) return say(state, 'This row is not a task, so there is nothing to edit.');
  return say({ ...state, toEdit }, 'Looking for it in the project…');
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
  if (logged) return `Not here; --project names the folder that has ${describePlace(logged)}`;
  if (project.isPartlyRead) return 'Not found, but this folder is too large to search whole; try --project.';
  return `Not found; --project names the playbooks' folder, now ${project.root}`;
}

export function editPlace(state: RunState, { path, line }: Place): RunState {
  return path === null ? state : request(state, { type: 'edit', path, line: line ?? 1 });
}

/** The hosts of a cause, or else all that the run left to be run again. */
export function hostsToRerun(run: Run, hosts: readonly string[] = retryHosts(run)): string[] {
  return hosts.filter((host) => host !== UNKNOWN_HOST).sort();
}

export function startCopyCommand(state: RunState, { hosts }: Target): RunState {
  const toRerun = hostsToRerun(state.run, hosts);
  if (toRerun.length > 0) return { ...state, toRerun };
  return say(state, 'No host is known to need another run, so nothing was copied.');
}

export function playbookFound(before: RunState, run: Run, playbook: Playbook | null): RunState {
  const state = { ...before, playbook: { run, playbook }, toRerun: null };
  if (!before.toRerun) return state;
  const text = rerunCommand(run, playbook, before.toRerun);
  // `!` shows the same advice beside the command.
  const advice = topView(state)?.name === 'failures' ? '' : adviceOnCommand(run, playbook);
  return request(state, { type: 'copy', text, what: 'the command', advice });
}
