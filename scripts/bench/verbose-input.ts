// The benchmark's main input: a CI system's log of many installs with -v. Its proportions are those of a real OpenShift
// install, which has 7,800 lines, 770 tasks, 1,300 items, 300 retries and 2 MB in each run.
import { appendFileSync } from 'node:fs';
import { seeded, type Random } from '../random.ts';
import { banner, inOrderOfAnswers } from './fleet-inputs.ts';
import { NOUNS, taskName } from './words.ts';

/** The start of the error with which the last run of a log fails, and no other run. */
export const LAST_CAUSE = 'The last connection to';

const HOSTS = Array.from({ length: 7 }, (_, index) => `ec2-203-0-113-${index * 31}.compute-1.example.net`);
const SKIPPED = JSON.stringify({ changed: false, skip_reason: 'Conditional result was False', skipped: true });

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));

/** Formats a duration as profile_tasks does. */
const clock = (milliseconds: number): string => new Date(milliseconds).toISOString().slice(12, -1);

function commandResult(random: Random, lineCount: number, more: object = {}): string {
  const lines = times(lineCount, () => `${taskName(random)} took ${random.below(9000)} ms`);
  const output = { stderr: '', stdout: lines.join('\n'), stdout_lines: lines };
  return JSON.stringify({ changed: false, cmd: ['systemctl', 'status'], rc: 0, ...output, ...more });
}

/** Writes one run after another. */
class Installs {
  private readonly random = seeded(2);
  private readonly names = times(600, () => taskName(this.random));
  private readonly bodies = times(500, () => commandResult(this.random, this.random.below(this.random.below(24))));
  private counts = new Map<string, { ok: number; changed: number; skipping: number; failed: number }>();
  private elapsed = 0;

  run(cause: string): string {
    const { below } = this.random;
    this.counts = new Map(HOSTS.map((host) => [host, { ok: 0, changed: 0, skipping: 0, failed: 0 }]));
    this.elapsed = 0;
    const play = (index: number, tasks: number, hosts: string[]) =>
      banner(`PLAY [Stage ${index}]`) + times(tasks, () => this.task(hosts)).join('');
    const plays = times(60, (index) => play(index, 1 + below(22), HOSTS.slice(0, index === 0 ? 7 : 1 + below(7))));
    const masters = HOSTS.slice(0, 3);
    const text = [this.inventory(), ...plays, play(60, 80, masters), this.failure(masters, cause), this.recap()].join(
      '',
    );
    return text.replace(/^(?=[^])/gm, '>');
  }

  /** Another program's output, which takes longer to skip than Ansible's takes to read. */
  private inventory(): string {
    const { pick, below } = this.random;
    const setting = () => `${pick(NOUNS)}_${pick(NOUNS)}_${pick(NOUNS)}=${pick(HOSTS)}:${below(9000)}`;
    return times(450, () => `${setting()}\n${'\n'.repeat(below(4))}`).join('');
  }

  private heading(name: string): string {
    const took = 20 + this.random.below(2000);
    this.elapsed += took;
    const stamp = `Tuesday 05 June 2018  04:05:50 -0400 (${clock(took)})       ${clock(this.elapsed)} ${'*'.repeat(10)}`;
    return `${banner(`TASK [${name}]`)}${stamp} \n`;
  }

  private task(hosts: string[]): string {
    const { pick, below, chance } = this.random;
    const name = pick(this.names);
    const word = pick(['skipping', 'skipping', 'ok', 'changed'] as const);
    const items = times(chance(12) ? 1 + below(6) : 0, () => `(item=/etc/${pick(NOUNS)}/${pick(NOUNS)}.conf) => `);
    const retries = times(chance(1) ? 38 : 0, (at) => `FAILED - RETRYING: ${name} (${60 - at} retries left).\n`);
    const order = inOrderOfAnswers(hosts, () => below(100));
    const results = (items.length > 0 ? items : ['']).flatMap((item) =>
      order.map((host) => `${word}: [${host}] => ${item}${word === 'skipping' ? SKIPPED : pick(this.bodies)}\n`),
    );
    this.count(hosts, word);
    return this.heading(name) + retries.join('') + results.join('');
  }

  private failure(hosts: string[], cause: string): string {
    const failed = (host: string, item: string) => {
      const body = commandResult(this.random, 12, { rc: 1, stderr: `${cause} ${host}:8443 was refused` });
      return `failed: [${host}] (item=${item}) => ${body}\n`;
    };
    const results = ['etcd', 'api', 'controllers'].flatMap((item) => hosts.map((host) => failed(host, item)));
    this.count(hosts, 'failed');
    return this.heading('Wait for the control plane') + results.join('');
  }

  private count(hosts: string[], word: 'ok' | 'changed' | 'skipping' | 'failed'): void {
    for (const [host, counts] of this.counts) if (hosts.includes(host)) counts[word]++;
  }

  private recap(): string {
    const rows = [...this.counts].map(
      ([host, { ok, changed, failed }]) =>
        `${host} : ok=${ok + changed} changed=${changed} unreachable=0 failed=${failed}\n`,
    );
    return `${banner('PLAY RECAP')}${rows.join('')}\n`;
  }
}

/** How many different runs are generated. Generating is far slower than writing, so a long log repeats them. */
const DISTINCT_RUNS = 33;

/** Writes a log of `runs` runs. A hundred runs have about 200 MB, 780,000 lines and 77,000 tasks. */
export function verboseLog(path: string, runs: number): string {
  const installs = new Installs();
  const last = installs.run(LAST_CAUSE);
  const earlier = times(Math.min(runs - 1, DISTINCT_RUNS), () => Buffer.from(installs.run('The connection to')));
  for (let run = 0; run < runs - 1; run++) appendFileSync(path, earlier[run % DISTINCT_RUNS] ?? '');
  appendFileSync(path, last);
  return path;
}
