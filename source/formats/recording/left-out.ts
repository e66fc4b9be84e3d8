import { asStrings, isObject, type Json } from '../../util/json-value.ts';
import { LIMITS, megabytes } from '../../util/limits.ts';
import { grouped, someOf } from '../../util/words.ts';

export const UNCHECKED =
  'Some results lack fields, because the plugin could not be sure of keeping secrets out of them.';

const UNPRINTED =
  'A recording made with --out holds only what Ansible printed, and it did not print all of this result. ' +
  'To keep whole results, record with --full.';

export function describePastLimit(subject: string, fields: string[]): string {
  const limits = `${megabytes(LIMITS.lineBytes)}, ${grouped(LIMITS.jsonValues)} values or ${LIMITS.nesting} levels`;
  return `${subject} is past the limit of ${limits}, so it is read without ${someOf(fields, 5)}.`;
}

/** Makes a `left_out` value that names the fields which the reader dropped, and keeps the plugin's own value. */
export const leftOutByReader = (pastLimit: string[], byPlugin: Json = null): Json => ({ pastLimit, byPlugin });

/** Turns an event's `left_out` into the sentence that tells the user why its result lacks fields. */
export function whyLeftOut(leftOut: Json | undefined): string | undefined {
  if (leftOut === undefined) return undefined;
  if (isObject(leftOut) && leftOut.pastLimit) {
    const own = describePastLimit('This result', asStrings(leftOut.pastLimit));
    return leftOut.byPlugin ? `${own} ${whyLeftOut(leftOut.byPlugin)}` : own;
  }
  if (!Array.isArray(leftOut)) return leftOut === 'unprinted' ? UNPRINTED : UNCHECKED;
  const names = asStrings(leftOut).join(' and ');
  return `The recording leaves out ${names}. Variables can hold secrets, so they are kept only where Ansible printed them.`;
}
