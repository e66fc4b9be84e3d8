import { basename, dirname, resolve } from 'node:path';
import { groupBy } from '../../util/group-by.ts';
import { isFolder } from '../files.ts';
import type { Project } from '../project.ts';
import type { Yaml } from '../yaml.ts';

// Finding the roles and the files that a playbook names.

export interface Content {
  path: string;
  root: Yaml;
}

/** A log names a role as the playbook did, or by its collection's full name. The last part is the same either way. */
export const shortRole = (role: string): string => role.replace(/\/+$/, '').replace(/^.*[./]/s, '');

/** `roles_path` and the collections may lie anywhere, so a role elsewhere in the project counts if it alone has the name. */
export function findRole(project: Project, name: string, playbookFolder: string, neighbour?: string) {
  return project.once(JSON.stringify(['role', name, playbookFolder, neighbour && dirname(neighbour)]), async () => {
    const beside = [`${playbookFolder}/roles`, ...(neighbour ? [dirname(neighbour)] : [])];
    for (const folder of beside) if (await isFolder(resolve(folder, name))) return resolve(folder, name);
    if (await isFolder(resolve(playbookFolder, name, 'tasks'))) return resolve(playbookFolder, name);

    const folders = await roleFolders(project);
    const [namespace, collection, ...rest] = name.split('.');
    const isInCollection = (folder: string) =>
      !folder.includes('/ansible_collections/') || folder.includes(`/${namespace}/${collection}/`);
    const inCollection = folders.get(rest.join('.'))?.filter(isInCollection);
    const [only, other] = folders.get(basename(name)) ?? inCollection ?? [];
    return other === undefined ? (only ?? null) : null;
  });
}

function roleFolders(project: Project): Promise<Map<string, string[]>> {
  return project.once('role folders', async () => {
    const folderOf = (path: string) => /^(.*)\/(?:tasks|handlers|meta)\/main\.ya?ml$/.exec(path)?.[1] ?? [];
    return groupBy(new Set((await project.paths()).flatMap(folderOf)), (folder) => basename(folder));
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
