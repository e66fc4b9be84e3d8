/** Something must have happened in this many runs in a row before its absence means anything. */
const FEWEST_RUNS = 2;

/** Follows something that either happens in a run or does not, and tells when it has stopped happening. */
export class Streak {
  /** The index of the run in which the current absence began. */
  private since: number | null = null;
  private present = 0;
  private absent = 0;
  private longestAbsence = 0;

  add(index: number, isPresent: boolean): void {
    if (!isPresent) {
      this.since ??= index;
      this.absent++;
      return;
    }
    this.longestAbsence = Math.max(this.longestAbsence, this.absent);
    this.present = this.absent > 0 ? 1 : this.present + 1;
    [this.since, this.absent] = [null, 0];
  }

  /**
   * The index of the run from which it has stopped happening, or null if it has not stopped. Something that comes and
   * goes counts as stopped only once it has been absent for longer than ever before.
   */
  get stoppedSince(): number | null {
    return this.present >= FEWEST_RUNS && this.absent > this.longestAbsence ? this.since : null;
  }
}
