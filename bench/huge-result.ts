// The wait for each key in the result pane, when two hosts each have a result of 50 MB.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Pty } from '../scripts/pty.ts';
import { banner } from './fleet-inputs.ts';
import type { ReportFigure } from './margins.ts';
import * as measure from './measure.ts';

const ROUNDS = 3;

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

/** Each has the word `needle` once, near its end, and a field that `.` is sent to. */
const SHAPES: Record<string, () => { result: object; field: string }> = {
  'long output': () => {
    const lines = times(400_000, (index) => `line ${index} of what the command printed, at a usual length`);
    lines.push('needle');
    return { result: { rc: 0, stdout: lines.join('\n'), stdout_lines: lines }, field: 'stdout_lines[399999]' };
  },
  'a long list': () => {
    const files = times(450_000, (index) => ({
      path: `/srv/data/file-${index}`,
      size: index,
      owner: 'root',
      mode: '0644',
      isdir: false,
      tags: ['a', 'b'],
    }));
    return { result: { files: [...files, 'needle'] }, field: 'files[449999].size' };
  },
  'many keys': () => {
    const packages = times(
      500_000,
      (index) =>
        [`package_${index}`, { version: `1.${index}`, arch: 'amd64', source: 'apt', category: 'libraries' }] as const,
    );
    return {
      result: { packages: Object.fromEntries(packages), last: 'needle' },
      field: 'packages.package_499999.arch',
    };
  },
};

/** Until the first byte of the answer. Work that goes on behind it shows in the wait for the next key. */
async function slowestKey(pty: Pty, keys: string): Promise<number> {
  let slowest = 0;
  for (const key of keys.split(' ')) {
    pty.output = '';
    const start = performance.now();
    pty.send(key === 'Space' ? ' ' : key);
    await pty.waitFor(() => pty.output !== '');
    slowest = Math.max(slowest, performance.now() - start);
    await delay(30);
  }
  return slowest;
}

/** Presses `keys`, and then a key that changes the screen and nothing else, until the work that they started is done. */
async function slowestUntil(pty: Pty, keys: string, isDone: () => boolean): Promise<number> {
  let slowest = await slowestKey(pty, keys);
  do slowest = Math.max(slowest, await slowestKey(pty, 'z z'));
  while (!isDone());
  return slowest;
}

/** What is too large for the clipboard is saved in a new folder below TMPDIR. */
const savedCopies = (folder: string) => readdirSync(folder).filter((name) => name.startsWith('playbill-copy')).length;

const typed = (text: string) => text.split('').join(' ');

/** The slowest key of each thing that can be done with a result. */
async function visit(path: string, field: string, folder: string): Promise<Record<string, number>> {
  const pty = await measure.explore(path, '', { TMPDIR: folder });
  await pty.waitFor('Fields');
  const copies = savedCopies(folder);
  const shows = (pattern: RegExp) => () => pattern.test(pty.screen);
  const waits: Record<string, number> = {
    'moving and folding': await slowestKey(pty, '4 j j j Space j G g = G -'),
    J: await slowestKey(pty, 'J = G g j j Space G J'),
    '/': await slowestUntil(pty, `/ ${typed('needle')} \r`, shows(/›.*needle/)),
    '.': await slowestKey(pty, `. ${typed(field)} \r`),
  };
  await pty.waitFor('4 Result');
  waits['y j'] = await slowestUntil(pty, 'y j', () => savedCopies(folder) > copies);
  waits[']'] = await slowestUntil(pty, ']', shows(/Result · b · \./));
  await pty.close();
  return waits;
}

export async function hugeResults(folder: string, report: ReportFigure): Promise<void> {
  for (const [shape, make] of Object.entries(SHAPES)) {
    const { result, field } = make();
    const [path, body] = [join(folder, 'huge.log'), JSON.stringify(result)];
    const recap = ['a', 'b'].map((host) => `${host} : ok=1 changed=0 unreachable=0 failed=0\n`).join('');
    const results = `ok: [a] => ${body}\nok: [b] => ${body}\n`;
    writeFileSync(path, banner('PLAY [Site]') + banner('TASK [Read]') + results + banner('PLAY RECAP') + recap);
    console.log(`  ${shape}, ${(body.length / 1e6).toFixed(0)} MB`);

    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push(await visit(path, field, folder));
    for (const name of Object.keys(rounds[0] ?? {})) {
      const waits = rounds.map((round) => round[name] ?? NaN);
      const worst = `${Math.max(...waits).toFixed(0)} ms in the worst round`;
      report(`${name}, slowest key`, measure.median(waits), 'ms', 200, worst);
    }
  }
}
