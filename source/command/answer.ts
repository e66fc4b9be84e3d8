import type { Fleet } from '../analysis/hosts/fleet.ts';
import { fleetQuery, inCommonQuery, type ReportQuery } from '../analysis/queries.ts';
import type { Query } from '../analysis/query.ts';
import type { Scope } from '../analysis/scope.ts';
import { deploymentOf } from '../diagnosis/deployment.ts';
import { changesContent } from '../report/changes.ts';
import { comparisonContent, dryRunContent } from '../report/comparison.ts';
import { fieldContent, keysOf } from '../report/field.ts';
import { fleetContent } from '../report/fleet.ts';
import { historyContent } from '../report/history.ts';
import { hostsContent } from '../report/hosts.ts';
import {
  changesFields,
  commonFields,
  comparisonFields,
  fieldFields,
  fleetFields,
  historyFields,
  hostFields,
  dryRunFields,
} from '../report/json-answers.ts';
import type { JsonAnswer } from '../report/json.ts';
import type { Draft } from '../report/content.ts';
import type { Run } from '../store/run.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../util/group-by.ts';
import { withProgress } from './output.ts';

/** Runs a query on each scope. A query that spans several runs, such as a history, is run only once. */
export function ask<Value>(
  query: Query<Value>,
  store: Store,
  scopes: Scope[],
): Promise<{ scope: Scope; value: Value }[]> {
  const context = { store, runs: scopes.map(({ run }) => run), width: Infinity };
  return withProgress('Reading the results', async (pace) => {
    const all = [];
    for (const scope of query.runs ? scopes.slice(-1) : scopes)
      all.push({ scope, value: await query.run(scope, pace, context) });
    return all;
  });
}

/** Groups recorded runs by deployment, and keeps the groups with more than one run that is not a dry run. */
function severalRunsEach(scopes: readonly Scope[]): Scope[][] {
  const groups = groupBy(scopes, ({ run }) => deploymentOf(run));
  groups.delete(null);
  return [...groups.values()].filter((own) => own.filter(({ run }) => !run.isCheckMode).length > 1);
}

const isOnlyHostIn = ({ hosts }: Fleet, run: Run) => hosts.length === 1 && hosts[0]?.latest?.run === run;

/** Answers a view's flag, such as `--changes`, both as a draft of a text report and as fields for `--json`. */
export async function answer(
  query: ReportQuery,
  store: Store,
  scopes: Scope[],
  showsAll: boolean,
): Promise<{ draft(): Draft; json(): JsonAnswer }> {
  async function from<Value>(
    asked: Query<Value>,
    content: (value: Value, scope: Scope) => Draft,
    json: (values: Value[]) => unknown,
  ) {
    const all = await ask(asked, store, scopes);
    // `promises` is the documented name of this field in --json.
    const jsonKey = query.name === 'dry-run' ? 'promises' : query.name;
    const keys = query.name === 'field' ? keysOf(query.choice.path) : [];
    return {
      draft: () => all.flatMap(({ scope, value }) => content(value, scope)),
      json: () => ({ fields: { [jsonKey]: json(all.map(({ value }) => value)) }, keys }),
    };
  }
  switch (query.name) {
    case 'changes':
      return from(
        query,
        (changes, scope) => changesContent(store, scope, changes, showsAll),
        (all) => changesFields(store, all.flat()),
      );
    case 'field':
      return from(
        query,
        (tables, scope) => fieldContent(store, scope, query.choice.path, tables, showsAll),
        (all) => fieldFields(store, query.choice.path, all.flat()),
      );
    case 'history':
      return from(
        query,
        (history) => historyContent(store, history, showsAll),
        ([history]) => history && historyFields(store, history),
      );
    case 'hosts': {
      const [all, common] = [await ask(query, store, scopes), await ask(inCommonQuery, store, scopes)];
      const deployments = severalRunsEach(scopes);
      const fleets = await ask(
        fleetQuery,
        store,
        deployments.flatMap((own) => own.slice(-1)),
      );
      const summed = new Set(deployments.flat());
      return {
        draft: () => [
          ...fleets.flatMap(({ value }, at) => fleetContent(store, deployments[at] ?? [], value, showsAll)),
          // Runs that a fleet sums up are not listed one by one. If the fleet has only one host, that host's latest run
          // is still listed in full.
          ...all.flatMap(({ scope, value }, at) =>
            summed.has(scope) && !fleets.some((fleet) => isOnlyHostIn(fleet.value, scope.run))
              ? []
              : hostsContent(store, scope, value, common[at]?.value ?? [], showsAll),
          ),
        ],
        json: () => ({
          fields: {
            hosts: all.flatMap(({ scope, value }) => value.map((host) => hostFields(store, scope.run, host))),
            fleet: fleets.flatMap(({ value }) => value.hosts.map((host) => fleetFields(store, host))),
            in_common: common.flatMap(({ value }) => value.map((each) => commonFields(store, each))),
          },
        }),
      };
    }
    case 'dry-run':
      return from(
        query,
        (value) => dryRunContent(store, value, showsAll),
        ([value]) => value && dryRunFields(store, value),
      );
    case 'comparison':
      return from(
        query,
        (value) => comparisonContent(store, value, showsAll),
        ([value]) => value && comparisonFields(store, value),
      );
  }
}
