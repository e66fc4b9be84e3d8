import type { FieldQuery } from './field/tables.ts';

/** A question about many results at once, whose answer takes time to work out. */
export type Subject =
  | { kind: 'changes' }
  | { kind: 'field'; query: FieldQuery }
  /** With `lastRun`, the history as it was after the run of that number. */
  | { kind: 'history'; lastRun: number | null };

export const CHANGES: Subject = { kind: 'changes' };
export const HISTORY: Subject = { kind: 'history', lastRun: null };
