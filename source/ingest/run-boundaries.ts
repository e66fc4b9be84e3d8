import { checkRecap, subtractRecap } from '../diagnosis/recap-check.ts';
import { RecapFit } from './recap-fit.ts';
import { markTolerated } from './tolerated.ts';
import { shareHosts } from '../store/batches.ts';
import type { Play } from '../store/play.ts';
import type { Recap, Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';

/** What a reader knows of the output around a run. */
export interface RunContext {
  /** The runs directly before this one that were ended at an error. Ansible may really have gone on after each. */
  interrupted: Run[];
  /** The latest recap before this run and the `interrupted` ones. */
  previousRecap: Recap | null;
  /** False if the log ends at a row of the recap, so that more rows may be missing. */
  isRecapWhole: boolean;
}

/**
 * Corrects where a run starts, and marks its ignored and rescued failures. Nothing in Ansible's output marks the start
 * of a run, so readers have to guess. The recap counts the results of exactly one command, which shows whether to join
 * runs or to split one. It is safe to call this more than once.
 */
export function concludeRun(store: Store, run: Run, { interrupted, previousRecap, isRecapWhole }: RunContext): void {
  run.update({ earlierRecap: null });
  markTolerated(run);
  const { recap } = run;
  // A run in a named workflow needs no correction: Zuul runs each playbook separately and marks where it starts.
  if (!recap || run.workflow?.name || checkRecap(run)?.mismatches.length === 0) return;

  store.joinAll(interrupted.splice(findTrueStart(interrupted, run, recap)), run);
  const start = findRestart(run.plays, recap, isRecapWhole);
  if (start > 0) splitOffKilledRuns(store, run, start);
  else if (previousRecap && accumulates(run.plays, recap, previousRecap)) run.update({ earlierRecap: previousRecap });
  markTolerated(run);
}

const isSamePlayAgain = (first: Play | undefined, second: Play | undefined) =>
  first !== undefined && second !== undefined && first.name === second.name && shareHosts(first, second);

/**
 * Finds the interrupted runs that are really the start of `run`. After some errors, such as a missing role, the other
 * hosts go on to the next play. Returns the index of the first such run, or `interrupted.length` if there is none.
 */
function findTrueStart(interrupted: readonly Run[], run: Run, recap: Recap): number {
  if (interrupted.length === 0) return 0;
  const fit = new RecapFit(recap, run.plays);
  let firstPlay = run.plays[0];
  const lastApart = interrupted.findLastIndex((earlier) => {
    if (isSamePlayAgain(earlier.plays[0], firstPlay) || fit.isExact) return true;
    for (const play of earlier.plays) fit.add(play);
    firstPlay = earlier.plays[0] ?? firstPlay;
    return !fit.isCovered;
  });
  return lastApart + 1;
}

/**
 * The index of the first play that the recap counts, if the plays before it belong to a killed run. Otherwise 0.
 *
 * A killed run in which every task was skipped can be missed. The log may hide skipped hosts, and a task with a single
 * skipped result may be a meta task, which the recap does not count.
 */
function findRestart(plays: readonly Play[], recap: Recap, isRecapWhole: boolean): number {
  const fit = new RecapFit(recap);
  const uncounted = plays.findLastIndex((play) => {
    fit.add(play);
    return !fit.isCovered;
  });
  if (uncounted < 0) return 0;
  // Rows are sorted, so a recap that is cut lacks only the last hosts.
  const lastRow = [...recap.keys()].at(-1) ?? '';
  if (!fit.hasExcess && !isRecapWhole && [...fit.hostsWithoutRow].every((host) => host > lastRow)) return 0;

  // A killed run's last batch may have no results to count, so a repeat of the first play is the better sign.
  const withSameHosts = plays.findIndex((play, index) => index > uncounted && isSamePlayAgain(plays[0], play));
  const withSameName = plays.findIndex((play, index) => index > uncounted && play.name === plays[0]?.name);
  const again = [withSameHosts, withSameName].find(
    (index) => index > 0 && new RecapFit(recap, plays.slice(index)).isExactButForHidden,
  );
  if (again !== undefined) return again;
  const rest = plays.slice(uncounted + 1);
  return rest.length > 0 && new RecapFit(recap, rest).isExact ? uncounted + 1 : 0;
}

/** The indexes at which the playbook's first play comes again. */
function findFirstPlayAgain(plays: readonly Play[]): number[] {
  const indexes = [];
  let [first] = plays;
  for (const [index, play] of plays.entries()) {
    if (index === 0 || !isSamePlayAgain(first, play)) continue;
    indexes.push(index);
    first = play;
  }
  return indexes;
}

function splitOffKilledRuns(store: Store, run: Run, start: number): void {
  const killed = store.splitRun(run, start);
  // Several runs may have been killed. Split at each repeat of the first play, unless the finished run repeats it too.
  const isSamePlaybook = killed.plays[0]?.name === run.plays[0]?.name && findFirstPlayAgain(run.plays).length === 0;
  const earlier = isSamePlaybook ? store.splitAll(killed, findFirstPlayAgain(killed.plays)) : [];
  for (const each of [...earlier, killed]) endKilledRun(each);
  const durations = run.tasks().flatMap((task) => task.duration ?? []);
  run.update({ duration: durations.length > 0 ? durations.reduce((sum, each) => sum + each) : null });
}

function endKilledRun(run: Run): void {
  // The last task's duration was measured up to the next run's first line, so it is wrong.
  run.plays.at(-1)?.tasks.at(-1)?.update({ duration: null });
  markTolerated(run);
}

/**
 * Whether a recap includes the counts of the previous one. A command with several playbooks prints a recap after each,
 * and never resets the counts.
 */
function accumulates(plays: readonly Play[], recap: Recap, previous: Recap): boolean {
  const own = subtractRecap(recap, previous);
  if (!own) return false;
  const fit = new RecapFit(own, plays);
  return fit.isExact || (fit.isExactButForHidden && !new RecapFit(recap, plays).isExactButForHidden);
}
