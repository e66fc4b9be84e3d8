// What is asked of V8. The two are together because V8 refuses cached code that was saved under other flags.
import { setFlagsFromString } from 'node:v8';
import type { Use } from '../launcher/code-cache.ts';

/** The launcher gives this to the built program. */
declare const SAVE_CODE: ((use: Use) => void) | undefined;

let isGarbageLimited = false;

const setHeapGrowth = (percent: number) => setFlagsFromString(`--heap-growing-percent=${percent}`);

/** Left to itself V8 lets garbage grow to several times the live heap, on what may be a small jump host. */
export function limitGarbage(): void {
  isGarbageLimited = true;
  setHeapGrowth(25);
}

/** Saves what has been compiled so far for the next start, unless that has been done. */
export function saveCode(use: Use): void {
  if (typeof SAVE_CODE === 'undefined') return;
  if (isGarbageLimited) setHeapGrowth(0);
  SAVE_CODE(use);
  if (isGarbageLimited) limitGarbage();
}
