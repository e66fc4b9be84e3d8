import { asStrings, type Json } from '../../util/json-value.ts';

export const UNCHECKED =
  'Some results lack fields, because the plugin could not be sure of keeping secrets out of them.';

const UNPRINTED =
  'A recording made with --out holds only what Ansible printed, and it did not print all of this result. ' +
  'To keep whole results, record with --full.';

/** From an event's `left_out`, the sentence that tells the user why its result lacks fields. */
export function whyLeftOut(leftOut: Json | undefined): string | undefined {
  if (leftOut === undefined) return undefined;
  if (!Array.isArray(leftOut)) return leftOut === 'unprinted' ? UNPRINTED : UNCHECKED;
  const names = asStrings(leftOut).join(' and ');
  return `The recording leaves out ${names}. Variables can hold secrets, so they are kept only where Ansible printed them.`;
}
