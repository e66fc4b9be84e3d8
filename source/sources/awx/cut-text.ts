import { asNumber, asString, type JsonObject } from '../../util/json-value.ts';
import { UserError } from '../../util/limits.ts';
import { withoutColour } from '../../util/printable.ts';

/** The length at which AWX truncates an event's stdout in a list. For a project update this cannot be turned off. */
const MOST_CHARACTERS = 1024;

/** How much of a text's start is compared to recognise it in the job's whole output. */
const COMPARED_CHARACTERS = 500;

const isCut = (text: string) => text.length >= MOST_CHARACTERS && withoutColour(text).endsWith('…');

/** Restores the stdout of truncated events from the job's whole output. Returns how many could not be restored. */
export async function restoreCutText(events: JsonObject[], download: () => Promise<string>): Promise<number> {
  const cut = events.filter((event) => isCut(asString(event.stdout) ?? ''));
  if (cut.length === 0) return 0;
  const whole = await download().catch((error: unknown) => {
    if (error instanceof UserError) return '';
    throw error;
  });
  const lines = whole.split(/\r?\n/);
  const startOf = (text: string) => withoutColour(text).replaceAll('\r', '').slice(0, COMPARED_CHARACTERS);
  let stillCut = 0;
  for (const event of cut) {
    const text = lines.slice(asNumber(event.start_line) ?? 0, asNumber(event.end_line) ?? 0).join('\n');
    // While a job runs, a late event can shift the lines of the whole text.
    const kept = startOf(asString(event.stdout) ?? '').replace(/\u2026$/, '');
    if (text !== '' && startOf(text).startsWith(kept)) event.stdout = text;
    else stillCut++;
  }
  return stillCut;
}
