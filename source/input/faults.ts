import { getHeapStatistics } from 'node:v8';
import { systemReason } from './system-error.ts';
import { UserError } from '../util/limits.ts';

// The reasons for refusing an input.

/** Throws before the heap is full, since Node would then crash. Plays, tasks, warnings and causes are kept there. */
export function refuseWhenMemoryIsShort(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used > limit * 0.6)
    throw new UserError("holds more than Node's heap has room for; NODE_OPTIONS=--max-old-space-size=MB raises that");
}

export const BINARY = 'is binary, not a log';

/**
 * Whether an input is binary. Zero bytes alone do not prove it, since a truncated log or a terminal's transcript has
 * them too. An input that has a banner before its first zero byte is still read.
 */
export function isBinary(head: Buffer): boolean {
  const sample = head.subarray(0, 4096);
  const controls = sample.filter((byte) => (byte > 0 && byte < 7) || (byte > 13 && byte < 27));
  const startsWithRun = /^[^\0]*(?:PLAY|TASK) \[/.test(sample.toString('latin1'));
  return sample.includes(0) && controls.length > sample.length / 50 && !startsWithRun;
}

/** Says what is wrong with the input called `name`. Null if the error is not the input's fault, and so is a bug. */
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
