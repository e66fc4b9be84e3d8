// The logs that the benchmark reads. They are seeded, so every run measures the same bytes.
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { seeded } from '../scripts/random.ts';
import { banner } from './fleet-inputs.ts';

const VERBS =
  'Install Configure Restart Check Create Remove Wait Copy Render Enable Verify Fetch Update Mount Label'.split(' ');
const NOUNS =
  `docker nginx control plane pods certificate firewall kernel module user group volume network service timer
  package repository cluster member backup database schema cache proxy gateway secret token queue worker index`.split(
    /\s+/,
  );

const taskName = ({ pick }) =>
  `${pick(NOUNS)}_role : ${pick(VERBS)} the ${pick(NOUNS)} ${pick(NOUNS)} for ${pick(NOUNS)}`;

function write(path, pieces) {
  const fd = openSync(path, 'w');
  for (const piece of pieces) writeFileSync(fd, piece);
  closeSync(fd);
  return path;
}

/** One run that fails on its first host at the very end. `body` gives a result's JSON, or nothing. */
function* run({ hosts, tasks, tasksPerPlay, body = () => '', name = taskName }) {
  const random = seeded(1);
  const names = Array.from({ length: hosts }, (_, index) => `node-${String(index).padStart(4, '0')}.example.net`);
  const counts = names.map(() => ({ ok: 0, changed: 0, skipping: 0 }));
  for (let task = 0; task < tasks; task++) {
    if (task % tasksPerPlay === 0) yield banner(`PLAY [Stage ${task / tasksPerPlay + 1}]`);
    const lines = names.map((host, index) => {
      const word = random.pick(['ok', 'ok', 'ok', 'changed', 'skipping']);
      counts[index][word]++;
      return `${word}: [${host}]${word === 'skipping' ? '' : body(random)}\n`;
    });
    yield banner(`TASK [${name(random, task)}]`) + lines.join('');
  }
  yield `${banner('TASK [Check the result]')}fatal: [${names[0]}]: FAILED! => {"changed": false, "msg": "the last check failed"}\n`;
  yield banner('PLAY RECAP');
  for (const [index, { ok, changed, skipping }] of counts.entries()) {
    yield `${names[index]} : ok=${ok + changed} changed=${changed} unreachable=0 failed=${Number(index === 0)} skipped=${skipping} rescued=0 ignored=0\n`;
  }
}

/** Long lines of JSON, about 200 MB at scale 1. */
export function verboseLog(path, scale) {
  const random = seeded(2);
  const bodies = Array.from({ length: 200 }, () => {
    const lines = Array.from({ length: random.below(44) }, () => `${taskName(random)} took ${random.below(9000)} ms`);
    return ` => ${JSON.stringify({ changed: false, cmd: ['systemctl', 'status'], rc: 0, stdout: lines.join('\n'), stdout_lines: lines })}`;
  });
  return write(path, run({ hosts: 20, tasks: 4350 * scale, tasksPerPlay: 100, body: ({ pick }) => pick(bodies) }));
}

/** 1,000 hosts by 2,000 tasks with no bodies, at scale 1. */
export const fleetLog = (path, scale) => write(path, run({ hosts: 1000, tasks: 2000 * scale, tasksPerPlay: 100 }));

export function namesLog(path) {
  return write(
    path,
    run({ hosts: 1, tasks: 20_000, tasksPerPlay: 500, name: (random, task) => `${taskName(random)} ${task}` }),
  );
}

export const repeatedLog = (path, sample, times) => write(path, Array(times).fill(readFileSync(sample)));
