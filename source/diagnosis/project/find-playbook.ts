import { basename, dirname, relative, resolve } from 'node:path';
import type { Run } from '../../store/run.ts';
import { fitsName } from './names.ts';
import type { Project } from './project.ts';

export interface Playbook {
  /** As a command would name it. */
  file: string;
  /** The log does not name it; it is the only one in the project that has the run's plays. */
  isFoundByPlays: boolean;
}

const MOST_PLAYS = 5000;

/** The run's playbook, as the project has it or else as the log names it. Null where nothing tells. */
export async function findPlaybook(project: Project, run: Run): Promise<Playbook | null> {
  const { playbook } = run;
  if (run.isAdHoc) return null;
  const isHere = playbook !== null && (await project.text(resolve(playbook)).catch(() => null)) !== null;
  if (isHere && project.nameOf(resolve(playbook)) !== resolve(playbook))
    return { file: playbook, isFoundByPlays: false };

  // Serial batches repeat a play's banner.
  const shown = withoutRepeats(run.plays.map(({ name }) => name));
  const paths = (await project.paths()).filter((path) => playbook === null || basename(path) === basename(playbook));
  const fitting = [];
  for (const { path } of await project.search(paths, (text) => /\b(?:hosts|import_playbook):/.test(text))) {
    const written = withoutRepeats(await playsOf(project, path));
    const fits = (name: string | null, index: number) => name !== null && fitsName(written[index] ?? '', name);
    if (shown.length > 0 && shown.every(fits)) fitting.push(path);
  }
  const [only] = fitting;
  if (only && fitting.length === 1) return { file: relative('.', only), isFoundByPlays: playbook === null };
  return playbook === null ? null : { file: playbook, isFoundByPlays: false };
}

const withoutRepeats = <Name>(names: Name[]) => names.filter((name, index) => name !== names[index - 1]);

/** The names of a playbook's plays in order, with those of the playbooks that it imports. */
async function playsOf(project: Project, playbook: string): Promise<string[]> {
  const names: string[] = [];
  // Imports can go in a circle.
  let steps = 0;
  const visit = async (path: string): Promise<void> => {
    for (const play of (await project.parsed(path)).plays) {
      if (++steps > MOST_PLAYS) return;
      if ('name' in play) names.push(play.name);
      else await visit(resolve(dirname(path), play.imports));
    }
  };
  await visit(playbook);
  return names;
}
