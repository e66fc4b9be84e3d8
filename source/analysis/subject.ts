import type { FieldQuery } from './field/tables.ts';

/** A question about many results at once, whose answer takes time to work out. */
export type Subject = { kind: 'changes' } | { kind: 'field'; query: FieldQuery };

export const CHANGES: Subject = { kind: 'changes' };
