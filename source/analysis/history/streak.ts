/** A thing must have happened in this many runs in a row before its absence means anything. */
const FEWEST_RUNS = 2;

/** Follows something that either happens in a run or does not, and tells when it has stopped happening. */
export class Streak {
  /** The run from which it has been absent. */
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

  /** The run from which it has stopped; null if it has not. What comes and goes has stopped only once it is away for longer than ever. */
  get stoppedSince(): number | null {
    return this.present >= FEWEST_RUNS && this.absent > this.longestAbsence ? this.since : null;
  }
}
