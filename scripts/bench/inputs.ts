// The logs that the benchmark reads. They are seeded, so every run measures the same bytes.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Random, seeded } from '../random.ts';
import { banner, inOrderOfAnswers } from './fleet-inputs.ts';
import { taskName } from './words.ts';

function write(path: string, pieces: Iterable<string>) {
  writeFileSync(path, [...pieces].join(''));
  return path;
}

/** Ansible starts hosts in order, this many at a time. */
const FORKS = 50;

interface Size {
  hosts: number;
  tasks: number;
  tasksPerPlay: number;
  name?: (random: Random, task: number) => string;
}

/** One run that fails on its first host at the very end. */
function* run({ hosts, tasks, tasksPerPlay, name = taskName }: Size) {
  const random = seeded(1);
  const names = Array.from({ length: hosts }, (_, index) => `node-${String(index).padStart(4, '0')}.example.net`);
  const fleet = names.map((host) => ({ host, counts: { ok: 0, changed: 0, skipping: 0 } }));
  for (let task = 0; task < tasks; task++) {
    if (task % tasksPerPlay === 0) yield banner(`PLAY [Stage ${task / tasksPerPlay + 1}]`);
    const lines = fleet.map(({ host, counts }) => {
      const word = random.pick(['ok', 'ok', 'ok', 'changed', 'skipping'] as const);
      counts[word]++;
      return `${word}: [${host}]\n`;
    });
    const heading = banner(`TASK [${name(random, task)}]`);
    const answers = hosts > 1 ? inOrderOfAnswers(lines, (index) => index + random.below(FORKS)) : lines;
    yield heading + answers.join('');
  }
  yield `${banner('TASK [Check the result]')}fatal: [${names[0]}]: FAILED! => {"changed": false, "msg": "the last check failed"}\n`;
  yield banner('PLAY RECAP');
  for (const [index, { host, counts }] of fleet.entries()) {
    const { ok, changed, skipping } = counts;
    yield `${host} : ok=${ok + changed} changed=${changed} unreachable=0 failed=${Number(index === 0)} skipped=${skipping} rescued=0 ignored=0\n`;
  }
}

export const fleetLog = (path: string) => write(path, run({ hosts: 1000, tasks: 2000, tasksPerPlay: 100 }));

export function namesLog(path: string) {
  return write(
    path,
    run({ hosts: 1, tasks: 20_000, tasksPerPlay: 500, name: (random, task) => `${taskName(random)} ${task}` }),
  );
}

const smallRun = () => run({ hosts: 3, tasks: 20, tasksPerPlay: 20 });

export function jsonLinesLog(path: string) {
  const lines = Array.from({ length: 200_000 }, (_, at) => `{"level": "info", "n": ${at}, "path": "/a/${at}"}\n`);
  return write(path, [...lines, ...smallRun()]);
}

/** Writes 6,000 Kubernetes manifests, ten in each folder, as YAML files that have nothing to do with Ansible. */
export function homeFolder(root: string): void {
  const containers = Array.from({ length: 20 }, (_, at) => `    - name: part-${at}\n      image: app:${at}\n`);
  for (let index = 0; index < 6000; index++) {
    const folder = join(root, `src/repo-${index % 40}/deploy/part-${index % 600}`);
    const head = `---\napiVersion: v1\nkind: Pod\nmetadata:\n  name: app-${index}\nspec:\n  containers:\n`;
    mkdirSync(folder, { recursive: true });
    write(join(folder, `app-${index}.yaml`), [head, ...containers]);
  }
}

/**
 * Writes a zip with one small log and as many empty files as the limit allows. Node cannot write zips, so Python does.
 */
export function zipOfEmptyFiles(path: string) {
  const script = `import sys, zipfile
with zipfile.ZipFile(sys.argv[1], 'w') as archive:
    archive.writestr('run.log', sys.stdin.read())
    for index in range(199_999):
        archive.writestr(zipfile.ZipInfo(f'{index % 200}/{index}.txt'), '')`;
  execFileSync('python3', ['-c', script, path], { input: [...smallRun()].join('') });
  return path;
}
