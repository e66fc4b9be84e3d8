import { posix } from 'node:path';
import { commandOf, inventoriesOf } from '../diagnosis/command.ts';
import type { RunArguments } from '../store/origin.ts';
import { perRevision, type Run } from '../store/run.ts';

/**
 * A run's inventories, limit and tags. They come from the platform's record if there is one, and otherwise from the
 * command.
 */
export const argumentsOf = perRevision((run): RunArguments => {
  if (run.arguments) return run.arguments;
  const { folder, options } = commandOf(run);
  const given = inventoriesOf(commandOf(run));
  const inventories = run.record?.invocation.target?.inventories ?? given.map((path) => resolved(folder, path));
  return {
    inventories: options || inventories.length > 0 ? inventories : null,
    limit: options?.valuesOf('limit').at(-1) ?? null,
    tags: options?.valuesOf('tags') ?? [],
    skippedTags: options?.valuesOf('skip-tags') ?? [],
  };
});

/** Resolves an inventory against the folder. An inventory with a comma in it is a list of hosts, and not a path. */
const resolved = (folder: string, path: string) =>
  /^[/~]|,/.test(path) ? path.replace(/(?<=.)\/$/, '') : posix.join(folder, path, '.');

/** The end of a path that says which inventory it is: `production` or `staging/hosts.ini`. */
export function shortInventory(path: string): string {
  const parts = path.split('/');
  const isGeneric = /^(?:hosts|inventory)(?:\.\w+)?$/.test(parts.at(-1) ?? '');
  return parts.slice(isGeneric ? -2 : -1).join('/');
}

/** A run's known arguments, such as "-i production --check --limit web --tags config". */
export function describeArguments(run: Run): string {
  const { inventories, limit, tags, skippedTags } = argumentsOf(run);
  return [
    ...(inventories ?? []).map((path) => `-i ${shortInventory(path)}`),
    run.isCheckMode && '--check',
    limit !== null && `--limit ${limit}`,
    tags.length > 0 && `--tags ${tags.join(',')}`,
    skippedTags.length > 0 && `--skip-tags ${skippedTags.join(',')}`,
  ]
    .filter(Boolean)
    .join(' ');
}
