import { splitRole, type Task } from '../store/task.ts';
import { groupBy } from '../util/group-by.ts';
import type { WrittenTask } from './contents.ts';
import { fitsName, hasOwnWords, isSameName, mayHoldName } from './names.ts';
import { isFolderOfRole } from './playbook/targets.ts';
import type { Project } from './project.ts';

// Finds a task in the project's files by its name, for when neither the log nor the plan says where it is written.

/** Matches a role's file, such as `roles/web/tasks/checks.yml`, even if the role is the whole project. */
const ROLE_FILE = /^(.*)\/(tasks|handlers)\/.+$/;

const shortName = (name: string) => name.slice(name.lastIndexOf('.') + 1);

/** Whether a log could show this task under the name `shown`. A task with no name is shown by its module. */
function isNamed({ name, keys }: WrittenTask, shown: string): boolean {
  if (name !== null) return fitsName(name, shown);
  return /^[\w.]+$/.test(shown) && keys.some((key) => shortName(key) === shortName(shown));
}

/** Whether the task that is written at a place which the log gives can be the task that ran. */
export function mayBeTask(written: WrittenTask, { name }: Task): boolean {
  if (name === null || isNamed(written, name) || isNamed(written, splitRole(name).rest)) return true;
  // The log has other names for an unnamed task that uses `action`, `local_action` or `include_role`.
  return written.name === null && written.keys.some((key) => /action$|include_role$/.test(key));
}

/** The files of a role. The log names it as the playbook did: by folder, by path, or as `namespace.collection.role`. */
async function filesOfRole(project: Project, paths: string[], role: string): Promise<string[]> {
  const files = [];
  for (const [folder, own] of groupBy(paths, (path) => ROLE_FILE.exec(path)?.[1] ?? ''))
    if (await isFolderOfRole(project, folder, role)) files.push(...own);
  return files;
}

const isInSomeRole = (path: string) => /\/roles\/.+\/(?:tasks|handlers)\//.test(path);

/** All tasks in the project's files that may be this task of the log, those with exactly its name first. */
export function findTask(project: Project, task: Task): Promise<WrittenTask[]> {
  const { name: shown, isHandler, play } = task;
  return project.once(JSON.stringify(['task', shown, isHandler, play.name]), async () => {
    if (shown === null) return [];
    const { role, rest: name } = splitRole(shown);
    const paths = await project.paths();
    const outsideRoles = paths.filter((path) => !isInSomeRole(path));
    const isInOwnPlay = (each: WrittenTask) =>
      each.play === null || play.name === null || fitsName(each.play, play.name);
    const within = async (files: string[], sought: string) =>
      preferHandlers((await named(project, files, sought)).filter(isInOwnPlay), isHandler);

    const likely = role === null ? outsideRoles : await filesOfRole(project, paths, role);
    const found = await within(likely, name);
    if (found.length > 0) return found;
    // A playbook can include a role's file, and a role can include a file outside it. A name can also contain " : ".
    if (role === null) return within(paths.filter(isInSomeRole), name);
    // A role's own repository seldom has the role's name.
    const hasRole = likely.length > 0 || paths.includes(`${project.root}/meta/main.yml`);
    const included = hasRole ? (await within(outsideRoles, name)).filter((each) => each.play === null) : [];
    return included.length > 0 ? included : within(outsideRoles, shown);
  });
}

async function named(project: Project, paths: string[], name: string): Promise<WrittenTask[]> {
  const tasks = [];
  for (const path of await project.search(paths, mayHoldName(name))) tasks.push(await project.tasksOf(path));
  const isExact = (written: WrittenTask) => written.name === null || isSameName(written.name, name);
  const isDistinctive = (written: WrittenTask) => isExact(written) || hasOwnWords(written.name ?? '');
  return tasks
    .flat()
    .filter((written) => isNamed(written, name) && isDistinctive(written))
    .sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
}

/**
 * Keeps the candidates that are written as handlers, or as tasks, to match `isHandler`. If there are none, it keeps
 * them all, because a handler can be in any included file and some formats do not mark handlers.
 */
function preferHandlers(candidates: WrittenTask[], isHandler: boolean): WrittenTask[] {
  const isWrittenAsHandler = ({ isInHandlers, path }: WrittenTask) =>
    isInHandlers || ROLE_FILE.exec(path)?.[2] === 'handlers';
  const preferred = candidates.filter((each) => isWrittenAsHandler(each) === isHandler);
  return preferred.length > 0 ? preferred : candidates;
}
