import { Flag } from '../../store/entries.ts';
import type { Location } from '../../store/task.ts';
import { bodyOf } from '../bodies.ts';
import { diffOf, possibleDiffOf } from '../diffs/of-result.ts';
import { fileOfData, sectionsOf, type Section } from '../diffs/sections.ts';

/** What one result or item did to one file. */
export interface Edit {
  location: Location;
  host: string;
  label: string | null;
  file: string | null;
  /** Null where the log has no diff of it. */
  section: Section | null;
  /** The text stood above the result with no header, and may not be a diff at all. */
  isGuess: boolean;
  /** The diff may be that of another host, which printed at the same moment. */
  isUnsure: boolean;
}

export async function editsOf(location: Location): Promise<Edit[]> {
  const { run } = location.task;
  const { entries } = run;
  const body = await bodyOf(run, location.entry);
  const diff = await diffOf(run, location.entry, body);
  const text = diff ?? (await possibleDiffOf(run, location.entry, body));
  const sections = text === null ? [] : sectionsOf(text);
  return (sections.length > 0 ? sections : [null]).map((section) => ({
    location,
    host: run.hostName(location.entry),
    label: entries.label(location.entry),
    file: section?.file ?? (section?.kind === 'free' && diff !== null ? null : fileOfData(body.data)),
    section,
    isGuess: diff === null && section !== null,
    isUnsure: entries.has(location.entry, Flag.unsureDiff),
  }));
}
