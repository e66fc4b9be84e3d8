const MOST_OF_A_KIND = 10;

/** The sentences that say what is in doubt about a run, each once, in the order in which they were added. */
export class Caveats extends Set<string> {
  private readonly counts = new Map<string, number>();

  /**
   * Adds a caveat about a problem that one input can have thousands of times. Caveats with the same `forTheRest` are
   * counted together. Once there are too many of them, `forTheRest` is added in place of all the later ones.
   */
  addRepeating(caveat: string, forTheRest: string): void {
    if (this.has(caveat)) return;
    const count = (this.counts.get(forTheRest) ?? 0) + 1;
    this.counts.set(forTheRest, count);
    this.add(count > MOST_OF_A_KIND ? forTheRest : caveat);
  }
}
