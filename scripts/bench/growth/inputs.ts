// The inputs whose growth is measured. Each is large in one dimension, and has an earlier run for the comparison and
// the history. The explorer opens on the part that is large.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { banner, hostNames, recapRow } from '../fleet-inputs.ts';

export interface Dimension {
  /** What is counted, as a plural. */
  name: string;
  /** The count in the larger input. The smaller input has a tenth of it. */
  size: number;
  /** Writes a file or a folder. */
  write(path: string, count: number): void;
}

const HOST = 'node-00000.example.net';

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));

/** A distinct word for each number. Digits would not do, since causes that differ only in an id are grouped as one. */
const wordFor = (index: number): string =>
  index.toString(10).replace(/\d/g, (digit) => 'ghjklmnpqr'.charAt(Number(digit)));

const task = (name: string, results: string[]): string => banner(`TASK [${name}]`) + results.join('');
const result = (status: string, host: string, body: object) => `${status}: [${host}] => ${JSON.stringify(body)}\n`;
const failure = (host: string, msg: string, more = {}) =>
  `fatal: [${host}]: FAILED! => ${JSON.stringify({ changed: false, msg, ...more })}\n`;

const run = (steps: string[], rows: string[]): string =>
  [banner('PLAY [Site]'), ...steps, banner('PLAY RECAP'), ...rows, '\n'].join('');

const failingRun = (index: number): string =>
  run(
    [
      task('Install', [`changed: [${HOST}]\n`]),
      task('Check', [failure(HOST, `the unit ${wordFor(index)} could not be found`)]),
    ],
    [recapRow(HOST, 1, 1, 1)],
  );

/** Puts a prefix before each line that is not empty. `prefixOf` gets the number of the line among those. */
function prefixed(text: string, prefixOf: (line: number) => string): string {
  let line = 0;
  return text.replace(/^(?=.)/gm, () => prefixOf(line++));
}

function logPathPrefix(second: number, processId: number): string {
  const time = new Date(Date.UTC(2026, 2, 2) + second * 1000).toISOString();
  return `${time.replace('T', ' ').replace('.', ',').replace('Z', '')} p=${processId} u=ops n=ansible | `;
}

/** Roles of 25 tasks, each with an include and a stretch that is skipped. */
function tasksInRoles(count: number): string {
  const step = (index: number) => {
    const [role, place] = [`role_${wordFor(Math.floor(index / 25))}`, index % 25];
    const path = (file: string) => `/srv/roles/${role}/tasks/${file}.yml`;
    if (place === 0)
      return task(`${role} : Include`, [`task path: ${path('main')}:1\n`, `included: ${path('more')} for ${HOST}\n`]);
    const line = place > 19 ? `skipping: [${HOST}]\n` : `ok: [${HOST}]\n`;
    return task(`${role} : Step ${index}`, [`task path: ${path('more')}:${place}\n`, line]);
  };
  return prefixed(run(times(count, step), [recapRow(HOST, count * 0.8, 0)]), (line) => logPathPrefix(line, 1));
}

/** A `log_path` file, which times each result. It has `count` results, from 100 tasks. */
function timedResults(count: number): string {
  const names = hostNames(count / 100);
  const steps = times(100, (index) =>
    task(
      `Step ${index}`,
      names.map((host) => `ok: [${host}]\n`),
    ),
  );
  return prefixed(
    run(
      steps,
      names.map((host) => recapRow(host, 100, 0)),
    ),
    (line) => logPathPrefix(line / 100, 1),
  );
}

function hosts(count: number): string {
  const names = hostNames(count);
  const reading = (host: string, index: number) => result('ok', host, { changed: false, msg: `3.0.${index % 50}` });
  const edit = (host: string, index: number) =>
    `--- before: /etc/app.conf\n+++ after: /etc/app.conf\n@@ -1 +1 @@\n-id = 0\n+id = ${index}\n\nchanged: [${host}]\n`;
  return run(
    [task('Read the version', names.map(reading)), task('Set the id', names.map(edit))],
    names.map((host) => recapRow(host, 2, 1)),
  );
}

function failingHosts(count: number): string {
  const names = hostNames(count);
  const unreachable = (host: string) => {
    const msg = `Failed to connect to the host via ssh: ssh: connect to host ${host} port 22: Connection timed out`;
    return `fatal: [${host}]: UNREACHABLE! => ${JSON.stringify({ changed: false, msg, unreachable: true })}\n`;
  };
  const rowOf = (host: string) => recapRow(host, 0, 0).replace('unreachable=0', 'unreachable=1');
  return run([task('Gathering Facts', names.map(unreachable))], names.map(rowOf));
}

function failingBatches(count: number): string {
  const names = hostNames(count);
  const batch = (host: string) =>
    task('Install', [`changed: [${host}]\n`]) + task('Check', [failure(host, 'the service did not start')]);
  const rows = names.map((host) => recapRow(host, 1, 1, 1));
  return run([names.map(batch).join(banner('PLAY [Site]'))], rows);
}

