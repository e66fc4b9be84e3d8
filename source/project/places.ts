import { basename, join, resolve } from 'node:path';
import { REDACTION } from '../diagnosis/limit.ts';
import { stepOf } from '../diagnosis/planned.ts';
import { GATHERING_FACTS } from '../store/batches.ts';
import type { PrintedError } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { messageOf } from '../util/limits.ts';
import { tasksIn, type WrittenTask } from './contents.ts';
import { refuseLargeSource } from './files.ts';
import { fitsAnything } from './fit/align.ts';
import { findTask, mayBeTask } from './find-task.ts';
import { parseTaskPath, placesInError, placesInFailure, type LoggedPlace } from './logged-places.ts';
import { collapseSpaces } from './names.ts';
import { isFolderOfRole } from './playbook/targets.ts';
import type { Project } from './project.ts';
import { findTemplate } from './variables/template.ts';
import { parseYaml } from './yaml.ts';

// Finds where a task or an error is written in the project, and the lines to show from there.

/** What can have a place in a playbook: a result, a task (with entry 0), or an error that stopped Ansible. */
export type Locatable = Location | PrintedError;

export interface Place {
  /** The path to show: relative to the project's root if the file is there, and otherwise as the log has it. */
  file: string;
  line: number | null;
  /** The file on this machine. Null if there is none, or none that may be opened. */
  path: string | null;
  /**
   * How the place was found. `log`: the log gives it. `name`: the task here has the same name. `ara`: ARA stored the
   * file. `why`: it helps to explain the result, as a template, a condition or a variable's definition does.
   */
  foundBy: 'log' | 'name' | 'ara' | 'why';
  /** The task's own lines, or those around `line`. */
  excerpt: { firstLine: number; lines: string[] } | null;
  /** Why a file that is there is not shown, or how this place differs from the log's. */
  remark: string | null;
}

const CONTEXT_LINES = 3;

export const describePlace = ({ file, line }: LoggedPlace): string => (line === null ? file : `${file}:${line}`);

/** The places where a task or an error is written. Several that are found by name are alternatives: one is right. */
export async function findPlaces(given: Project, subject: Locatable): Promise<Place[]> {
  const project = subject.task ? await given.of(subject.task.run) : given;
  if (!('entry' in subject))
    return Promise.all(placesInError(subject.text).map((each) => placeAsLogged(project, each)));
  const places = await placesOfResult(project, subject);
  const template = await findTemplate(project, subject, places);
  if (!template) return places;
  // The user will make the fix in the template, so it comes first.
  const first: Place = { ...(await placeAsLogged(project, template)), foundBy: 'why', remark: 'the template' };
  return [first, ...places.filter(({ path }) => path !== first.path)];
}

async function placesOfResult(project: Project, subject: Location): Promise<Place[]> {
  const { task } = subject;
  const taskPath = parseTaskPath(task.path);
  const inError = await placesInFailure(subject);
  const quoted = inError.find(({ file, line }) => file === taskPath?.file && line === taskPath.line);
  const [first, ...others] = taskPath
    ? [quoted ?? taskPath, ...inError.filter(({ file }) => file !== taskPath.file)]
    : inError;
  const rest = await Promise.all(others.map((each) => placeAsLogged(project, each)));
  const own = first ? await placesOfTask(project, task, first) : [];
  if (own.length > 0) return [...own, ...rest];

  // For fact gathering, Ansible gives the place of the play.
  const logged = first ? [await placeAsLogged(project, first, task.name === GATHERING_FACTS ? null : task)] : [];
  // If the logged file is not on this machine, it may be the task's own, so no other place is looked for by name.
  const byName = taskPath || logged[0]?.path === null ? [] : await placesByName(project, task);
  return [...logged, ...rest, ...byName];
}

/** Finds a task by its name. The plan is tried first, since its order can tell apart tasks with the same name. */
async function placesByName(project: Project, task: Task): Promise<Place[]> {
  const steps = task.run.plan?.steps.get(task)?.filter(({ name }) => name !== GATHERING_FACTS) ?? [];
  const planned = new Map(steps.map((step) => [describePlace({ file: step.path, line: step.line }), step]));
  const isDistinctive = steps.length > 0 && !steps.some(fitsAnything);
  const found = isDistinctive ? [...planned.values()] : await findTask(project, task);
  return Promise.all(found.map((each) => placeOfCandidate(project, each)));
}

/** Finds the task at the place that the log gives, or wherever it has moved to in a file of the same name. */
async function placesOfTask(project: Project, task: Task, logged: LoggedPlace): Promise<Place[]> {
  const { path } = await findFile(project, logged.file);
  const written = path === null ? undefined : taskAt(await project.tasksOf(path), logged.line);
  if (written && mayBeTask(written, task)) return [{ ...(await placeOfCandidate(project, written)), foundBy: 'log' }];

  const named = await findTask(project, task);
  // The file may lie outside the project, or beyond the limits of a search.
  const isListed = path === null || (await project.paths()).includes(path);
  const inSameFile = isListed
    ? named.filter((each) => each.path === path)
    : (await project.tasksOf(path)).filter((each) => mayBeTask(each, task));
  const moved =
    inSameFile.length > 0 ? inSameFile : named.filter((each) => basename(each.path) === basename(logged.file));
  const places = await Promise.all(moved.map((each) => placeOfCandidate(project, each)));
  const differs = (place: Place) => place.line !== logged.line || place.path !== path;
  return places.map((place) => (differs(place) ? { ...place, remark: `the log has ${describePlace(logged)}` } : place));
}

