import { Flag, type Attachment, type Entry } from '../../store/entries.ts';
import type { Run } from '../../store/run.ts';
import type { Body } from '../../store/source.ts';
import { diffOfData } from './from-data.ts';

/** Recognises the diffs that the apt and git modules write themselves, and a unified diff from any other module. */
const PREPARED =
  /^(?:The following .*(?:packages?|installed)|\d+ upgraded, \d+ newly installed|diff --git |>> (?:Newly checked out|Failed to get proper diff)|@@ -\d+(?:,\d+)? \+\d)/m;

async function attachedText(run: Run, entry: Entry, wanted: Attachment['kind']): Promise<string | null> {
  const texts = [];
  for (const { kind, handle } of run.entries.attached(entry))
    if (kind === wanted) texts.push((await run.source.load(handle)).text);
  return texts.length > 0 ? texts.join('\n') : null;
}

/**
 * Any other output printed above a result. From `-vvv` on, the body has both `invocation` and any diff, so that output
 * cannot be a diff and is ignored.
 */
async function outputAbove(run: Run, entry: Entry, { data }: Body): Promise<string | null> {
  return data && 'invocation' in data ? null : attachedText(run, entry, 'output');
}

/** The diff of a result or an item, as `--diff` prints it, whatever the input's format. `body` is that entry's body. */
export async function diffOf(run: Run, entry: Entry, body: Body): Promise<string | null> {
  const { entries } = run;
  const isChanged = entries.status(entry) === 'changed' || entries.has(entry, Flag.changed);
  const printed = await attachedText(run, entry, 'diff');
  if (printed === null && body.data?.diff) return isChanged ? diffOfData(body.data) : null;
  const output = await outputAbove(run, entry, body);
  const prepared = output !== null && PREPARED.test(output) ? output : null;
  return printed !== null && prepared !== null ? `${printed}\n${prepared}` : (printed ?? prepared);
}

/**
 * Text above a result that may be its diff. A module's own diff has no header, so in a text log it cannot be told apart
 * from another program's output.
 */
export const possibleDiffOf = outputAbove;
