// usage: npm run bench [-- [--only REGEX] [LOG]]. docs/performance.md explains the figures.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BUNDLE, PLAYBILL, quote } from '../scripts/pty.ts';
import { finderAgainstFzf } from './finder.ts';
import { auditLog, reviewLog, yearOfLogs } from './fleet-inputs.ts';
import { growth } from './growth/growth.ts';
import { hugeResults } from './huge-result.ts';
import { fleetLog, namesLog, repeatedLog } from './inputs.ts';
import { judge } from './margins.ts';
import * as measure from './measure.ts';
import { SOUGHT, writeFailure, writeProject } from './project.ts';
import { recording } from './recording.ts';
import { writeRollout } from './rollout.ts';
import { verboseLog } from './verbose-input.ts';

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', default: '' } },
  allowPositionals: true,
});
const REFERENCE = '../shared/corpus/reference/openshift-install.log';
const sample = positionals[0] ?? (existsSync(REFERENCE) ? REFERENCE : 'fixtures/demo.log');
const lnav = process.env.LNAV ?? 'lnav';
const has = (program: string, flag: string) => !spawnSync(program, [flag]).error;
const folder = mkdtempSync(join(tmpdir(), 'playbill-bench-'));

let currentSection = '';
let failures = 0;

function report(name: string, value: number, unit: string, most?: number, remark = '') {
  const { verdict = '', fails = false } =
    most === undefined ? {} : judge(`${currentSection}: ${name} ${unit}`, value, most);
  if (fails) failures++;
  console.log(
    `  ${name.padEnd(44)}${value.toFixed(value < 100 ? 2 : 0).padStart(8)} ${unit.padEnd(12)}${verdict.padEnd(22)}${remark}`,
  );
}

const against = (ours: number, theirs: number) => `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`;
const p95 = (samples: measure.KeySample[]) =>
  measure.percentile(
    samples.map(({ milliseconds }) => milliseconds),
    0.95,
  );
const medianBytes = (samples: measure.KeySample[]) => measure.median(samples.map(({ bytes }) => bytes));
const repeat = (keys: string, times: number) => keys.repeat(times).split('');

interface Report {
  runs: Array<{ status: string; plays: Array<{ tasks: Array<{ results: Array<{ cause: string }> }> }> }>;
}

async function realLog() {
  const { runs } = JSON.parse(
    spawnSync(process.execPath, [BUNDLE, '--json', '--status', 'failed', sample], {
      maxBuffer: Infinity,
      encoding: 'utf8',
    }).stdout,
  ) as Report;
  const cause = runs.findLast(({ status }) => status === 'failed')?.plays[0]?.tasks[0]?.results[0]?.cause.slice(0, 28);
  const timeCold = () =>
    measure.timeScreen(
      `env XDG_CACHE_HOME=${quote(mkdtempSync(join(folder, 'cache-')))} ${PLAYBILL} ${quote(sample)}`,
      cause ?? '1 Plays',
    );
  const [node, ours, cold] = await measure.sideBySide(
    [measure.timeNode, () => measure.timeFirstFrame(sample, cause), timeCold],
    11,
  );
  report('cause on screen, with no code cache', cold / node, 'x node -e 0', 15, against(cold, node));
  report('cause on screen', ours / node, 'x node -e 0', 11, against(ours, node));
  const pty = await measure.explore(sample);
  const rows = pty.lines
    .slice(pty.lines.findIndex((line) => line.includes('3 Hosts')))
    .filter((line) => /^│.{2,8}[a-zA-Z]/.test(line));
  const walk = repeat('j'.repeat(rows.length - 1) + 'k'.repeat(rows.length - 1), 10);
  const hosts = await measure.timeKeys(pty, walk);
  await measure.press(pty, '2=');
  // The walk is from about the start of the failed play down to its failure.
  const count = Number(/2 Tasks (\d+)/.exec(pty.screen)?.[1]);
  await measure.press(pty, 'k'.repeat(count - 1));
  const tasks = await measure.timeKeys(pty, repeat('j', count - 1));
  report('key to frame, 95th percentile', p95([...hosts, ...tasks]), 'ms', 40);
  report(
    'written per j in the hosts pane, median',
    medianBytes(hosts.filter((_, index) => walk[index] === 'j')),
    'bytes',
    1400,
  );
  if (count > 45) report('written per scrolled task, median', medianBytes(tasks.slice(32)), 'bytes', 1400);
  const lags = [];
  for (const key of 'kjkjk') lags.push(await measure.timeHeldKey(pty, key, count - 1));
  report('a key held at 100 a second: lag at release', measure.median(lags), 'ms', 80);
  await measure.press(pty, '-G');
  const folds = await measure.timeKeys(pty, repeat('  k', 6));
  await measure.press(pty, 'L');
  const moves = await measure.timeKeys(pty, repeat('l+hj-hlk', 8));
  report('folds and the timeline, 95th percentile', p95([...folds, ...moves]), 'ms', 40);
  report('written per fold, median', medianBytes(folds), 'bytes', 1400);
  report('written per key in the timeline, median', medianBytes(moves), 'bytes', 1400);
  await pty.close();
  report('heap growth over 5,000 keys', await measure.heapGrowth(sample, 5000), 'MB', 30);
}

