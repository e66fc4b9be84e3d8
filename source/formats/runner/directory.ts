import { basename, resolve } from 'node:path';
import { noteEnding } from '../../ingest/endings.ts';
import { StructuredRun } from '../../ingest/structured-run.ts';
import { readWhole, type Folder, type FolderEntry } from '../../input/input.ts';
import type { Run } from '../../store/run.ts';
import { asObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import { plural } from '../../util/words.ts';
import type { Format, Loading } from '../format.ts';
import { commandIn } from './command.ts';
import { isEvent } from './job.ts';
import { OrderedEvents } from './ordered-events.ts';

const EVENTS = 'job_events';

/** Reads one of ansible-runner's artifact directories, a directory of them, or the directory that has `artifacts/`. */
export const runnerDirectory: Format<Folder, Folder> = {
  recognises: (folder) => findArtifacts(folder).length > 0,

  async read(folder, loading) {
    const { store } = loading;
    const artifacts = findArtifacts(folder);
    const start = store.runs.length;
    for (const [index, artifact] of artifacts.entries()) {
      const run = await loading.inPart(index / artifacts.length, 1 / artifacts.length, () =>
        readEvents(artifact, loading),
      );
      await noteOutcome(run, artifact);
    }
    store.sortRuns(start);
    // The files beside `artifacts/` are skipped. They can hold passwords, and a log there would be the same run again.
    for (const { path } of folder.entry('artifacts')?.folder ? filesIn(folder) : [])
      store.skipped.push({ path, reason: "is beside ansible-runner's artifacts, which are read instead" });
  },
};

/** Whether a folder is an artifact directory. It may lack `job_events`, since the runner can be set to write none. */
const isArtifact = (folder: Folder) =>
  Boolean(folder.entry(EVENTS) ?? (folder.entry('stdout') && (folder.entry('rc') ?? folder.entry('status'))));
const filesIn = (folder: Folder) => folder.entries().filter((entry) => !entry.folder);

function findArtifacts(folder: Folder): Folder[] {
  if (isArtifact(folder)) return [folder];
  if (folder.parent && basename(resolve(folder.name)) === EVENTS) return [folder.parent()];
  const artifacts = folder.entry('artifacts')?.folder;
  // A folder that has files beside its artifact directories is a folder of logs, whose entries are read separately.
  if (!artifacts && filesIn(folder).length > 0) return [];
  const entries = (artifacts ?? folder).entries().toSorted((a, b) => a.modified - b.modified);
  return entries.flatMap((entry) => entry.folder ?? []).filter(isArtifact);
}

const textOf = async (entry: FolderEntry | undefined) =>
  entry && !entry.problem ? (await readWhole(entry.open().chunks, LIMITS.databaseBytes)).toString().trim() : '';

async function readEvents(artifact: Folder, loading: Loading): Promise<Run> {
  // Each file's name starts with its event's number.
  const all = artifact.entry(EVENTS)?.folder?.entries() ?? [];
  const files = sortNaturally(
    all.filter(({ name }) => /^\d.*\.json$/.test(name)),
    ({ name }) => name,
  );
  if (files.reduce((sum, { size }) => sum + size, 0) > LIMITS.databaseBytes)
    throw new UserError(`its events are larger than ${megabytes(LIMITS.databaseBytes)}, which is the limit`);
  if (files.length === 0) return readStdout(artifact, loading);
  const writer = new StructuredRun(loading.store, artifact.name, null);
  const ordered = new OrderedEvents(writer);
  let unreadable = 0;
  for (const [index, file] of files.entries()) {
    const event = tryParseJson(await textOf(file));
    if (isEvent(event)) ordered.take([event]);
    else unreadable++;
    loading.changed(index / files.length);
  }
  ordered.finish();
  if (unreadable > 0) writer.run.addCaveat(`Partly read: ${plural(unreadable, 'event file')} could not be read.`);
  return writer.run;
}

/**
 * Reads the `stdout` file of an artifact with no events. Returns the last run, to which the runner's status applies.
 */
async function readStdout(artifact: Folder, loading: Loading): Promise<Run> {
  const { store } = loading;
  const runsBefore = store.runs.length;
  const stdout = artifact.entry('stdout');
  try {
    if (stdout && !stdout.problem) await loading.readInput(stdout.open());
  } catch (error) {
    if (!(error instanceof UserError) || store.runs.length > runsBefore) throw error;
  }
  const last = store.runs.slice(runsBefore).at(-1);
  if (last) return last;
  const { run } = new StructuredRun(store, artifact.name, null);
  run.addCaveat('This artifact has no events, and no run in its stdout file.');
  run.update({ isUnreadable: true });
  return run;
}

async function noteOutcome(run: Run, artifact: Folder): Promise<void> {
  const [status, rc] = [await textOf(artifact.entry('status')), await textOf(artifact.entry('rc'))];
  if (status) run.setDetail('Runner status', `${status} (rc ${rc || 'unknown'})`);
  if (status === 'failed') run.update({ reported: 'failed' });
  if (status === 'timeout') noteEnding(run, 'timed out');
  if (status === 'canceled') noteEnding(run, 'cancelled');
  if (/^-?\d+$/.test(rc) && !run.ending)
    run.update({ exit: { hasFailed: rc !== '0', status: Number(rc), text: `rc ${rc}`, line: null } });
  const command = commandIn(asObject(tryParseJson(await textOf(artifact.entry('command')))).command);
  run.update({ command: command ?? run.command });
}
