const MOST_OF_A_KIND = 10;

/** The sentences that say what is in doubt about a run, each once, in the order in which they were added. */
export class Caveats extends Set<string> {
  private counts: Map<string, number> | null = null;

  /**
   * Adds a caveat about a problem that one input can have thousands of times. After the first few, the single caveat
   * `forTheRest` stands for all the others. That sentence also identifies the kind of problem.
   */
  addRepeating(caveat: string, forTheRest: string): void {
    if (this.has(caveat)) return;
    this.counts ??= new Map();
    const count = (this.counts.get(forTheRest) ?? 0) + 1;
    this.counts.set(forTheRest, count);
    this.add(count > MOST_OF_A_KIND ? forTheRest : caveat);
  }
}