async function largeLog(make: (path: string, scale: number) => string, mostTimesLnav: number, mostMegabytes: number) {
  const [path, tenth] = [make(join(folder, 'whole.log'), 1), make(join(folder, 'tenth.log'), 0.1)];
  console.log(`  ${(statSync(path).size / 1e6).toFixed(0)} MB`);
  const [node, first, firstOfTenth, firstKey] = await measure.sideBySide(
    [
      measure.timeNode,
      () => measure.timeFirstFrame(path),
      () => measure.timeFirstFrame(tenth),
      () => measure.timeFirstKey(path),
    ],
    11,
  );
  report('first frame', first / node, 'x node -e 0', 15, against(first, node));
  report('first frame of a tenth', firstOfTenth / node, 'x node -e 0', 15, against(firstOfTenth, node));
  report('a key pressed then is answered at', firstKey / node, 'x node -e 0', undefined, against(firstKey, node));

  const timeLnav = () => (has(lnav, '-V') ? measure.timeCommand(lnav, ['-n', '-q', path], { HOME: folder }) : NaN);
  const timeLess = () => (has('less', '-V') ? measure.timeScreen(`less -N +G ${quote(path)}`, '(END)') : NaN);
  const [ours, oursOfTenth, theirs, less] = await measure.sideBySide(
    [() => measure.timeSummary(path), () => measure.timeSummary(tenth), timeLnav, timeLess],
    5,
  );
  if (theirs) report('--summary', ours / theirs, 'x lnav', mostTimesLnav, against(ours, theirs));
  else console.log(`  --summary took ${ours.toFixed(0)} ms; lnav was not found, and LNAV can name it`);
  if (less) report('--summary', ours / less, 'x less -N +G', undefined, against(ours, less));
  report('time for ten times the input', ours / oursOfTenth, 'x', 11);

  const [whole, small] = [await browse(path), await browse(tenth)];
  report('key to frame, 95th percentile', whole.keys, 'ms', 40);
  report('filter change to frame, 95th percentile', whole.filters, 'ms', 100);
  report('search of all output', whole.search / 1000, 's', 1);
  report('peak memory through all of that', whole.megabytes, 'MB', mostMegabytes);
  report('memory for ten times the input', whole.megabytes / small.megabytes, 'x', 11);
}

