// The logs with which the benchmark measures the changes, field and history views. They are generated from seeds.
import { appendFileSync, writeFileSync } from 'node:fs';
import { seeded, type Random } from '../random.ts';

const SETTINGS = ['workers', 'timeout', 'listen', 'cache_size', 'log_level', 'retries', 'pool', 'backlog'];

export const banner = (text: string): string => `\n${text} ${'*'.repeat(Math.max(3, 79 - text.length))}\n`;

export const hostNames = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `node-${String(index).padStart(5, '0')}.example.net`);

/** Shuffles hosts as parallel ones answer. `turnOf` gives a lower number to a host that answers sooner. */
export function inOrderOfAnswers<T>(hosts: T[], turnOf: (index: number) => number): T[] {
  const answers = hosts.map((host, index) => ({ host, turn: turnOf(index) }));
  return answers.sort((a, b) => a.turn - b.turn).map(({ host }) => host);
}

export const recapRow = (host: string, ok: number, changed: number, failed = 0): string =>
  `${host} : ok=${ok} changed=${changed} unreachable=0 failed=${failed} skipped=0 rescued=0 ignored=0\n`;

/** One host's diff. It has the host's name, a temporary path and its own context, so that no two diffs are equal. */
function diff(host: string, file: number, isOdd: boolean, { below }: Random): string {
  const context = () => SETTINGS.slice(0, 3).map((name) => ` ${name}_${below(1000)} = ${below(9000)}`);
  const edits = SETTINGS.slice(0, 4).flatMap((name) => [`-${name} = ${file}`, `+${name} = ${file + 1}`]);
  return [
    `--- before: /etc/app/conf.d/part-${file}.conf`,
    `+++ after: /home/ops/.ansible/tmp/ansible-local-4711abcd/tmp${below(1e8)}/part-${file}.conf.j2`,
    `@@ -10,${isOdd ? 11 : 10} +10,11 @@`,
    ...context(),
    ...edits,
    `+advertise = https://${host}:8443`,
    ...(isOdd ? ['-require_auth = yes'] : []),
    ...context(),
    `\nchanged: [${host}]\n`,
  ].join('\n');
}

/** Writes a `--check --diff` run of 20 files on 1,000 hosts in 10 batches. One diff in 200 removes an extra line. */
export function reviewLog(path: string): string {
  const random = seeded(3);
  const [hosts, files] = [hostNames(1000), 20];
  const pieces = [];
  for (let start = 0; start < hosts.length; start += 100) {
    pieces.push(banner('PLAY [Roll out]'));
    for (let file = 0; file < files; file++) {
      pieces.push(banner(`TASK [app : Write part ${file}]`));
      for (const host of hosts.slice(start, start + 100))
        pieces.push(diff(host, file, random.below(200) === 0, random));
    }
  }
  writeFileSync(path, [...pieces, banner('PLAY RECAP'), ...hosts.map((host) => recapRow(host, files, files))].join(''));
  return path;
}

/** Writes one command's result, as `-v` prints it, for 10,000 hosts. Its output has 50 different values. */
export function auditLog(path: string): string {
  const { below } = seeded(4);
  const hosts = hostNames(10_000);
  const results = hosts.map((host) => {
    const stdout = `OpenSSL 3.0.${below(50)} 3 Sep 2024 (Library: OpenSSL 3.0.15 3 Sep 2024)`;
    const time = () => `2026-03-02 02:00:${10 + below(50)}.${below(1e6)}`;
    const body = {
      changed: false,
      cmd: ['openssl', 'version'],
      delta: `0:00:00.${below(1e6)}`,
      end: time(),
      msg: '',
      rc: 0,
      start: time(),
      stderr: '',
      stderr_lines: [],
      stdout,
      stdout_lines: [stdout],
    };
    return `ok: [${host}] => ${JSON.stringify(body)}\n`;
  });
  const head = banner('PLAY [Audit]') + banner('TASK [Read the version]');
  writeFileSync(path, [head, ...results, banner('PLAY RECAP'), ...hosts.map((host) => recapRow(host, 1, 0))].join(''));
  return path;
}

const DAY = 86_400_000;

/** One nightly run of 300 tasks on 20 hosts, as `log_path` has it. Some tasks are flaky, slow down or always change. */
function night(day: number, { below }: Random): string {
  const hosts = hostNames(20).map((name) => ({ name, ok: 0, changed: 0, failed: 0 }));
  let time = Date.parse('2025-01-01T02:00:00Z') + day * DAY;
  const lines: string[] = [];
  const print = (text: string) => {
    const stamp = new Date(time).toISOString().replace('T', ' ').replace('.', ',').replace('Z', '');
    lines.push(`${stamp} p=${4000 + day} u=ops n=ansible | ${text.trim()}\n`);
  };
  for (let task = 0; task < 300; task++) {
    if (task % 100 === 0) print(banner(`PLAY [Stage ${task / 100 + 1}]`));
    print(banner(`TASK [role_${task % 17} : Set the ${SETTINGS[task % SETTINGS.length]} of part ${task}]`));
    time += 200 + below(3000) + (task % 97 === 5 ? day * 60 : 0);
    for (const [index, host] of hosts.entries()) {
      if (host.failed > 0) continue;
      const isFlaky = task % 60 === 30 && index % 7 === 0 && below(25) === 0;
      const isBroken = index === 1 && ((task === 280 && day > 340) || (task === 150 && day > 100 && day < 130));
      const hasChanged = task % 83 === 7 || below(200) === 0;
      if (isFlaky || isBroken) {
        host.failed++;
        print(
          `fatal: [${host.name}]: FAILED! => {"changed": false, "msg": "no reply from 10.0.${below(250)}.${below(250)} in part ${task}"}`,
        );
        continue;
      }
      host.ok++;
      host.changed += Number(hasChanged);
      print(`${hasChanged ? 'changed' : 'ok'}: [${host.name}]`);
    }
  }
  print(banner('PLAY RECAP'));
  for (const { name, ok, changed, failed } of hosts) print(recapRow(name, ok, changed, failed));
  return lines.join('');
}

/** Writes one file with the 365 nightly runs of 2025. */
export function yearOfRuns(path: string): string {
  const random = seeded(5);
  for (let day = 0; day < 365; day++) appendFileSync(path, night(day, random));
  return path;
}
