import { basename } from 'node:path';
import { deploymentOf } from '../diagnosis/deployment.ts';
import { debtKey } from '../store/debt.ts';
import type { Run } from '../store/run.ts';
import { groupBy } from '../util/group-by.ts';
import { someOf } from '../util/words.ts';
import type { Ledger } from './ledger.ts';

// Node's part of `playbill run --resume`. python/resume/ does the notifying.

/**
 * The handlers that are owed, for the plugin to choose from. They are those of every deployment, because only Ansible
 * can tell which one a command such as `make deploy` is for.
 */
export function handlersToResume(ledger: Ledger): object[] {
  const debts = ledger.open.filter(({ kind, trigger }) => kind === 'handler' && trigger);
  // If several runs lost a handler on one host, use the latest, since its trigger best matches the current playbook.
  const seen = new Set<string>();
  return debts.reverse().map((debt) => {
    const { deployment, name, play, trigger } = debt;
    const key = deployment + debtKey(debt);
    const hosts = debt.hosts.filter((host) => !seen.has(key + host) && seen.add(key + host));
    return { deployment, key, name, play, trigger, hosts };
  });
}

export const NOT_RESUMED = "nothing was resumed, because playbill's plugin did not load.";

/** What to say after a command with `--resume` that resumed nothing, where the summary itself does not explain it. */
export function whyNothingResumed(ledger: Ledger, runs: readonly Run[]): string[] {
  const handlers = ledger.open.filter(({ kind }) => kind === 'handler');
  const loaded = runs.filter(({ record }) => record?.resumed);
  const own = new Set(loaded.map(deploymentOf));
  const folders = [process.cwd(), ...runs.flatMap(({ record }) => record?.invocation.folder ?? [])];
  const others = groupBy(
    handlers.filter(({ deployment }) => !own.has(deployment)),
    ({ deployment }) => deployment,
  );
  const nearby = [...others].flatMap(([deployment, debts]) => {
    const [folder, playbooks, inventories] = JSON.parse(deployment) as [string, string[], string[]];
    if (!folders.some((each) => `${folder}/`.startsWith(`${each}/`))) return [];
    const command = [...inventories.map((path) => `-i ${path}`), ...playbooks.map((path) => basename(path))].join(' ');
    return `still owed for ${command}: ${someOf([...new Set(debts.map(({ name }) => name))], 5)}.`;
  });
  const unloaded = runs.filter((run) => run.plays.length > 0 && !loaded.includes(run));
  if (loaded.length === 0)
    return [unloaded.length > 0 ? NOT_RESUMED : 'nothing was resumed, because no play started.', ...nearby];
  if (unloaded.length > 0)
    return ["nothing was resumed in the runs that playbill's plugin did not load in.", ...nearby];
  const hasTried = loaded.some(({ record }) => record?.resumed?.size);
  if (hasTried || handlers.some(({ deployment }) => own.has(deployment))) return [];
  return ['nothing was resumed, because no handler is owed for this playbook and inventory.', ...nearby];
}