async function browse(path: string) {
  const pty = await measure.explore(path);
  await measure.press(pty, '2G');
  const keys = await measure.timeKeys(pty, [...repeat('k', 34), ...repeat('j', 30)]);
  keys.push(...(await measure.timeKeys(pty, repeat('1kj2kj', 10))));
  const filters = [];
  for (const menu of Array.from({ length: 10 }, (_, index) => (index % 2 ? '@\x1b[B' : 's\x1b[A\x1b[A'))) {
    await measure.press(pty, menu);
    filters.push(...(await measure.timeKeys(pty, ['\r'])));
    await measure.press(pty, '\x1b');
  }
  await measure.press(pty, '/\t');
  const search = await measure.timeUntil(pty, '\x1b[200~no such words\x1b[201~', 'No line matches');
  const megabytes = measure.peakMegabytes(pty);
  await pty.close();
  return { keys: p95(keys), filters: p95(filters), search, megabytes };
}

async function manyNames() {
  const path = namesLog(join(folder, 'names.log'));
  // One round has so few keys that a moment's stall of the machine would decide the figure.
  const rounds = [];
  for (let round = 0; round < 5; round++) {
    const pty = await measure.explore(path);
    const keys = [];
    for (const query of [
      'wait contrl pods',
      'dokcer',
      'restart the firewal 123',
      'certificate for gatewya',
      'instdock',
      'wrt ngx',
    ]) {
      await measure.press(pty, '/');
      keys.push(...(await measure.timeKeys(pty, query.split(''))));
      await measure.press(pty, '\x1b');
    }
    rounds.push(p95(keys));
    await pty.close();
  }
  report('fuzzy search, key to frame, 95th percentile', measure.median(rounds), 'ms', 50);
}

async function project() {
  const root = join(folder, 'project');
  writeProject(root);
  // With no role in the log, every file has to be searched.
  const names = { 'by role and name': `${SOUGHT.role} : ${SOUGHT.name}`, 'by name alone': SOUGHT.name };
  for (const [how, name] of Object.entries(names)) {
    const command = `${PLAYBILL} --project ${quote(root)} ${quote(writeFailure(join(folder, 'failure.log'), name))}`;
    const [grep, cause, source, key] = await measure.sideBySide([
      () => measure.timeCommand('grep', ['-rnF', SOUGHT.name, root]),
      () => measure.timeScreen(command, 'the sought failure'),
      () => measure.timeScreen(command, SOUGHT.file),
      () => measure.timeKeyAfter(command, 'the sought failure'),
    ]);
    const search = source - cause;
    report(`${how}, from the cause on screen`, search / 1000, 's', 1, `${source.toFixed(0)} ms from the start`);
    report(how, search / grep, 'x grep -r', undefined, against(search, grep));
    report(`${how}, a key meanwhile`, key, 'ms');
  }
}

/** `H` is pressed as soon as the cause is on the screen, when nothing of the project has been read. */
async function recovery() {
  const root = join(folder, 'rollout');
  const { log, inventories } = writeRollout(root);
  const cause = 'the disk is full';
  const isAnswered = /9,900 not reached[^]*handler lost/;
  for (const [form, inventory] of Object.entries(inventories)) {
    const command = `${PLAYBILL} --project ${quote(root)} -i ${quote(inventory)} ${quote(log)}`;
    const [alone, first, opened, key] = await measure.sideBySide(
      [
        () => measure.timeScreen(`${PLAYBILL} --project ${quote(join(root, 'inventory'))} ${quote(log)}`, cause),
        () => measure.timeScreen(command, cause),
        () => measure.timeAfter(command, cause, (pty) => measure.timeUntil(pty, 'H', isAnswered)),
        () => measure.timeAfter(command, cause, (pty) => measure.longestKeyUntil(pty, isAnswered)),
      ],
      5,
    );
    report(`${form}: cause on screen`, first / alone, 'x alone', 1.1, against(first, alone));
    report(`${form}: from H to every state`, opened / 1000, 's', 2);
    report(`${form}: from H to every state`, opened / alone, 'x alone');
    report(`${form}: the slowest key meanwhile`, key, 'ms', 200);
  }
}

