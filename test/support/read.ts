import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NO_FILTER } from '../../source/analysis/filter.ts';
import { Scope } from '../../source/analysis/scope.ts';
import { memoryBytes } from '../../source/input/bytes.ts';
import { Loader } from '../../source/load.ts';
import { jsonReport } from '../../source/report/json.ts';
import { BUNDLE } from '../../scripts/pty.ts';

export const fixturePath = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));
export const fixture = (name) => readFileSync(fixturePath(name), 'utf8');
export const recorded = (name) => fixture(`recorded/${name}`);

export const scratch = mkdtempSync(join(tmpdir(), 'playbill-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files in it. */
export function folderWith(files) {
  const root = mkdtempSync(join(scratch, 'project-'));
  for (const [name, text] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

export const noProject = folderWith({});

export function saved(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** An input in memory, cut into chunks of the sizes that `chunkSize` gives. */
export function inputOf(content, chunkSize = () => Infinity) {
  const buffer = Buffer.from(content);
  async function* chunks() {
    for (let start = 0, size; start < buffer.length; start += size)
      yield buffer.subarray(start, start + (size = chunkSize()));
  }
  return { name: 'test.log', bytes: memoryBytes(buffer), chunks: chunks(), progress: () => null, writtenAt: Date.now };
}

export async function storeOf(...targets) {
  const loader = new Loader(targets);
  await loader.load();
  return loader.store;
}

export async function jsonOf(store) {
  let text = '';
  for await (const piece of jsonReport(
    store,
    store.runs.map((run) => new Scope(run, NO_FILTER)),
  ))
    text += piece;
  return text;
}

/** The runs of a log, as --json gives them. */
export const runsOf = async (content, chunkSize?) =>
  JSON.parse(await jsonOf(await storeOf(inputOf(content, chunkSize)))).runs;
export const runOf = async (content) => (await runsOf(content))[0];

export const tasksOf = (run) => run.plays.flatMap(({ tasks }) => tasks);
export const resultsOf = (run) => tasksOf(run).flatMap((task) => task.results);
export const taskNamed = (run, name) => tasksOf(run).find((task) => task.name === name);
export const resultOf = (run, name, host) => taskNamed(run, name).results.find((result) => result.host === host);

/** A line per result that every format can tell, in an order that does not depend on which host answered first. */
export function resultLines(run) {
  const describe = ({ host, status, ignored, rescued, items }) =>
    [
      host,
      status,
      ignored && 'ignored',
      rescued && 'rescued',
      items.length > 0 && `(${items.map((item) => item.status).join(' ')})`,
    ]
      .filter(Boolean)
      .join(' ');
  return tasksOf(run).flatMap((task) => task.results.map((result) => `${task.name}: ${describe(result)}`).toSorted());
}

export const banner = (text) => `\n${text} ${'*'.repeat(20)}\n`;

/** A small log from a play's worth of `[task, ...lines]`. */
export const log = (tasks, rows = '') => play('Site', ...tasks) + (rows && `${banner('PLAY RECAP')}${rows}\n\n`);

/** A recap row with all seven counters. */
export function row(host, counts = {}) {
  const all = { ok: 0, changed: 0, unreachable: 0, failed: 0, skipped: 0, rescued: 0, ignored: 0, ...counts };
  return `${host} : ${Object.entries(all)
    .map((pair) => pair.join('='))
    .join('    ')}`;
}

/** One play with its tasks, each a `[name, ...lines]`. */
export function play(name, ...tasks) {
  const body = tasks.map(([task, ...lines]) => banner(`TASK [${task}]`) + lines.map((line) => `${line}\n`).join(''));
  return banner(`PLAY [${name}]`) + body.join('');
}

/** A recap, from the counters of each host. */
export const recap = (hosts) =>
  `${banner('PLAY RECAP')}${Object.entries(hosts)
    .map(([host, counts]) => `${row(host, counts)}\n`)
    .join('')}\n`;

export const statuses = async (text) => (await runsOf(text)).map((run) => run.status);

export const failure = (host, data) => `fatal: [${host}]: FAILED! => ${JSON.stringify(data)}`;

const CRASHED = 70;

/** A program that crashed has printed nothing, which would satisfy any test that something is absent. */
function unlessCrashed(result) {
  assert.ok(result.status !== null && result.status !== CRASHED, `playbill crashed: ${result.stderr}`);
  return result;
}

/** The built program. */
export function playbill(args, options = {}) {
  const defaults = { cwd: noProject, encoding: 'utf8', maxBuffer: Infinity, timeout: 120_000 };
  return unlessCrashed(spawnSync(process.execPath, [BUNDLE, ...args], { ...defaults, ...options }));
}

/** The same, leaving this process free to be the server. */
export function playbillAsync(args, env = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [BUNDLE, ...args],
      { env: { ...process.env, ...env }, maxBuffer: Infinity },
      (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  }).then(unlessCrashed);
}
