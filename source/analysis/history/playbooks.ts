import type { Run } from '../../store/run.ts';
import { groupBy } from '../../util/group-by.ts';
import { playbookName } from '../outcome-words.ts';
import { splitByDeployment } from './deployments.ts';

export interface PlaybookRuns {
  name: string;
  title: string;
  runs: Run[];
}

const firstPlayOf = (run: Run) => run.plays[0]?.name ?? null;

/**
 * Sorts runs into playbooks, each known by its file and else by its first play, and then into deployments.
 * Runs in check mode stand apart, since one that passes says nothing of whether the real one would.
 */
export function groupByPlaybook(runs: readonly Run[]): PlaybookRuns[] {
  const fileOf = filesOf(runs);
  const groups = groupBy(runs, (run) =>
    JSON.stringify([run.isCheckMode, fileOf.get(run) ?? [run.isAdHoc, firstPlayOf(run)]]),
  );
  const all = [...groups.values()].map((own) => ({ file: fileOf.get(own[0]), runs: own }));
  const byFileName = groupBy(new Set(fileOf.values()), baseName);
  return all.flatMap(({ file, runs: own }) => {
    const [first] = own;
    const isAmbiguous = file !== undefined && byFileName.get(baseName(file))?.length !== 1;
    const fileName = isAmbiguous ? file : file && baseName(file);
    const name = fileName ?? firstPlayOf(first) ?? (first.isAdHoc ? '(ad-hoc commands)' : '(unknown playbook)');
    const hasOtherPlays = own.some((run) => run.plays.some((play) => play.name !== name));
    const isPlay = fileName === undefined && name === firstPlayOf(first) && hasOtherPlays;
    return splitByDeployment(own).map(({ label, runs: same }) => {
      const facts = [label, first.isCheckMode && 'check mode'].filter(Boolean).join(', ');
      const aside = facts && ` (${facts})`;
      return { name: name + aside, title: (isPlay ? `"${name}" and later plays` : name) + aside, runs: same };
    });
  });
}

const baseName = (path: string) => path.replace(/.*\//, '');

/** Maps each run to one path for its playbook, which is the same for all runs of that playbook. */
function filesOf(runs: readonly Run[]): Map<Run, string> {
  const files = new Map<Run, string>();
  // CI checks a playbook out to a new folder each time, so the same file name with the same first play is enough.
  const known = new Map<string, string>();
  for (const run of runs) {
    const { playbook } = run;
    if (playbook === null) continue;
    const keys = [playbook, ...(firstPlayOf(run) === null ? [] : [`${playbookName(run)}\n${firstPlayOf(run)}`])];
    const file = keys.map((key) => known.get(key)).find((each) => each !== undefined) ?? playbook;
    for (const key of keys) known.set(key, file);
    files.set(run, file);
  }

  // A log with no file name joins the playbook that has its first play, if only one has.
  const byFirstPlay = groupBy(files, ([run]) => firstPlayOf(run));
  const candidates = new Map([...byFirstPlay].map(([play, own]) => [play, [...new Set(own.map(([, file]) => file))]]));
  for (const run of runs) {
    const [file, other] =
      run.playbook === null && firstPlayOf(run) !== null ? (candidates.get(firstPlayOf(run)) ?? []) : [];
    if (file !== undefined && other === undefined) files.set(run, file);
  }
  return files;
}
