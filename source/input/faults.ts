import { getHeapStatistics } from 'node:v8';
import { systemReason } from './system-error.ts';
import { UserError } from '../util/limits.ts';

// Why an input is not read.

/** Plays, tasks, warnings and causes live on the heap, and Node dies without a word when that is full. */
export function refuseWhenMemoryIsShort(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used > limit * 0.6)
    throw new UserError("holds more than Node's heap has room for; NODE_OPTIONS=--max-old-space-size=MB raises that");
}

export const BINARY = 'is binary, not a log';

/** Zeros alone are not enough: a truncated log and a terminal's transcript have them too. A run above them is still read. */
export function isBinary(head: Buffer): boolean {
  const sample = head.subarray(0, 4096);
  const controls = sample.filter((byte) => (byte > 0 && byte < 7) || (byte > 13 && byte < 27));
  const startsWithRun = /^[^\0]*(?:PLAY|TASK) \[/.test(sample.toString('latin1'));
  return sample.includes(0) && controls.length > sample.length / 50 && !startsWithRun;
}

/** What is wrong with the input called `name`. Null for any other error, which is a bug. */
export function faultOf(error: unknown, name: string): string | null {
  if (error instanceof UserError) return error.message;
  const { code, message, path } = error as NodeJS.ErrnoException;
  if (code?.startsWith('Z_')) return `its gzip data is damaged or cut off (${message})`;
  const where = path === undefined || path === name ? '' : ` (${path})`;
  const reason = systemReason(error);
  return reason === null ? null : reason + where;
}

export function asUserError(error: unknown, name: string): unknown {
  const fault = faultOf(error, name);
  return fault === null ? error : new UserError(`${name}: ${fault}`);
}
