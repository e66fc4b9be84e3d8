// V8's flags and its code cache. They share a file because V8 refuses cached code that was saved under other flags.
import { setFlagsFromString } from 'node:v8';
import type { Use } from '../launcher/code-cache.ts';
import type { Launcher } from '../launcher/launch.ts';

/** Undefined when playbill runs from source. */
declare const LAUNCHER: Launcher | undefined;

let isGarbageLimited = false;

const setHeapGrowth = (percent: number) => setFlagsFromString(`--heap-growing-percent=${percent}`);

/** Left to itself V8 lets garbage grow to several times the live heap, on what may be a small jump host. */
export function limitGarbage(): void {
  isGarbageLimited = true;
  setHeapGrowth(25);
}

/** Saves what has been compiled so far for the next start, unless that has been done. */
export function saveCode(use: Use): void {
  if (typeof LAUNCHER === 'undefined') return;
  if (isGarbageLimited) setHeapGrowth(0);
  LAUNCHER.saveCode(use);
  if (isGarbageLimited) limitGarbage();
}
