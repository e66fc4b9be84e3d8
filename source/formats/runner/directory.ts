import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isFolder } from '../../sources/folder.ts';
import type { Store } from '../../store/store.ts';
import { asObject } from '../../util/json-value.ts';
import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { tryParseJson } from '../../util/json.ts';
import { sortedNames } from '../../util/natural-order.ts';
import { plural } from '../../util/words.ts';
import { noteEnding } from '../../ingest/endings.ts';
import type { PlaceFormat } from '../format.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { commandIn } from './command.ts';
import { isEvent } from './job.ts';
import { OrderedEvents } from './ordered-events.ts';

const EVENTS = 'job_events';

/** One of ansible-runner's artifact directories, a directory that holds only those, or the runner's own directory. */
export const runnerDirectory: PlaceFormat = {
  recognises: (target) => isFolder(target) && findArtifacts(target).length > 0,

  async read(target, reading) {
    const { store } = reading;
    const artifacts = findArtifacts(target);
    const start = store.runs.length;
    for (const [index, artifact] of artifacts.entries())
      await readArtifact(artifact, store, (fraction) => reading.changed((index + fraction) / artifacts.length));
    store.sortRuns(start);
    // The runner's own directory has its project and its passwords too, and a log there would be the same run again.
    for (const path of isFolder(join(target, 'artifacts')) ? filesIn(target) : [])
      store.skipped.push({ path, reason: "is beside ansible-runner's artifacts, which are read instead" });
  },
};

const isArtifact = (path: string) => existsSync(join(path, EVENTS));
const pathsIn = (directory: string) => readdirSync(directory).map((name) => join(directory, name));
const filesIn = (directory: string) => pathsIn(directory).filter((path) => !isFolder(path));

function findArtifacts(directory: string): string[] {
  if (isArtifact(directory)) return [directory];
  if (basename(resolve(directory)) === EVENTS) return [dirname(resolve(directory))];
  const isRunners = isFolder(join(directory, 'artifacts'));
  // With files beside its artifacts it is a folder of logs, and each entry is read by itself.
  if (!isRunners && filesIn(directory).length > 0) return [];
  const found = pathsIn(isRunners ? join(directory, 'artifacts') : directory).filter(isArtifact);
  return found.sort((a, b) => statSync(a).mtimeMs - statSync(b).mtimeMs);
}

async function readArtifact(directory: string, store: Store, onProgress: (fraction: number) => void): Promise<void> {
  const writer = new StructuredRun(store, directory, null);
  // A name starts with its event's number.
  const names = sortedNames(readdirSync(join(directory, EVENTS)).filter((name) => /^\d.*\.json$/.test(name)));
  if (names.length === 0) writer.run.addCaveat('This artifact has no events; its stdout file may have the run.');
  writer.run.update({ isUnreadable: names.length === 0 });
  const ordered = new OrderedEvents(writer);
  let unreadable = 0;
  let size = 0;
  for (const [index, name] of names.entries()) {
    const path = join(directory, EVENTS, name);
    size += statSync(path).size;
    if (size > LIMITS.databaseBytes)
      throw new UserError(`its events are larger than ${megabytes(LIMITS.databaseBytes)}, which is the limit`);
    const event = tryParseJson(await readFile(path, 'utf8'));
    if (isEvent(event)) ordered.take([event]);
    else unreadable++;
    onProgress(index / names.length);
  }
  ordered.finish();

  const { run } = writer;
  const read = async (name: string) =>
    existsSync(join(directory, name)) ? (await readFile(join(directory, name), 'utf8')).trim() : '';
  if (unreadable > 0) run.addCaveat(`Partly read: ${plural(unreadable, 'event file')} could not be read.`);
  const status = await read('status');
  if (status) run.setDetail('Runner status', `${status} (rc ${(await read('rc')) || 'unknown'})`);
  if (status === 'failed') run.update({ reported: 'failed' });
  if (status === 'timeout') noteEnding(run, 'timed out');
  if (status === 'canceled') noteEnding(run, 'cancelled');
  const rc = /^-?\d+$/.test(await read('rc')) ? Number(await read('rc')) : null;
  if (rc !== null && !run.ending)
    run.update({ exit: { hasFailed: rc !== 0, status: rc, text: `rc ${rc}`, line: null } });
  run.update({ command: commandIn(asObject(tryParseJson(await read('command'))).command) });
}
