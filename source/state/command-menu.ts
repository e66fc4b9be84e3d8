import { owedAt } from '../analysis/owed.ts';
import { mayResume } from '../analysis/recorded-command.ts';
import { hostsToRerun } from '../analysis/rerun.ts';
import { fatalErrors } from '../diagnosis/errors.ts';
import { bindingOf, type Binding, type BindingName } from './keys.ts';
import { selectedLocation, selectedTask } from './selectors.ts';
import type { RunState } from './state.ts';

/** The rows of the `:` menu: the views and actions that apply in this state. Movement keys are only in the help. */
export function availableCommands(state: RunState): Binding[] {
  const { store, run, input } = state;
  const below = state.views.at(-2);
  const hasResult = below !== undefined || selectedLocation(state) !== null;
  const isOnResult = !below && hasResult;
  const hasFailures = run.failures().length + fatalErrors(run).length > 0;
  const isTimed = run.tasks().some(({ duration }) => duration !== null) || run.duration !== null;
  const applies: Partial<Record<BindingName, boolean>> = {
    failures: hasFailures,
    changes: true,
    hostsView: true,
    timings: isTimed,
    timeline: isTimed,
    // ARA stores a warning only in the body of its result, so bodies that are not fetched yet may have some.
    warnings: run.warnings.length + run.unfetchedBodies > 0,
    details: true,
    rawLog: Boolean(run.source.log),
    runs: store.runs.length > 1,
    history: store.runs.length > 1,
    comparison: store.numberOf(run) > 1,
    find: true,
    hostFilter: true,
    statusFilter: true,
    nextFailure: hasFailures,
    order: ['timings', 'timeline', 'hosts', 'changes'].includes(below?.name ?? ''),
    group: isOnResult,
    json: isOnResult,
    findField: isOnResult,
    field: hasResult,
    mark: hasResult,
    copyValue: true,
    copyPath: isOnResult && state.panes.focus === 'result',
    copyResult: hasResult,
    edit: below !== undefined || selectedTask(state) !== null || hasFailures,
    copyLimit:
      hostsToRerun(store, run).length > 0 || (mayResume(run) && (hasFailures || owedAt(store, run).length > 0)),
    settle: below?.name === 'hosts' || below?.name === 'fleet',
    collapse: !below,
    zoom: !below,
    wrap: true,
    mouse: true,
    follow: input.phase === 'live',
    lend: input.writer !== null,
    help: true,
  };
  return (Object.keys(applies) as BindingName[]).filter((name) => applies[name]).map(bindingOf);
}
