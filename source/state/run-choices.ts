import { describeOutcome, nameOfRun } from '../analysis/outcome-words.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';

/** The runs whose number, outcome, name, date, input or labels hold every word that was typed. */
export function matchingRuns({ runs }: Store, query: string | null): Run[] {
  const words = query?.toLowerCase().match(/\S+/g) ?? [];
  if (words.length === 0) return [...runs];
  return runs.filter((run, index) => {
    const facts = [index + 1, describeOutcome(run), nameOfRun(run), run.started, run.source.name, run.labels];
    const text = facts.join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** The run whose number was typed, else the newest match. */
export function cursorFor(store: Store, query: string): number {
  const runs = matchingRuns(store, query);
  const numbered = /^\d+$/.test(query.trim()) ? store.runs[Number(query) - 1] : undefined;
  return Math.max(0, numbered && runs.includes(numbered) ? runs.indexOf(numbered) : runs.length - 1);
}
