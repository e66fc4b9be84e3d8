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
  /** The file's part of the diff. Null if the log has no diff. */
  section: Section | null;
  /** True if the text appeared above the result with no header, and so may not be a diff at all. */
  isGuess: boolean;
  /** True if the diff may belong to another host that printed at the same moment. */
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
