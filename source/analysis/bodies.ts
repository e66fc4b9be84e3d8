import { findCause } from '../diagnosis/cause/cause.ts';
import type { Entry } from '../store/entries.ts';
import { jqPath } from '../util/json-value.ts';
import type { Pace } from '../util/pace.ts';
import type { Run } from '../store/run.ts';
import type { Body, Handle, RunSource } from '../store/source.ts';

/** The result pane, `J`, `.` and `y j` each ask for the selected body, and a huge event takes long to parse again. */
let latest: { source: RunSource; handle: Handle; body: Body } | undefined;

export async function bodyOf({ entries, source }: Run, entry: Entry): Promise<Body> {
  const handle = entries.body(entry);
  if (!handle) return { data: null };
  if (latest?.source === source && latest.handle === handle) return latest.body;
  const body = await source.load(handle);
  // A body in a text log can still grow, so its source keeps the latest itself.
  if (!source.isText && body.data) latest = { source, handle, body };
  return body;
}

/** Only ARA has bodies to fetch, and only they tell a loop's items. */
export async function fetchBodies(run: Run, results: readonly Entry[], pace: Pace): Promise<void> {
  await run.source.loadAll?.(results, pace);
}

/** Where in its body a failure's cause stands, such as `msg + results.stderr`. */
export function causePath({ data }: Body, cause: string): string {
  const parts = data ? findCause(data).parts : [];
  // A cause of many megabytes is mostly one field, and comparing is far quicker than searching.
  const fields = parts.filter(({ path, text }) => path.length > 0 && (cause === text || cause.includes(text)));
  return fields.map(({ path }) => jqPath(path).slice(1)).join(' + ');
}

/** A loop's line is its first failed item's. */
export function lineOf(run: Run, entry: Entry): number | null {
  return run.entries.line(run.entries.culprit(entry)) ?? run.entries.line(run.entries.resultOf(entry));
}

/** Null where lines are not those of the user's file. */
export const inputLine = (run: Run, line: number | null): number | null => (run.source.hasDerivedLines ? null : line);