const taskAt = (tasks: WrittenTask[], line: number | null) =>
  tasks.find((task) => line !== null && task.line <= line && line <= task.lastLine);

async function placeOfCandidate(
  project: Project,
  { path, line, lastLine }: Pick<WrittenTask, 'path' | 'line' | 'lastLine'>,
): Promise<Place> {
  const excerpt = excerptOf((await project.text(path)) ?? '', line, lastLine);
  return { file: project.nameOf(path), line, path, foundBy: 'name', excerpt, remark: null };
}

/**
 * Turns a place from the log into a `Place`. If that line holds something else today, only the file is given.
 * `missingTask` is a task that was looked for in the file and not found.
 */
async function placeAsLogged(
  project: Project,
  { file, line, quote }: LoggedPlace,
  missingTask: Task | null = null,
): Promise<Place> {
  const { path, remark } = await findFile(project, file);
  const place: Place = { file: path ? project.nameOf(path) : file, line, path, foundBy: 'log', excerpt: null, remark };
  if (path === null || line === null) return place;
  const text = (await project.text(path)) ?? '';
  // An error's place may be in a file that the task uses, such as one of variables, or one that it includes.
  const isInclude =
    missingTask &&
    (stepOf(missingTask)?.kind === 'include' || /include/i.test(missingTask.action ?? missingTask.name ?? ''));
  const isOwnPlace =
    missingTask && (missingTask.path !== null || (!isInclude && taskAt(await project.tasksOf(path), line)));
  if (!quote && isOwnPlace && (await project.yaml(path))?.errorLine === null)
    return { ...place, line: null, remark: `the file no longer has a task of this name, which was at line ${line}` };
  // For an error at the end of a file, Ansible quotes the last line that is not blank.
  const now = text.split('\n', line).findLast((each) => each.trim() !== '') ?? '';
  if (quote && !REDACTION.test(quote) && !collapseSpaces(now).includes(collapseSpaces(quote)))
    return { ...place, line: null, remark: `the log gives line ${line}, which has changed since` };
  return { ...place, excerpt: around(text, line) };
}

const around = (text: string, line: number) => excerptOf(text, Math.max(1, line - CONTEXT_LINES), line + CONTEXT_LINES);

function excerptOf(text: string, firstLine: number, lastLine: number): Place['excerpt'] {
  const lines = text
    .trimEnd()
    .split(/\r?\n/, lastLine)
    .slice(firstLine - 1);
  return lines.length > 0 ? { firstLine, lines } : null;
}

/**
 * Finds the project's copy of a file that the log names. The run may have been made in another folder, so the longest
 * ending of the path that exists in the project wins: `/ci/build/roles/web/tasks/main.yml` is found as
 * `roles/web/tasks/main.yml`. If no ending exists, the logged path itself is tried.
 */
export async function findFile(project: Project, file: string): Promise<Pick<Place, 'path' | 'remark'>> {
  // With its `..` resolved, no ending can lead out of the project.
  const logged = resolve('/', file);
  const parts = logged.split('/').slice(1);
  // Every role has a tasks/main.yml, so an ending must keep the role's name.
  const shortest = parts.includes('roles') ? parts.lastIndexOf('roles') + 1 : parts.length - 1;
  const endings = parts.slice(0, shortest + 1).map((_, start) => join(project.root, ...parts.slice(start)));
  const isInProject = logged.startsWith(`${project.root}/`);
  const [, namespace, collection, role] = /\/ansible_collections\/(\w+)\/(\w+)\/roles\/(\w+)\//.exec(logged) ?? [];
  for (const path of isInProject ? [logged] : [...endings, logged]) {
    const folder = path.slice(0, path.lastIndexOf(`/${role}/`)) + `/${role}`;
    if (role && !(await isFolderOfRole(project, folder, `${namespace}.${collection}.${role}`))) continue;
    try {
      if ((await project.text(path)) !== null) return { path, remark: null };
    } catch (error) {
      return { path: null, remark: `not opened: ${messageOf(error)}` };
    }
  }
  return { path: null, remark: null };
}

/** The task as it was when it ran, if the source has stored its file, as ARA does. */
export async function storedPlace(project: Project, { run, path }: Task): Promise<Place | null> {
  const logged = parseTaskPath(path);
  const text = logged && (await run.source.storedFile?.(logged.file));
  if (!logged?.line || typeof text !== 'string') return null;
  refuseLargeSource(text.length);
  const { root } = await project.once(`stored ${text}`, () => parseYaml(text));
  const written = taskAt(tasksIn(root, logged.file), logged.line);
  const excerpt = written ? excerptOf(text, written.line, written.lastLine) : around(text, logged.line);
  return { ...logged, path: null, foundBy: 'ara', excerpt, remark: null };
}
