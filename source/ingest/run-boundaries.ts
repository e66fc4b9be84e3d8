import { checkRecap, subtractRecap } from '../diagnosis/recap-check.ts';
import { RecapFit } from './recap-fit.ts';
import { markTolerated } from './tolerated.ts';
import { shareHosts } from '../store/batches.ts';
import type { Play } from '../store/play.ts';
import type { Recap, Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';

/** What a reader knows of the output around a run. */
export interface Surroundings {
  /** The runs that were ended at an error, in a row just before this one. Ansible may have gone on after each. */
  interrupted: Run[];
  /** The latest recap before them. */
  previousRecap: Recap | null;
  /** False where the log ends at the recap's last row, so that more rows may be missing. */
  isRecapWhole: boolean;
}

/**
 * Nothing in Ansible's output marks the start of a run, so readers guess. The recap counts exactly one command's
 * results, and here it corrects those guesses. Safe to repeat.
 */
export function concludeRun(store: Store, run: Run, { interrupted, previousRecap, isRecapWhole }: Surroundings): void {
  run.update({ earlierRecap: null });
  markTolerated(run);
  const { recap } = run;
  // Zuul runs each playbook by itself, and says where.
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
 * After some errors, such as a missing role, the other hosts go on to the next play. Returns the index of the first
 * interrupted run that `run` goes on from, or their number if there is none.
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

/** The number of the play from which the recap counts, if the plays before it are a killed run's; else 0. */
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

  // The killed run's last batch may have no results to count, so the first batch's own hosts are the better sign.
  const withSameHosts = plays.findIndex((play, index) => index > uncounted && isSamePlayAgain(plays[0], play));
  const withSameName = plays.findIndex((play, index) => index > uncounted && play.name === plays[0]?.name);
  const again = [withSameHosts, withSameName].find(
    (index) => index > 0 && new RecapFit(recap, plays.slice(index)).isExactButForHidden,
  );
  if (again !== undefined) return again;
  const rest = plays.slice(uncounted + 1);
  return rest.length > 0 && new RecapFit(recap, rest).isExact ? uncounted + 1 : 0;
}

/** The numbers of the plays at which the playbook's first play comes again. */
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
  // There may be several. A first play that comes again shows where, unless the whole run has that too.
  const isSamePlaybook = killed.plays[0]?.name === run.plays[0]?.name && findFirstPlayAgain(run.plays).length === 0;
  const earlier = isSamePlaybook ? store.splitAll(killed, findFirstPlayAgain(killed.plays)) : [];
  for (const each of [...earlier, killed]) endKilledRun(each);
  const durations = run.tasks().flatMap((task) => task.duration ?? []);
  run.update({ duration: durations.length > 0 ? durations.reduce((sum, each) => sum + each) : null });
}

function endKilledRun(run: Run): void {
  // The time up to the next run's first line is not the last task's.
  run.plays.at(-1)?.tasks.at(-1)?.update({ duration: null });
  markTolerated(run);
}

/** One command with several playbooks prints a recap after each, and never resets the counts. */
function accumulates(plays: readonly Play[], recap: Recap, previous: Recap): boolean {
  const own = subtractRecap(recap, previous);
  if (!own) return false;
  const fit = new RecapFit(own, plays);
  return fit.isExact || (fit.isExactButForHidden && !new RecapFit(recap, plays).isExactButForHidden);
}
