import { basename } from 'node:path';
import { splitRole, type Task } from '../store/task.ts';
import type { WrittenTask } from './contents.ts';
import { fitsName, hasOwnWords, isSameName, mayHoldName } from './names.ts';
import type { Project } from './project.ts';

export interface Candidate extends WrittenTask {
  path: string;
}

/** `roles/web/tasks/checks.yml`, or a role that is a project by itself. */
const ROLE_FILE = /^(.*)\/(tasks|handlers)\/.+$/;

const shortName = (name: string) => name.slice(name.lastIndexOf('.') + 1);

/** A task with no name is shown by its module. */
function isNamed({ name, keys }: WrittenTask, shown: string): boolean {
  if (name !== null) return fitsName(name, shown);
  return /^[\w.]+$/.test(shown) && keys.some((key) => shortName(key) === shortName(shown));
}

/** For a place that the log gives: can the task that stands there be this one? */
export function mayBe(written: WrittenTask, { name }: Task): boolean {
  if (name === null || isNamed(written, name) || isNamed(written, splitRole(name).rest)) return true;
  // An unnamed task that names its module in a value, or includes a role, is shown in yet other ways.
  return written.name === null && written.keys.some((key) => /action$|include_role$/.test(key));
}

/** The log names a role as the playbook did: by its folder, by a path, or as `namespace.collection.role`. */
function isFileOfRole(path: string, role: string): boolean {
  const folder = ROLE_FILE.exec(path)?.[1];
  if (folder === undefined) return false;
  if (basename(folder) === basename(role)) return true;
  const [namespace, collection, ...rest] = role.split('.');
  if (rest.length === 0) return false;
  const inCollection = `/roles/${rest.join('/')}`;
  // A collection's own repository has its roles at the top.
  const parent = folder.includes('/ansible_collections/') ? `/${namespace}/${collection}` : '';
  return folder.endsWith(parent + inCollection);
}

const isInSomeRole = (path: string) => /\/roles\/.+\/(?:tasks|handlers)\//.test(path);

/** Every task of the project that may be this one, those with exactly its name first. */
export function findTask(project: Project, task: Task): Promise<Candidate[]> {
  const { name: shown, isHandler, play } = task;
  return project.once(JSON.stringify(['task', shown, isHandler, play.name]), async () => {
    if (shown === null) return [];
    const { role, rest: name } = splitRole(shown);
    const paths = await project.paths();
    const outsideRoles = paths.filter((path) => !isInSomeRole(path));
    const isInOwnPlay = (each: Candidate) => each.play === null || play.name === null || fitsName(each.play, play.name);
    const within = async (files: string[], sought: string) =>
      preferHandlers((await named(project, files, sought)).filter(isInOwnPlay), isHandler);

    const likely = role === null ? outsideRoles : paths.filter((path) => isFileOfRole(path, role));
    const found = await within(likely, name);
    if (found.length > 0) return found;
    // A playbook can include a role's file, and a role a file that is outside it. A name can also hold " : " itself.
    if (role === null) return within(paths.filter(isInSomeRole), name);
    // A role's own repository seldom has the role's name.
    const hasRole = likely.length > 0 || paths.includes(`${project.root}/meta/main.yml`);
    const included = hasRole ? (await within(outsideRoles, name)).filter((each) => each.play === null) : [];
    return included.length > 0 ? included : within(outsideRoles, shown);
  });
}

async function named(project: Project, paths: string[], name: string): Promise<Candidate[]> {
  const files = await project.search(paths, mayHoldName(name));
  const isExact = (written: WrittenTask) => written.name === null || isSameName(written.name, name);
  const isEvidence = (written: WrittenTask) => isExact(written) || hasOwnWords(written.name ?? '');
  return files
    .flatMap(({ path, tasks }) =>
      tasks.filter((written) => isNamed(written, name) && isEvidence(written)).map((written) => ({ ...written, path })),
    )
    .sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
}

/** A handler can be in any included file, and some formats do not mark handlers, so this narrows and never rules out. */
function preferHandlers(candidates: Candidate[], isHandler: boolean): Candidate[] {
  const standsAsHandler = ({ isInHandlers, path }: Candidate) =>
    isInHandlers || ROLE_FILE.exec(path)?.[2] === 'handlers';
  const preferred = candidates.filter((each) => standsAsHandler(each) === isHandler);
  return preferred.length > 0 ? preferred : candidates;
}