/** A view that takes time to work out, against the plain summary of the same log. */
async function slowView(path: string, key: string, wanted: string, mostSeconds: number) {
  console.log(`  ${(statSync(path).size / 1e6).toFixed(0)} MB`);
  const [summary, opened, answered] = await measure.sideBySide(
    [
      () => measure.timeSummary(path),
      () => measure.timeInExplorer(path, (pty) => measure.timeUntil(pty, key, wanted)),
      () => measure.timeInExplorer(path, (pty) => measure.timeKeyMeanwhile(pty, key)),
    ],
    5,
  );
  report(`from ${key} to the rows`, opened / 1000, 's', mostSeconds);
  report(`from ${key} to the rows`, opened / summary, 'x --summary', undefined, against(opened, summary));
  report('a key meanwhile', answered, 'ms');
}

async function history() {
  const year = yearOfLogs(join(folder, 'year'));
  const open = (flags: string, wanted: string) => measure.timeScreen(`${PLAYBILL} ${flags} ${quote(year)}`, wanted);
  const print = (...flags: string[]) => measure.timeCommand(process.execPath, [BUNDLE, ...flags, year]);
  const isRead = (screen: string) => /^.*run \d+\/365/.test(screen) && !/^.*%/.test(screen);
  const [read, opened, summary, printed] = await measure.sideBySide(
    [
      () => measure.timeOpening(`${PLAYBILL} ${quote(year)}`, isRead),
      () => open('--history', 'findings'),
      () => print('--summary'),
      () => print('--history'),
    ],
    3,
  );
  report('the grid on screen', opened / read, 'x reading', 1.5, against(opened, read));
  report('--history --summary', printed / summary, 'x --summary', 1.5, against(printed, summary));

  const pty = await measure.explore(year);
  report('from T to the grid', (await measure.timeUntil(pty, 'T', 'findings')) / 1000, 's');
  report('key to frame, 95th percentile', p95(await measure.timeKeys(pty, repeat('jh', 40))), 'ms', 40);
  report('peak memory', measure.peakMegabytes(pty), 'MB', 300);
  await pty.close();
}

async function heap() {
  report('heap growth over 5,000 keys', await measure.heapGrowth(namesLog(join(folder, 'names.log')), 5000), 'MB', 30);
}

const timesToFill = Math.round(200e6 / statSync(sample).size / 10) * 10 || 10;
const SECTIONS = {
  [`real log (${sample})`]: realLog,
  'verbose log': () => largeLog(verboseLog, 3, 200),
  ...(positionals.length > 0 && {
    [`real log, repeated ${timesToFill} times`]: () =>
      largeLog((path, scale) => repeatedLog(path, sample, timesToFill * scale), 3, 200),
  }),
  'fleet log': () => largeLog(fleetLog, 1.5, 300),
  '20,000 task names': manyNames,
  'the finder against fzf': () => finderAgainstFzf(report),
  'a result of 50 MB': () => hugeResults(folder, report),
  'a task among 2,000 YAML files': project,
  'hosts of a rollout: 10,000 in 500 groups, with 2,000 files': recovery,
  'changes of 20 files on 1,000 hosts': () => slowView(reviewLog(join(folder, 'review.log')), 'D', 'between hosts', 2),
  'a field on 10,000 hosts': () => slowView(auditLog(join(folder, 'audit.log')), 'f', '50 values', 1),
  'history of 365 runs of 300 tasks on 20 hosts': history,
  'recording 40 hosts': () => recording(folder, report),
  heap,
  ...growth(folder, report),
};

async function passes(section: () => unknown): Promise<boolean> {
  rmSync(folder, { recursive: true });
  mkdirSync(folder, { mode: 0o700 });
  failures = 0;
  await section();
  return failures === 0;
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
try {
  await measure.fillCodeCache(sample);
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (!new RegExp(values.only).test(name)) continue;
    console.log(name);
    currentSection = name;
    if (await passes(section)) continue;
    // Among so many figures, one is often past its margin by chance. A regression shows both times.
    console.log(`${name}, once more`);
    if (!(await passes(section))) process.exitCode = 1;
  }
} finally {
  rmSync(folder, { recursive: true });
}
