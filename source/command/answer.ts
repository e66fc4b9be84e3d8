import { findChanges } from '../analysis/changes/changes.ts';
import { compareRuns } from '../analysis/comparison.ts';
import { findField } from '../analysis/field/tables.ts';
import { findHistory } from '../analysis/history/history.ts';
import type { Scope } from '../analysis/scope.ts';
import { changesOutline } from '../report/changes.ts';
import { comparisonOutline } from '../report/comparison.ts';
import { fieldOutline } from '../report/field.ts';
import { historyOutline } from '../report/history.ts';
import { changesFields, comparisonFields, fieldFields, historyFields } from '../report/json-answers.ts';
import type { Draft } from '../report/outline.ts';
import { summary } from '../report/summary.ts';
import type { Store } from '../store/store.ts';
import type { Pace } from '../util/pace.ts';
import { inSlices } from '../util/steps.ts';
import type { Options } from './options.ts';

/** The answer to what the command line asks, in the two forms that a report can want. */
export interface Answer {
  draft(): Draft;
  /** What it adds to the top level of the JSON. */
  fields(): object;
}

export async function answer(store: Store, scopes: Scope[], options: Options, pace: Pace): Promise<Answer> {
  const { subject, showsAll } = options;
  const [before, after] = scopes;
  if (options.compares && before && after) {
    const comparison = await inSlices(compareRuns(before.run, after.run, options.filter), pace);
    return {
      draft: () => comparisonOutline(store, comparison, showsAll),
      fields: () => ({ comparison: comparisonFields(store, comparison) }),
    };
  }
  switch (subject?.kind) {
    case 'changes': {
      const all = await inEach(scopes, (scope) => findChanges(scope, pace));
      return {
        draft: () => all.flatMap(({ scope, found }) => changesOutline(store, scope, found, showsAll)),
        fields: () => ({ changes: all.flatMap(({ found }) => changesFields(store, found)) }),
      };
    }
    case 'field': {
      const { query } = subject;
      const all = await inEach(scopes, (scope) => findField(scope, query, pace));
      const tables = all.flatMap(({ found }) => found);
      return {
        draft: () => all.flatMap(({ scope, found }) => fieldOutline(store, scope, query.path, found, showsAll)),
        fields: () => ({ field: fieldFields(store, query.path, tables) }),
      };
    }
    case 'history': {
      const history = await findHistory(
        scopes.map(({ run }) => run),
        options.filter,
        pace,
      );
      return {
        draft: () => historyOutline(store, history, showsAll),
        fields: () => ({ history: historyFields(store, history) }),
      };
    }
    default:
      return { draft: () => summary(store, scopes, showsAll), fields: () => ({}) };
  }
}

export async function inEach<Found>(
  scopes: Scope[],
  find: (scope: Scope) => Promise<Found>,
): Promise<{ scope: Scope; found: Found }[]> {
  const all = [];
  for (const scope of scopes) all.push({ scope, found: await find(scope) });
  return all;
}
