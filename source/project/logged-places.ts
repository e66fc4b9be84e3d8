import { Flag, type Entry } from '../store/entries.ts';
import type { Run } from '../store/run.ts';
import type { Location } from '../store/task.ts';
import { asString } from '../util/json-value.ts';
import { withoutPadding } from '../util/printable.ts';

/** A place in a file of the machine that ran Ansible. */
export interface LoggedPlace {
  file: string;
  line: number | null;
  /** The start of the line at this place, as the error quotes it. */
  quote?: string;
}

const MOST_FILES = 3;

/** Matches the place in an error: `Origin:` from Ansible 2.19, and "The error appears to be in" before that. */
const PLACE =
  /^Origin: (\/.{1,1000}?)(?::(\d+)(?::\d+)?)?$|^The error appears to (?:be|have been) in '(.{1,1000}?)': line (\d+)/gm;

/** Matches the quoted line above an error's `^`. From 2.19 it starts with its number, and a long one ends in dots. */
const QUOTE = /^ *(?:(\d+) )?(.*?)(?:\.\.\.)?\n *\^ (?:here|column)/m;

/** The first place in each file that an Ansible error names. The place of the task itself comes first. */
export function placesInError(text: string): LoggedPlace[] {
  const places = new Map<string, LoggedPlace>();
  const start = withoutPadding(text.slice(0, 100_000));
  for (const { 1: origin, 2: originLine, 3: older, 4: olderLine, index } of start.matchAll(PLACE)) {
    const file = origin ?? older ?? '';
    if (places.has(file)) continue;
    const line = Number(originLine ?? olderLine) || null;
    const [, number, quote] = QUOTE.exec(start.slice(index + 1, index + 3000).split(PLACE, 1)[0] ?? '') ?? [];
    places.set(file, { file, line, quote: origin && Number(number) !== line ? undefined : quote });
  }
  return [...places.values()].slice(0, MOST_FILES);
}

export function parseTaskPath(path: string | null): LoggedPlace | null {
  const [, file, line] = /^(.+):(\d+)$/.exec(path ?? '') ?? [];
  return file ? { file, line: Number(line) || null } : null;
}

/** The places that a failure's error names. A command's output is ignored, since it can quote another run's error. */
export async function placesInFailure({ task: { run }, entry }: Location): Promise<LoggedPlace[]> {
  const { entries, source } = run;
  const culprit = entries.culprit(entry);
  if (!entries.isFailure(culprit)) return [];
  const blocks = entries.attached(culprit).flatMap(({ kind, handle }) => (kind === 'error' ? [handle] : []));
  const handles = [...blocks, entries.body(culprit)].filter(Boolean);
  const bodies = await Promise.all(handles.map((handle) => source.load(handle).catch(() => null)));
  const texts = bodies.flatMap((body) => (body?.data ? [body.data.msg, body.data.reason].map(asString) : [body?.text]));
  return placesInError(texts.join('\n'));
}

/**
 * The file or role that an include brought in. A text log has it in the `included:` line, whose label also has the
 * loop's item. A recording has no such line, and keeps the file in its record.
 */
export function includedBy({ entries, record }: Run, result: Entry): string | null {
  if (!entries.has(result, Flag.include)) return null;
  return entries.label(result)?.replace(/ \(item=.*/s, '') ?? record?.includedFiles.get(result) ?? null;
}