function tasks(count: number): string {
  const step = (index: number) =>
    task(`role_${index % 40} : Set part ${index}`, [result('changed', HOST, { changed: true, msg: `part ${index}` })]);
  const text = run(times(count, step), [recapRow(HOST, count, count)]);
  return prefixed(text, (line) => logPathPrefix(line, count));
}

function items(count: number): string {
  const line = (item: number) =>
    `changed: [${HOST}] => (item=user${item}) => {"changed": true, "msg": "uid ${item}"}\n`;
  return run([task('Add the users', times(count, line))], [recapRow(HOST, 1, 1)]);
}

/** A hundred hosts ignore each of their failures, and no two have the same cause. */
function causes(count: number): string {
  const names = hostNames(100);
  const steps = Math.ceil(count / names.length);
  const ignored = (host: string, index: number) => `${failure(host, `no unit named ${wordFor(index)}`)}...ignoring\n`;
  const step = (at: number) =>
    task(
      `Check part ${at}`,
      names.map((host, index) => ignored(host, at * names.length + index)),
    );
  const rowOf = (host: string) => recapRow(host, steps, 0).replace('ignored=0', `ignored=${steps}`);
  return run(times(steps, step), names.map(rowOf));
}

const withOneResult = (above: string[]): string =>
  run([task('Configure', [...above, result('changed', HOST, { changed: true, msg: 'done' })])], [recapRow(HOST, 1, 1)]);

const warnings = (count: number): string =>
  withOneResult(times(count, (index) => `[WARNING]: The option ${wordFor(index)} is not known\n`));

/**
 * A warning with `count` lines after it. Each fills the width at which Ansible wraps, so it may continue the warning.
 */
const linesAfterWarning = (count: number): string =>
  withOneResult([
    '[WARNING]: '.padEnd(79, 'wide '),
    '\n',
    ...times(count, (at) => `${wordFor(at).padEnd(79, ' so')}\n`),
  ]);

function diffLines(count: number): string {
  const pairs = count / 2;
  const edits = times(pairs, (index) => `-limit_${index} = ${count}\n+limit_${index} = ${index}\n`);
  return withOneResult([
    `--- before: /etc/limits\n+++ after: /etc/limits\n@@ -1,${pairs} +1,${pairs} @@\n`,
    ...edits,
    '\n',
  ]);
}

/** A result of about `bytes` bytes. Half of them are `stdout`, and half are the same text in `stdout_lines`. */
function largeOutput(bytes: number): object {
  const lines = times(bytes / 200, (index) => `${index} of ${bytes}: compiled`.padEnd(97, ' and linked'));
  return { rc: 2, stdout: lines.join('\n'), stdout_lines: lines };
}

const withResult = (fields: object): string =>
  run([task('Build', [result('ok', HOST, { changed: false, msg: 'built', ...fields })])], [recapRow(HOST, 1, 0)]);

const largeResult = (bytes: number) => withResult(largeOutput(bytes));

const fileAt = (index: number) => ({ path: `/srv/data/file-${index}`, size: index, owner: 'root', tags: ['a', 'b'] });
const longList = (count: number) => withResult({ files: times(count, fileAt) });
const manyKeys = (count: number) => withResult(Object.fromEntries(times(count, (at) => [`file_${at}`, fileAt(at)])));

/** A failure with a large output. Its message explains nothing, so the cause has to be found in that output. */
function largeFailure(bytes: number): string {
  const built = failure(HOST, 'non-zero return code', largeOutput(bytes));
  return run([task('Build', [built])], [recapRow(HOST, 0, 0, 1)]);
}

/** A run with `count` errors that no failed result explains, so each of them may have stopped every host. */
function errors(count: number): string {
  const names = hostNames(count);
  const error = (at: number) => `${at % 2 ? 'ERROR!' : '[ERROR]:'} the role ${wordFor(at)} was not found\n\n`;
  const results = names.map((host) => `ok: [${host}]\n`);
  const rows = names.map((host) => recapRow(host, 1, 0));
  return run([task('Include the roles', [...results, ...times(count, error)])], rows);
}

/** A failure with `count` secrets that share a prefix. Each comes a second time without `password=` before it. */
function secrets(count: number): string {
  const secretOf = (index: number) => `shop-live-${wordFor(index)}-7`;
  const lines = times(count, (index) => `password=${secretOf(index)} was refused, so ${secretOf(index)} is stale`);
  return run([task('Log in', [failure(HOST, lines.join('\n'))])], [recapRow(HOST, 0, 0, 1)]);
}

