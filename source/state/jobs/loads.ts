import { fetchBodies } from '../../analysis/bodies.ts';
import { taskLabel, whyEmpty } from '../../analysis/outcome-words.ts';
import { groupSimilar } from '../../analysis/similar-results.ts';
import { fatalErrors } from '../../diagnosis/errors.ts';
import { caveatsOf } from '../../diagnosis/verdict.ts';
import type { Location } from '../../store/task.ts';
import { messageOf } from '../../util/limits.ts';
import { paced, type Pace } from '../../util/pace.ts';
import { percent } from '../../util/words.ts';
import { detailNodes, skippedNodes } from '../content/details.ts';
import { jsonNodes } from '../content/fields.ts';
import { helpNodes } from '../content/help.ts';
import { outcomeSoFar } from '../content/outcome.ts';
import { overviewNodes } from '../content/overview.ts';
import { diffNodes } from '../content/result-diff.ts';
import { causeNodes, errorNodes, resultNodes, taskSection } from '../content/result.ts';
import { labelled, paragraph, type Node } from '../document/node.ts';
import { sortedResults } from '../panes/host-rows.ts';
import { followedItem, isNameCut } from '../panes/result.ts';
import { isOnOverview, runningTask, scopeOf, selectedJoined, selectedLocation, selectedTask } from '../selectors.ts';
import type { DocumentView, RunState } from '../state.ts';
import type { Job } from './job.ts';

/** Loads the selected result into the result pane. Loading can be slow, and can fail. */
export const loadResult: Job = (state) => {
  const { run, result } = state;
  const task = selectedTask(state);
  const entry = state.selection.entry;
  const errors = fatalErrors(run).map(({ text }) => text);
  if (!task) {
    return {
      key: [run, state.filter, result.attempt, state.selection.play, isOnOverview(state) && run.revision, ...errors],
      run: (report) =>
        report({ type: 'resultLoaded', location: null, nodes: nodesWithoutTask(state), outcome: 'loaded' }),
    };
  }

  const location = { task, entry };
  const { entries } = run;
  // The key has only facts about this result. A live task changes all the time, and must not keep reloading it.
  const facts = entry
    ? [entries.outcome(entry), entries.lastLine(entry), entries.cause(entry), entries.lastItem(entry)]
    : [task.lastLine];
  const isAwaited = !entry && task === runningTask(state);
  const isJson = result.isJson && entry !== 0;
  const isNamed = !isJson && isNameCut(state);
  return {
    key: [task, entry, result.attempt, isJson, isNamed, isAwaited, ...errors, ...facts],
    async run(report, signal) {
      const lead = [
        ...(!isJson && isWhereErrorShows(state, location) ? errorNodes(run) : []),
        ...(isNamed ? [paragraph(taskLabel(task), 'strong')] : []),
      ];
      const show = (outcome: 'loading' | 'loaded' | 'failed', nodes: Node[]) =>
        report({ type: 'resultLoaded', location, nodes: [...lead, ...nodes], outcome });
      if (isAwaited)
        return show('loaded', [paragraph('No host has answered yet.', 'dim'), ...(await taskSection(location))]);
      const isNew = result.location?.task !== task || result.location.entry !== entry;
      if (isNew) show('loading', [...causeNodes(location), paragraph('Loading…', 'dim')]);
      try {
        show(
          'loaded',
          await (isJson ? jsonNodes(location, paced(signal)) : resultNodes(location, followedItem(result, location))),
        );
      } catch (error) {
        const problem = labelled('Could not load the result', 'warning', messageOf(error));
        show('failed', [...causeNodes(location), problem, paragraph('Press Enter in this pane to try again.', 'dim')]);
      }
    },
  };
};

function nodesWithoutTask(state: RunState): Node[] {
  if (isOnOverview(state)) return overviewNodes(state);
  const errors = errorNodes(state.run);
  const remarks = [
    ...caveatsOf(state.run),
    ...(errors.length > 0
      ? []
      : [whyEmpty(scopeOf(state), state.selection.play ? 'No task ran in this play.' : 'There is no task to show.')]),
  ];
  return [...errors, ...remarks.map((text) => paragraph(text, 'dim'))];
}

/** Whether to show the run's fatal errors above this result. They appear at every result that a run can open on. */
function isWhereErrorShows(state: RunState, { task, entry }: Location): boolean {
  const errors = fatalErrors(state.run);
  if (errors.length === 0) return false;
  const joined = scopeOf(state).joined(task);
  return (
    errors.some((error) => error.task && joined?.parts.includes(error.task)) ||
    state.run.entries.isFailure(entry) ||
    joined === scopeOf(state).tasks().at(-1)
  );
}

export const groupHosts: Job = (state) => {
  const task = selectedJoined(state);
  if (!task || !state.hostList.isGrouped) return null;
  const { filter } = state;
  return {
    key: [task.first, task.revision, filter],
    async run(report, signal) {
      const pace = paced(signal, (progress) => report({ type: 'groupingProgressed', progress }));
      try {
        const groups = await groupSimilar(task.run, sortedResults(scopeOf(state), task), pace);
        report({ type: 'grouped', grouping: { task: task.first, filter, groups } });
      } catch (error) {
        report({ type: 'say', message: `Cannot group: ${messageOf(error)}` });
        report({ type: 'grouped', grouping: null });
      }
    },
  };
};

/** Fetches the run on the screen. The runs of ARA and of an AWX template are only listed until they are shown. */
export const fetchRun: Job = ({ run, views, input }) => {
  if (input.phase !== 'done' || views.some(({ name }) => name === 'runMenu')) return null;
  return { key: [run], run: (report) => run.fetch?.().then(() => report({ type: 'runFetched', run })) };
};

/** Fetches all bodies while the warnings view is open, since ARA stores a warning only in its result's body. */
export const fetchWarnings: Job = ({ run, views }) => {
  if (run.fetch || !run.source.loadAll || !views.some(({ name }) => name === 'warnings')) return null;
  const results = () => run.tasks().flatMap((task) => task.results());
  return { key: [run], run: (_report, signal) => fetchBodies(run, results(), () => signal.throwIfAborted()) };
};

async function contentOf(state: RunState, view: DocumentView, pace: Pace): Promise<Node[]> {
  if (view.name === 'resultDiff') return diffNodes(view.first, view.second, pace);
  if (view.name === 'help') return helpNodes(state);
  const location = selectedLocation(state);
  const details = await detailNodes(state, location && state.run.hostName(location.entry));
  return [...details, ...skippedNodes(state.store)];
}

function keyOf(state: RunState, view: DocumentView): unknown[] {
  if (view.name === 'resultDiff') return [view.first, view.second];
  return view.name === 'help'
    ? [state.size.width]
    : [state.run, outcomeSoFar(state).text, state.projectProblem, state.input.notice];
}

/** The jobs that load the document views. Each view has its own job, since the help can be open over another. */
export const loadDocuments: Job[] = (['help', 'details', 'resultDiff'] as const).map((name) => (state) => {
  const view = state.views.findLast((each) => each.name === name);
  if (view?.kind !== 'document') return null;
  return {
    key: keyOf(state, view),
    async run(report, signal) {
      const show = (nodes: Node[]) => report({ type: 'documentLoaded', name, nodes });
      const pace = paced(signal, (progress) => show([paragraph(`Loading… ${percent(progress)}`, 'dim')]));
      try {
        show(await contentOf(state, view, pace));
      } catch (error) {
        show([labelled('Could not load this', 'warning', messageOf(error))]);
      }
    },
  };
});
