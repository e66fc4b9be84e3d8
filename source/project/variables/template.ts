import { dirname, resolve } from 'node:path';
import { plannedPlayOf } from '../../diagnosis/planned.ts';
import type { Location } from '../../store/task.ts';
import { YAML_FILE } from '../files.ts';
import type { LoggedPlace } from '../logged-places.ts';
import type { Place } from '../places.ts';
import type { Project } from '../project.ts';

const JINJA_ERROR =
  /' is undefined|has no (?:attribute|element) |[Tt]emplat(?:e|ing type) error|(?:error in|Error rendering) template|filter plugin '|^Ansible(?:Filter\w*Error|UndefinedVariable): /;

/** Matches the words by which Ansible says that the error is in the task itself, and not in its template file. */
const IN_THE_TASK = /task includes an option|Finalization of task args|conditional|while running the lookup/;

const NAMED = /'(\w+)' is undefined|(?:has no attribute|(?:filter|test) named|Could not load) ['"](\w+)/;
const SOURCE = /\btemplate['"]?:\s[^]*?\bsrc(?::\s+|=)['"]?((?:\{\{.*?\}\}|[^\s'",}])+)/;
const LOOKUP = /\blookup\(\s*['"](?:ansible\.builtin\.)?template['"],\s*['"]([^'"]+)['"]\s*[,)]/;

/**
 * The template file that a failure is in. `places` are those of the task and of its error. Only the text output of 2.19
 * and later names the template, so for older logs and for recordings it is taken from the task's source.
 */
export async function findTemplate(project: Project, location: Location, places: Place[]): Promise<LoggedPlace | null> {
  const { entries } = location.task.run;
  const cause = entries.cause(location.entry) ?? '';
  if (!JINJA_ERROR.test(cause)) return null;
  const word = NAMED.exec(cause)?.slice(1).find(Boolean);
  const lineIn = async (path: string) => lineThatUses((await project.text(path)) ?? '', word);
  const logged = places.find(({ file }) => !YAML_FILE.test(file));
  if (logged)
    return logged.path === null ? null : { file: logged.path, line: logged.line ?? (await lineIn(logged.path)) };

  const [task, ...others] = places;
  if (!task?.path || !task.excerpt || others.some(({ foundBy }) => foundBy === 'name')) return null;
  const written = task.excerpt.lines.join('\n');
  const source = IN_THE_TASK.test(cause) ? undefined : SOURCE.exec(written)?.[1];
  // `item` is the only variable whose value the log gives, so a file name with any other variable is not found.
  const item = entries.label(entries.culprit(location.entry)) ?? '';
  const name = (source ?? LOOKUP.exec(written)?.[1])?.split(/\{\{\s*item\s*\}\}/).join(item);
  const role = /^.*(?=\/(?:tasks|handlers)\/)/.exec(task.path)?.[0] ?? [];
  const folders = [role, dirname(task.path), plannedPlayOf(location.task.play)?.script?.folder ?? project.root].flat();
  // An item comes from the log, so it must not lead out of these folders.
  if (name === undefined || /^\/|\.\./.test(name)) return null;
  for (const file of folders.flatMap((folder) => [resolve(folder, 'templates', name), resolve(folder, name)])) {
    if ((await project.text(file).catch(() => null)) === null) continue;
    // Ansible may have traced the error further, to a file of variables.
    if (others.some(({ path }) => path !== file)) return null;
    const line = await lineIn(file);
    // An error in a lookup's template reads like one in the task itself, so where the name is used has to decide.
    return source !== undefined || (line !== null && lineThatUses(written, word) === null) ? { file, line } : null;
  }
  return null;
}

/** The first line that has the word inside Jinja's braces, and neither tests it nor gives it a default. */
function lineThatUses(text: string, word: string | undefined): number | null {
  const use = new RegExp(String.raw`\{[{%][^}]{0,500}?\b${word}\b(?!\s*(?:\|\s*d(?:efault)?\(|is (?:not )?defined))`);
  return word === undefined ? null : text.split('\n').findIndex((line) => use.test(line)) + 1 || null;
}