function lineOfPairs(count: number): string {
  const pairs = times(count, (index) => `${['token', 'key', 'user'][index % 3]}=${wordFor(index)}`);
  return run([task('Call', [failure(HOST, `GET /?${pairs.join('&')}`)])], [recapRow(HOST, 0, 0, 1)]);
}

const stoppedRun = (index: number): string =>
  banner('PLAY [Site]') +
  task('Install', [`changed: [${HOST}]\n`, `ERROR! the role ${wordFor(index)} was not found\n`]);

/** Makes a writer of two runs: one of `share` times the size, and then one of the full size. */
const afterSmallerRun =
  (runOf: (count: number) => string, share = 0.1) =>
  (path: string, count: number) =>
    writeFileSync(path, runOf(count * share) + runOf(count));

const manyRuns = (runOf: (index: number) => string) => (path: string, count: number) =>
  writeFileSync(path, times(count, runOf).join(''));

/** One run of a `log_path` file, with its own process id, and a warning from a worker process with another. */
function loggedRun(index: number): string {
  const warning = `${logPathPrefix(index * 60, 2 * index + 1)}[WARNING]: The interpreter was discovered\n`;
  const text = prefixed(failingRun(index), (line) => logPathPrefix(index * 60 + line, 2 * index));
  return text + warning;
}

function files(path: string, count: number): void {
  mkdirSync(path);
  for (let index = 0; index < count; index++) writeFileSync(join(path, `${index}.log`), failingRun(index));
}

function writeArtifact(path: string, count: number): void {
  const names = hostNames(count);
  const ofTask = { task: 'Check', task_uuid: 'check' };
  const failed = (host: string) => ({ ...ofTask, host, res: { msg: 'the service did not start' } });
  const events: [string, object][] = [
    ['playbook_on_play_start', { name: 'Site' }],
    ['playbook_on_task_start', ofTask],
    ...names.map((host): [string, object] => ['runner_on_failed', failed(host)]),
    ['playbook_on_stats', { failures: Object.fromEntries(names.map((host) => [host, 1])) }],
  ];
  mkdirSync(join(path, 'job_events'), { recursive: true });
  for (const [index, [event, data]] of events.entries()) {
    const fields = { uuid: `event-${index}`, counter: index + 1, stdout: '', event, event_data: data };
    writeFileSync(join(path, 'job_events', `${index + 1}-event.json`), JSON.stringify(fields));
  }
}

function eventFiles(path: string, count: number): void {
  writeArtifact(join(path, 'earlier'), count / 10);
  writeArtifact(join(path, 'later'), count);
}

export const DIMENSIONS: Dimension[] = [
  { name: 'hosts', size: 10_000, write: afterSmallerRun(hosts) },
  { name: 'unreachable hosts', size: 10_000, write: afterSmallerRun(failingHosts) },
  { name: 'failing batches', size: 10_000, write: afterSmallerRun(failingBatches) },
  { name: 'tasks', size: 10_000, write: afterSmallerRun(tasks) },
  { name: 'items', size: 100_000, write: afterSmallerRun(items) },
  { name: 'runs', size: 5000, write: manyRuns(failingRun) },
  { name: 'runs that end in an error', size: 5000, write: manyRuns(stoppedRun) },
  { name: 'files', size: 2000, write: files },
  { name: 'causes', size: 100_000, write: afterSmallerRun(causes) },
  { name: 'errors', size: 5000, write: afterSmallerRun(errors) },
  { name: 'warnings', size: 20_000, write: afterSmallerRun(warnings) },
  { name: 'full-width lines after a warning', size: 10_000, write: afterSmallerRun(linesAfterWarning) },
  { name: 'diff lines', size: 100_000, write: afterSmallerRun(diffLines) },
  { name: 'secrets with one prefix', size: 50_000, write: afterSmallerRun(secrets) },
  { name: 'pairs on one line', size: 200_000, write: afterSmallerRun(lineOfPairs) },
  { name: 'log_path prefixes', size: 3000, write: manyRuns(loggedRun) },
  { name: 'tasks in roles', size: 10_000, write: afterSmallerRun(tasksInRoles) },
  { name: 'timed results', size: 200_000, write: afterSmallerRun(timedResults) },
  { name: 'CI prefixes', size: 3000, write: manyRuns((at) => prefixed(failingRun(at), () => `job_${at} | `)) },
  { name: 'runner event files', size: 5000, write: eventFiles },
  // playbill caches the latest large body. Both runs have a large body at both sizes, so the cache favours neither.
  { name: 'bytes in one result', size: 50_000_000, write: afterSmallerRun(largeResult, 0.5) },
  { name: 'bytes in one failure', size: 50_000_000, write: afterSmallerRun(largeFailure, 0.5) },
  { name: 'objects in one result', size: 500_000, write: afterSmallerRun(longList, 0.5) },
  { name: 'keys in one result', size: 500_000, write: afterSmallerRun(manyKeys, 0.5) },
];
