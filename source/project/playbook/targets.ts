import { basename, dirname, resolve } from 'node:path';
import { isFolder } from '../files.ts';
import type { Project } from '../project.ts';
import type { Settings } from '../settings.ts';
import { asMapping, type Yaml } from '../yaml.ts';

// Finds the roles and the files that a playbook names.

export interface Content {
  path: string;
  root: Yaml;
}

/** Splits `acme.base.proxy` into `acme/base` and `roles/proxy`. Null for a plain role, such as `acme.proxy`. */
function splitCollection(role: string): { collection: string; rest: string } | null {
  const [, namespace, name, rest] = /^(\w+)\.(\w+)\.([\w.]+)$/.exec(role) ?? [];
  return rest ? { collection: `${namespace}/${name}`, rest: `roles/${rest.replaceAll('.', '/')}` } : null;
}

/**
 * Whether a folder holds the role with this full name. For example, `roles/proxy` is `acme.base.proxy` only inside the
 * installed collection `acme.base`, or in that collection's repository.
 */
export async function isFolderOfRole(project: Project, folder: string, role: string): Promise<boolean> {
  if (basename(folder) === basename(role)) return !folder.includes('/ansible_collections/');
  const { collection, rest } = splitCollection(role) ?? {};
  if (!rest || !folder.endsWith(`/${rest}`)) return false;
  const top = folder.slice(0, -rest.length);
  const galaxy = asMapping((await project.yaml(`${top}galaxy.yml`))?.root);
  return top.endsWith(`/${collection}/`) || `${galaxy.text('namespace')}/${galaxy.text('name')}` === collection;
}

/**
 * Finds a role's folder, first where Ansible would look. The run may have had other search paths, so a role elsewhere
 * in the project counts if no other has its name. `home` is the playbook's folder, and `neighbour` is the folder of the
 * role that refers to this one.
 */
export function findRole(project: Project, name: string, home: string, search: Settings, neighbour?: string) {
  return project.once(JSON.stringify(['role', name, home, search, neighbour && dirname(neighbour)]), async () => {
    const split = splitCollection(name);
    const inCollections = (split ? [`${home}/collections`, ...search.collectionPaths] : []).map((path) =>
      resolve(path.replace(/\/ansible_collections$/, ''), `ansible_collections/${split?.collection}/${split?.rest}`),
    );
    const beside = [`${home}/roles`, ...search.rolePaths, ...(neighbour ? [dirname(neighbour)] : [])];
    for (const folder of [...inCollections, ...beside.map((path) => resolve(path, name))])
      if (await isFolder(folder)) return folder;
    if (await isFolder(resolve(home, name, 'tasks'))) return resolve(home, name);

    const found = [];
    for (const folder of await roleFolders(project))
      if (await isFolderOfRole(project, folder, name)) found.push(folder);
    return found.length === 1 ? (found[0] ?? null) : null;
  });
}

function roleFolders(project: Project): Promise<Set<string>> {
  return project.once('role folders', async () => {
    const folderOf = (path: string) => /^(.*)\/(?:tasks|handlers|meta)\/main\.ya?ml$/.exec(path)?.[1] ?? [];
    return new Set((await project.paths()).flatMap(folderOf));
  });
}

/** Parses the first of these files that exists. Returns `broken` if that file cannot be read or parsed. */
export async function firstFile(project: Project, paths: readonly string[]): Promise<Content | 'broken' | null> {
  for (const path of paths) {
    if ((await project.text(path).catch(() => '')) === null) continue;
    const file = await project.yaml(path);
    return file?.errorLine === null ? { path, root: file.root } : 'broken';
  }
  return null;
}

/** Parses a file in a role's `part`, such as `tasks`. `name` is `main`, or the value of `tasks_from` or the like. */
export function roleFile(project: Project, folder: string, part: string, name = 'main') {
  const endings = /\.ya?ml$/.test(name) ? [''] : ['.yml', '.yaml'];
  return firstFile(
    project,
    endings.map((ending) => resolve(folder, part, name + ending)),
  );
}
