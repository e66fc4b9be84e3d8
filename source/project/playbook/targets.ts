import { basename, dirname, resolve } from 'node:path';
import { isFolder } from '../files.ts';
import type { Project } from '../project.ts';
import type { Settings } from '../settings.ts';
import { asMapping, type Yaml } from '../yaml.ts';

// Finding the roles and the files that a playbook names.

export interface Content {
  path: string;
  root: Yaml;
}

/** `acme.base.proxy` as `acme/base` and `proxy`. Galaxy's `acme.proxy` is a plain role. */
function splitCollection(role: string): { collection: string; rest: string } | null {
  const [, namespace, name, rest] = /^(\w+)\.(\w+)\.([\w.]+)$/.exec(role) ?? [];
  return rest ? { collection: `${namespace}/${name}`, rest: `roles/${rest.replaceAll('.', '/')}` } : null;
}

/** A role is known by its full name: `roles/proxy` is `acme.base.proxy` only in that collection, or its repository. */
export async function isFolderOfRole(project: Project, folder: string, role: string): Promise<boolean> {
  if (basename(folder) === basename(role)) return !folder.includes('/ansible_collections/');
  const { collection, rest } = splitCollection(role) ?? {};
  if (!rest || !folder.endsWith(`/${rest}`)) return false;
  const top = folder.slice(0, -rest.length);
  const galaxy = asMapping((await project.yaml(`${top}galaxy.yml`))?.root);
  return top.endsWith(`/${collection}/`) || `${galaxy.text('namespace')}/${galaxy.text('name')}` === collection;
}

/** `home` is the playbook's folder. The run may have had other search paths, so a role elsewhere in the project counts if it alone has the name. */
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

/** The first of these files that is there. `broken` if that one cannot be read. */
export async function firstFile(project: Project, paths: readonly string[]): Promise<Content | 'broken' | null> {
  for (const path of paths) {
    if ((await project.text(path).catch(() => '')) === null) continue;
    const file = await project.yaml(path);
    return file?.errorLine === null ? { path, root: file.root } : 'broken';
  }
  return null;
}

/** `name` is `main`, or what `tasks_from` says. */
export function roleFile(project: Project, folder: string, part: string, name = 'main') {
  const endings = /\.ya?ml$/.test(name) ? [''] : ['.yml', '.yaml'];
  return firstFile(
    project,
    endings.map((ending) => resolve(folder, part, name + ending)),
  );
}
