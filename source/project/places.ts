import { basename, join, resolve } from 'node:path';
import type { PrintedError } from '../store/run.ts';
import type { Location, Task } from '../store/task.ts';
import { messageOf } from '../util/limits.ts';
import { contentsOf, type Contents } from './contents.ts';
import { refuseLargeSource } from './files.ts';
import { findTask, mayBe, type Candidate } from './find-task.ts';
import { parseTaskPath, placesInError, placesInFailure, type LoggedPlace } from './logged-places.ts';
import type { Project } from './project.ts';
import { parseYaml } from './yaml.ts';

/** What can have a place in a playbook: a result, a task (with entry 0), or an error that stopped Ansible. */
export type Locatable = Location | PrintedError;

export interface Place {
  /** From the project's root where it is there, and otherwise as the log has it. */
  file: string;
  line: number | null;
  /** The file on this machine. Null if there is none, or none that may be opened. */
  path: string | null;
  /** `name`: the log does not give this place, and the task here has the same name. `why`: it bears on the task. */
  foundBy: 'log' | 'name' | 'ara' | 'why';
  /** The task's own lines, or those around `line`. */
  excerpt: { firstLine: number; lines: string[] } | null;
  /** Why a file that is there is not shown, or how this place differs from the log's. */
  remark: string | null;
}

const CONTEXT_LINES = 3;

export const describePlace = ({ file, line }: LoggedPlace): string => (line === null ? file : `${file}:${line}`);

/** Where it is written. More than one place found by name means that it is only one of them. */
export async function findPlaces(project: Project, subject: Locatable): Promise<Place[]> {
  if (!('entry' in subject))
    return Promise.all(placesInError(subject.text).map((each) => placeAsLogged(project, each)));
  const { task } = subject;
  const taskPath = parseTaskPath(task.path);
  const inError = await placesInFailure(subject);
  const [first = null, ...others] = taskPath
    ? [taskPath, ...inError.filter(({ file }) => file !== taskPath.file)]
    : inError;
  const rest = await Promise.all(others.map((each) => placeAsLogged(project, each)));
  const own = first ? await placesOfTask(project, task, first) : [];
  if (own.length > 0) return [...own, ...rest];

  const logged = first ? [await placeAsLogged(project, first)] : [];
  // Fact gathering has the place of its play. Any other task that is not at its place has been changed since.
  if (taskPath)
    return [...logged.map((place) => (task.name === 'Gathering Facts' ? place : asOutdated(place))), ...rest];
  // The error may be in a file that the task uses. If that file is not here, it may as well be the task's own.
  const byName = logged[0]?.path === null ? [] : narrowedByPlan(await findTask(project, task), task);
  return [...logged, ...rest, ...(await Promise.all(byName.map((each) => placeOfCandidate(project, each))))];
}

/** The order of the playbook can tell apart tasks that have one name. */
function narrowedByPlan(candidates: Candidate[], task: Task): Candidate[] {
  const steps = task.run.plan?.steps.get(task) ?? [];
  const planned = candidates.filter(({ path, line }) => steps.some((step) => step.path === path && step.line === line));
  return planned.length > 0 ? planned : candidates;
}

const asOutdated = (place: Place): Place =>
  place.path === null ? place : { ...place, excerpt: null, remark: 'the file no longer has a task of this name' };

/** The task at the place that the log gives, or wherever it has moved to in a file of that name. */
async function placesOfTask(project: Project, task: Task, logged: LoggedPlace): Promise<Place[]> {
  const { path } = await findFile(project, logged.file);
  const parsed = path === null ? null : await project.parsed(path);
  const written = parsed && taskAt(parsed, logged.line);
  if (parsed && written && mayBe(written, task))
    return [{ ...(await placeOfCandidate(project, { ...written, path: parsed.path })), foundBy: 'log' }];

  const named = await findTask(project, task);
  const inSameFile = named.filter((each) => each.path === path);
  const moved =
    inSameFile.length > 0 ? inSameFile : named.filter((each) => basename(each.path) === basename(logged.file));
  const places = await Promise.all(moved.map((each) => placeOfCandidate(project, each)));
  const differs = (place: Place) => place.line !== logged.line || place.path !== path;
  return places.map((place) => (differs(place) ? { ...place, remark: `the log has ${describePlace(logged)}` } : place));
}

const taskAt = ({ tasks }: Contents, line: number | null) =>
  tasks.find((task) => line !== null && task.line <= line && line <= task.lastLine);

async function placeOfCandidate(project: Project, { path, line, lastLine }: Candidate): Promise<Place> {
  const excerpt = excerptOf((await project.text(path)) ?? '', line, lastLine);
  return { file: project.nameOf(path), line, path, foundBy: 'name', excerpt, remark: null };
}

async function placeAsLogged(project: Project, { file, line }: LoggedPlace): Promise<Place> {
  const { path, remark } = await findFile(project, file);
  if (path === null) return { file, line, path, foundBy: 'log', excerpt: null, remark };
  const excerpt = line === null ? null : around((await project.text(path)) ?? '', line);
  return { file: project.nameOf(path), line, path, foundBy: 'log', excerpt, remark };
}

const around = (text: string, line: number) => excerptOf(text, Math.max(1, line - CONTEXT_LINES), line + CONTEXT_LINES);

function excerptOf(text: string, firstLine: number, lastLine: number): Place['excerpt'] {
  const lines = text
    .trimEnd()
    .split(/\r?\n/, lastLine)
    .slice(firstLine - 1);
  return lines.length > 0 ? { firstLine, lines } : null;
}

/** The project's copy of a file of the log: the one with the longest same ending. Else the file itself, if it is here. */
export async function findFile(project: Project, file: string): Promise<Pick<Place, 'path' | 'remark'>> {
  // With its `..` resolved, no ending can lead out of the project.
  const logged = resolve('/', file);
  const parts = logged.split('/').slice(1);
  // Every role has a tasks/main.yml, so an ending must keep the role's name.
  const shortest = parts.includes('roles') ? parts.lastIndexOf('roles') + 1 : parts.length - 1;
  const endings = parts.slice(0, shortest + 1).map((_, start) => join(project.root, ...parts.slice(start)));
  const isInProject = logged.startsWith(`${project.root}/`);
  for (const path of isInProject ? [logged] : [...endings, logged]) {
    try {
      if ((await project.text(path)) !== null) return { path, remark: null };
    } catch (error) {
      return { path: null, remark: `not opened: ${messageOf(error)}` };
    }
  }
  return { path: null, remark: null };
}

/** The task as it was when it ran, where the input has stored its file. */
export async function storedPlace(project: Project, { run, path }: Task): Promise<Place | null> {
  const logged = parseTaskPath(path);
  const text = logged && (await run.source.storedFile?.(logged.file));
  if (!logged?.line || typeof text !== 'string') return null;
  refuseLargeSource(text.length);
  const { root } = await project.once(`stored ${text}`, () => parseYaml(text));
  const written = taskAt(contentsOf(root), logged.line);
  const excerpt = written ? excerptOf(text, written.line, written.lastLine) : around(text, logged.line);
  return { ...logged, path: null, foundBy: 'ara', excerpt, remark: null };
}
