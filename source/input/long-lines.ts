import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Chunks } from './input.ts';

/**
 * Pauses after each line that is longer than a chunk. Joining such a line takes a while, and so does decoding its body
 * when the next line comes. The pause lets key presses be handled between the two.
 */
export async function* pausedAfterLongLines(chunks: Chunks): Chunks {
  let isInLongLine = false;
  for await (const chunk of chunks) {
    const afterLine = chunk.indexOf('\n') + 1;
    if (isInLongLine && afterLine > 0) {
      yield chunk.subarray(0, afterLine);
      await nextTurn();
      yield chunk.subarray(afterLine);
    } else yield chunk;
    isInLongLine = afterLine === 0;
  }
}
