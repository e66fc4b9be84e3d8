import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { argumentsOf } from '../analysis/run-arguments.ts';
import { statusOf } from '../diagnosis/verdict.ts';
import type { ListedRun } from '../formats/recording/format.ts';
import { FILES, FORMAT, timeIn, type Manifest } from '../formats/recording/manifest.ts';
import type { Run } from '../store/run.ts';

// Node's part of writing a recording. The keeper and the plugin write the rest.

export const PRIVATE = { folder: { recursive: true, mode: 0o700 }, file: { flag: 'wx', mode: 0o600 } };

/** Creates a recording's folder and manifest in `parent`, and returns its path. The names sort by time. */
export function createRecording(parent: string, command: readonly string[]): string {
  const now = new Date();
  const manifest: Manifest = {
    command: [...command],
    folder: process.cwd(),
    time: now.getTime() / 1000,
    zone: -now.getTimezoneOffset(),
  };
  const stamp = timeIn(manifest, manifest.time)?.slice(0, 19).replaceAll(':', '');
  const path = resolve(parent, `${stamp}-${randomBytes(3).toString('hex')}`);
  mkdirSync(path, PRIVATE.folder);
  const fields = { format: FORMAT.name, version: FORMAT.version, ...manifest };
  try {
    writeFileSync(join(path, FILES.manifest), `${JSON.stringify(fields)}\n`, PRIVATE.file);
  } catch (error) {
    rmSync(path, { recursive: true });
    throw error;
  }
  return path;
}

/**
 * Writes list.json, which lets a folder of many recordings be listed without reading each. Nothing is written if a run
 * had to be read from the console's text.
 */
export function writeList(path: string, runs: readonly Run[]): void {
  if (!runs.every(({ record }) => record)) return;
  const rows = runs.map((run): ListedRun => {
    const { playbook, started, duration, isCheckMode: check } = run;
    const { inventories, limit, tags, skippedTags } = argumentsOf(run);
    return {
      playbook,
      started,
      duration,
      check,
      status: statusOf(run),
      inventories,
      limit,
      tags,
      skip_tags: skippedTags,
    };
  });
  writeFileSync(join(path, FILES.list), `${JSON.stringify({ version: FORMAT.version, runs: rows })}\n`, PRIVATE.file);
}

export function bytesIn(folder: string): number {
  const sizeOf = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce((sum, name) => sum + sizeOf(name), 0);
}
