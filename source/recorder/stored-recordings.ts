import { closeSync, constants, openSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { FILES, NO_RUN } from '../formats/recording/manifest.ts';
import { Loader } from '../load.ts';
import type { Project } from '../project/project.ts';
import { isInOwnStore } from '../sources/disk/own-store.ts';
import type { Debt } from '../store/debt.ts';
import type { Run } from '../store/run.ts';
import { asNumber, asObjects, asString } from '../util/json-value.ts';
import { UserError } from '../util/limits.ts';
import { millisecondsOf } from '../util/time.ts';
import { readSmallFile } from './earlier.ts';

// How the ledger finds and reads the recordings that it does not know yet.

/** A recording that is younger than this counts as running even without a keeper, which may still be starting. */
const STARTING_SECONDS = 10;

/** The paths of the recordings, other than the `known` ones, whose commands have ended or were killed. Oldest first. */
export function finishedRecordings(store: string, known: ReadonlySet<string | undefined>): string[] {
  return namesIn(store)
    .flatMap((folder) => namesIn(join(store, folder)).map((name) => `${folder}/${name}`))
    .flatMap((recording) => (known.has(recording) ? [] : join(store, recording)))
    .filter((path) => isInOwnStore(path, store))
    .map((path) => ({ path, time: asNumber(readSmallFile(path, FILES.manifest).time) ?? 0 }))
    .filter(({ path, time }) => !isRunning(path, time))
    .sort((a, b) => a.time - b.time)
    .map(({ path }) => path);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // There is no store yet, or this is a stray file in it.
    return [];
  }
}

/**
 * Whether a recording's command is still running, and so may yet run its handlers. `time` is when it started, in epoch
 * seconds.
 */
function isRunning(recording: string, time: number): boolean {
  if (readSmallFile(recording, FILES.end).status !== undefined) return false;
  try {
    // A named pipe opens for writing only while some process, here the keeper, has it open for reading.
    closeSync(openSync(join(recording, FILES.running), constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' && Date.now() / 1000 - time < STARTING_SECONDS;
  }
}

/**
 * Judges from list.json whether a recording could leave or pay a debt. Reading every recording of an older release
 * would take minutes, so one whose runs passed is read only if it may have paid an open debt.
 */
export function mayAffectDebts(recording: string, open: readonly Debt[]): boolean {
  const runs = asObjects(readSmallFile(recording, FILES.list).runs);
  const real = runs.filter(({ check }) => check !== true);
  if (runs.length === 0 || real.some(({ status }) => status !== 'ok')) return true;
  return real.some(({ playbook, started }) => {
    const [name, start] = [basename(asString(playbook) ?? ''), millisecondsOf(asString(started) ?? '')];
    return open.some(({ deployment, time }) => time <= start && deployment.includes(name));
  });
}

/** Reads a recording's runs. Returns null if it cannot be read at present, for example if a newer playbill made it. */
export async function runsIn(recording: string, project: Project): Promise<readonly Run[] | null> {
  const loader = new Loader([recording], false, project);
  try {
    await loader.load();
    for (const run of loader.store.runs.slice()) await run.fetch?.();
    await loader.finish();
    return loader.store.runs;
  } catch (error) {
    if (error instanceof UserError) return error.message.endsWith(NO_RUN) ? [] : null;
    throw error;
  }
}
