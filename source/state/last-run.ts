import { NO_FILTER } from '../analysis/filter.ts';
import type { NameMatch } from '../analysis/name-search.ts';
import { fieldQuery } from '../analysis/queries.ts';
import { Scope } from '../analysis/scope.ts';
import { Column } from '../store/column.ts';
import type { Entry } from '../store/entries.ts';
import { joinedPlayOf } from '../store/joined.ts';
import type { Play } from '../store/play.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import type { Location, Task } from '../store/task.ts';
import type { Action } from './actions.ts';
import { initialState } from './initial-state.ts';
import { hasRun, say, type RunState, type State, type View } from './state.ts';
import type { Snapshot } from './undo.ts';

// The last run of a huge log is read first, and shown from a store of its own. Once the whole log has been read, the
// code here moves the user to the same place in the whole log's store.

export const NEEDS_WHOLE_LOG = 'playbill is still reading the log. Try this key again when it has finished.';

const NOT_THE_SAME = 'The last run looks different with the whole log read, so playbill has reset the view.';

export const isLastRunOnly = ({ run }: State): boolean => run?.source.skippedBytes !== undefined;

/** Whether an action must wait for the whole log, because it needs line numbers, other runs or the whole job. */
export function needsWholeLog(action: Action): boolean {
  if (action.type === 'openMenu') return action.name === 'runMenu';
  if (action.type === 'toggleDocument') return action.name === 'details';
  return ['openRawLog', 'copyLimit', 'compareWithPrevious'].includes(action.type);
}

/** Puts the user at the same place in another store. */
export function withStore(state: State, store: Store): State {
  if (!hasRun(state)) return { ...state, store };
  const twins = RunMapping.find(state.run, store);
  if (twins) return carriedOver({ ...state, store }, twins);
  const { input, filter, isOnScreen, hasMouse, wraps, requests } = state;
  const fresh = initialState(store, state.start, state.size);
  return say({ ...fresh, input, filter, isOnScreen, hasMouse, wraps, requests }, NOT_THE_SAME);
}

function carriedOver(state: RunState, twins: RunMapping): State {
  const { matches, marked } = state;
  const tables = Object.entries(state.closedTables).map(([name, view]) => [name, view && twins.view(view)] as const);
  return {
    ...state,
    ...twins.place(state),
    jumps: state.jumps.map((jump) => ({ ...jump, from: twins.place(jump.from) })),
    closedTables: Object.fromEntries(tables),
    answers: {},
    message: state.message === NEEDS_WHOLE_LOG ? '' : state.message,
    marked: marked && twins.location(marked),
    matches: matches && 'names' in matches ? { ...matches, names: matches.names.flatMap(twins.match) } : null,
    // The user may be reading this run without touching a key, so only a followed file moves on from it.
    isFollowing: state.isFollowing && state.input.isFollowedFile,
  };
}

/** Maps the plays, tasks and entries of a run that was read from the log's end to those in the whole log's store. */
class RunMapping {
  private readonly plays = new Map<Play, Play>();
  private readonly tasks = new Map<Task, Task>();
  private readonly entries = new Column();

  private constructor(private readonly run: Run) {}

  /**
   * Finds the run in `store` that starts at the same line as `early` and has the same tasks, and perhaps more after
   * them. Returns null if there is none.
   */
  static find(early: Run, store: Store): RunMapping | null {
    const log = store.runs.findLast(({ source }) => source.isText && !source.hasDerivedLines)?.source.log;
    const linesAbove = (log?.lineAt(early.source.skippedBytes ?? 0) ?? NaN) - 1;
    const isSameLine = (own: Run | Task, other: Run | Task) => other.line === (own.line && own.line + linesAbove);
    const run = store.runs.findLast((each) => each.source.log === log && isSameLine(early, each));
    if (!run) return null;
    const twins = new RunMapping(run);
    for (const [number, play] of early.plays.entries()) {
      const twinPlay = run.plays[number];
      if (!twinPlay) return null;
      twins.plays.set(play, twinPlay);
      for (const [index, task] of play.tasks.entries()) {
        const twin = twinPlay.tasks[index];
        if (!twin || !isSameLine(task, twin)) return null;
        twins.tasks.set(task, twin);
        twins.pairEntries(early, task.results(), twin.results());
      }
    }
    return twins;
  }

  place({ filter, selection, panes, taskList, hostList, result, views }: Snapshot): Snapshot {
    const { play, task, entry } = selection;
    const folds = new Map(
      [...hostList.folds].map(([id, isOpen]) => [Math.sign(id) * this.entry(Math.abs(id)), isOpen]),
    );
    const { location, earlier } = result;
    return {
      run: this.run,
      filter,
      selection: {
        ...selection,
        play: play && this.play(play),
        task: task && this.task(task),
        entry: this.entry(entry),
      },
      panes,
      taskList,
      hostList: { ...hostList, folds, grouping: null },
      result: {
        ...result,
        location: location && this.location(location),
        earlier: earlier && { ...earlier, location: this.location(earlier.location) },
      },
      views: views.map((view) => this.view(view)),
    };
  }

  /** Maps a view. Any view that is not named here holds nothing from the store, or is empty until the log is read. */
  view<Kind extends View>(kind: Kind): Kind {
    const view: View = kind;
    if (view.name === 'failures') return { ...kind, unfolded: new Set([...view.unfolded].map(this.entry)) };
    if (view.name === 'nameFinder') return { ...kind, matches: view.matches.flatMap(this.match), preview: null };
    if (view.name === 'fieldFinder') return { ...kind, location: this.location(view.location) };
    if (view.name === 'resultDiff')
      return { ...kind, first: this.location(view.first), second: this.location(view.second) };
    if (view.name !== 'field' || view.query.name !== 'field') return kind;
    const { choice } = view.query;
    return { ...kind, query: fieldQuery({ ...choice, tasks: choice.tasks?.map(this.task) ?? null }) };
  }

  readonly match = (match: NameMatch): NameMatch[] => {
    const { run } = this;
    if (match.kind === 'play') return [{ ...match, run, play: joinedPlayOf(this.play(match.play.batches[0])) }];
    if (match.kind !== 'task') return [{ ...match, run }];
    const task = Scope.of(run, NO_FILTER).joined(this.task(match.task.first));
    return task ? [{ ...match, run, task }] : [];
  };

  location({ task, entry }: Location): Location {
    return { task: this.task(task), entry: this.entry(entry) };
  }

  private readonly play = (play: Play) => this.plays.get(play) ?? play;
  private readonly task = (task: Task) => this.tasks.get(task) ?? task;
  private readonly entry = (entry: Entry) => this.entries.get(entry);

  private pairEntries(early: Run, own: Entry[], twins: Entry[]): void {
    for (const [index, entry] of own.entries()) {
      const twin = twins[index] ?? 0;
      this.entries.set(entry, twin);
      if (early.entries.isLoop(entry))
        this.pairEntries(early, early.entries.items(entry), this.run.entries.items(twin));
    }
  }
}
