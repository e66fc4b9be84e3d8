import { findCause } from '../diagnosis/cause/cause.ts';
import type { Entry } from '../store/entries.ts';
import { jqPath } from '../util/json-value.ts';
import type { Pace } from '../util/pace.ts';
import type { Run } from '../store/run.ts';
import type { Body, Handle, RunSource } from '../store/source.ts';

/**
 * The body that was loaded last. The result pane, `J`, `.` and `y j` all ask for the same one, and a huge event is slow
 * to parse.
 */
let latest: { source: RunSource; handle: Handle; body: Body } | undefined;

export async function bodyOf({ entries, source }: Run, entry: Entry): Promise<Body> {
  const handle = entries.body(entry);
  if (!handle) return { data: null };
  if (latest?.source === source && latest.handle === handle) return latest.body;
  const body = await source.load(handle);
  // A body in a text log can still grow, so a text source does its own caching.
  if (!source.isText && body.data) latest = { source, handle, body };
  return body;
}

/**
 * Downloads the bodies of these results. Only ARA needs this, and its loop items are unknown until the bodies arrive.
 */
export async function fetchBodies(run: Run, results: readonly Entry[], pace: Pace): Promise<void> {
  await run.source.loadAll?.(results, pace);
}

/** The paths of the fields that a failure's cause comes from, such as `msg + results.stderr`. */
export function causePath({ data }: Body, cause: string): string {
  const parts = data ? findCause(data).parts : [];
  // A cause of many megabytes is mostly one field, and comparing is far quicker than searching.
  const fields = parts.filter(({ path, text }) => path.length > 0 && (cause === text || cause.includes(text)));
  return fields.map(({ path }) => jqPath(path).slice(1)).join(' + ');
}

/** The line number of a result or an item. For a failed loop, this is the line of its first failed item. */
export function lineOf(run: Run, entry: Entry): number | null {
  return run.entries.line(run.entries.culprit(entry)) ?? run.entries.line(run.entries.resultOf(entry));
}

/** A line number to show to the user. Null if the run's line numbers do not refer to the user's own file. */
export const inputLine = (run: Run, line: number | null): number | null => (run.source.hasDerivedLines ? null : line);
