import { CHUNK_BYTES } from '../../input/bytes.ts';
import { readWhole, type Folder } from '../../input/input.ts';
import { asNumber, asObject, asString, asStrings, type Json, type JsonObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { LIMITS, UserError } from '../../util/limits.ts';

// The small files of a recording. docs/recording-format.md describes them.

export const FORMAT = { name: 'playbill-recording', version: 1 };
export const FILES = {
  manifest: 'recording.json',
  end: 'end.json',
  list: 'list.json',
  console: 'console.log',
  running: 'running',
};

export const NO_RUN = "has the command's output, but no Ansible run";

export interface Manifest {
  command: string[];
  folder: string;
  /** The start time in epoch seconds, the unit of all times in a recording. */
  time: number;
  /** The time zone, in minutes east of UTC. */
  zone: number;
}

export interface End {
  time: number;
  status: number;
  signal: number | null;
  /** Why the rest of the console's text was not saved. */
  problem: string | null;
}

export const stringsOrNull = (value: Json | undefined): string[] | null =>
  Array.isArray(value) ? asStrings(value) : null;

/** Reads one of the JSON files. Returns an empty object if it is missing or is not JSON. */
export async function readObject(folder: Folder, name: string): Promise<JsonObject> {
  const entry = folder.entry(name);
  if (!entry || entry.problem || entry.folder) return {};
  const { bytes, chunks } = entry.open();
  // One read is quicker than reading in chunks, which matters when a thousand recordings are listed.
  const content = entry.size < CHUNK_BYTES ? bytes?.read(0, entry.size) : undefined;
  return asObject(tryParseJson(String(content ?? (await readWhole(chunks, LIMITS.documentBytes)))));
}

export async function readManifest(folder: Folder): Promise<Manifest> {
  const fields = await readObject(folder, FILES.manifest);
  const [version, time] = [asNumber(fields.version), asNumber(fields.time)];
  if (fields.format === FORMAT.name && version !== null && version > FORMAT.version)
    throw new UserError(`is a recording of format ${version}, which needs a newer playbill`);
  if (fields.format !== FORMAT.name || version === null || time === null)
    throw new UserError(`is a recording whose ${FILES.manifest} is damaged; its other files are gzipped text`);
  return {
    command: asStrings(fields.command),
    folder: asString(fields.folder) ?? '',
    time,
    zone: asNumber(fields.zone) ?? 0,
  };
}

/** Reads end.json. Null while the command runs, or if the keeper never saw it end. */
export async function readEnd(folder: Folder): Promise<End | null> {
  const fields = await readObject(folder, FILES.end);
  const [time, status] = [asNumber(fields.time), asNumber(fields.status)];
  if (time === null || status === null) return null;
  return { time, status, signal: asNumber(fields.signal), problem: asString(fields.problem) };
}

/** Formats epoch seconds in ISO 8601, in the recording's time zone. Null for an invalid time. */
export function timeIn({ zone }: Pick<Manifest, 'zone'>, seconds: number): string | null {
  const local = new Date(seconds * 1000 + zone * 60_000).toJSON() as string | null;
  const offset = (new Date(Math.abs(zone) * 60_000).toJSON() as string | null)?.slice(11, 16);
  return local && (zone === 0 ? local : `${local.slice(0, -1)}${zone < 0 ? '-' : '+'}${offset}`);
}

export const secondsFrom = (start: number, end: number): number => Math.max(0, Math.round((end - start) * 1000) / 1000);
