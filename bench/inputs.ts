// The logs that the benchmark reads. They are seeded, so every run measures the same bytes.
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { type Random, seeded } from '../scripts/random.ts';
import { banner, inOrderOfAnswers } from './fleet-inputs.ts';
import { taskName } from './words.ts';

function write(path: string, pieces: Iterable<string | Buffer>) {
  const fd = openSync(path, 'w');
  for (const piece of pieces) writeFileSync(fd, piece);
  closeSync(fd);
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

/** 1,000 hosts by 2,000 tasks with no bodies, at scale 1. */
export const fleetLog = (path: string, scale: number) =>
  write(path, run({ hosts: 1000, tasks: 2000 * scale, tasksPerPlay: 100 }));

export function namesLog(path: string) {
  return write(
    path,
    run({ hosts: 1, tasks: 20_000, tasksPerPlay: 500, name: (random, task) => `${taskName(random)} ${task}` }),
  );
}

export const repeatedLog = (path: string, sample: string, times: number) =>
  write(path, Array<Buffer>(times).fill(readFileSync(sample)));
