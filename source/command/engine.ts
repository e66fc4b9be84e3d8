// V8's flags and its code cache. They share a file because V8 refuses cached code that was saved under other flags.
import { setFlagsFromString } from 'node:v8';
import type { CacheUse } from '../launcher/code-cache.ts';
import type { Launcher } from '../launcher/launch.ts';

/** The launcher, which the bundle receives as a parameter. Undefined when playbill runs from source. */
declare const LAUNCHER: Launcher | undefined;

let isGarbageLimited = false;

const setHeapGrowth = (percent: number) => setFlagsFromString(`--heap-growing-percent=${percent}`);

/**
 * Makes V8 collect garbage sooner. By default garbage can grow to several times the live heap, which is too much for a
 * small jump host.
 */
export function limitGarbage(): void {
  isGarbageLimited = true;
  setHeapGrowth(25);
}

/** Saves the code that V8 has compiled so far for the next start, unless the cache already has it. */
export function saveCode(use: CacheUse): void {
  if (typeof LAUNCHER === 'undefined') return;
  if (isGarbageLimited) setHeapGrowth(0);
  LAUNCHER.saveCode(use);
  if (isGarbageLimited) limitGarbage();
}
