import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FILES } from '../formats/recording/manifest.ts';
import { asObject, type JsonObject } from '../util/json-value.ts';
import { tryParseJson } from '../util/json.ts';
import { bytesIn } from './new-recording.ts';

const MOST = { wanted: 3, searched: 300, bytes: 5_000_000 };

/**
 * Finds the latest recordings in the same folder in which the same command passed. Huge ones are left out, because
 * reading them would slow the run.
 */
export function earlierRecordings(recording: string): string[] {
  const key = keyOf(recording);
  return readdirSync(dirname(recording))
    .sort()
    .slice(-MOST.searched)
    .map((name) => join(dirname(recording), name))
    .filter((path) => path !== recording && readSmallFile(path, FILES.end).status === 0 && keyOf(path) === key)
    .slice(-MOST.wanted)
    .filter((path) => bytesIn(path) < MOST.bytes);
}

function keyOf(recording: string): string {
  const { command, folder } = readSmallFile(recording, FILES.manifest);
  return JSON.stringify([command, folder]);
}

/** Reads one of a recording's JSON files. Returns an empty object if the file is missing or damaged. */
export function readSmallFile(recording: string, name: string): JsonObject {
  try {
    return asObject(tryParseJson(readFileSync(join(recording, name), 'utf8')));
  } catch {
    return {};
  }
}
