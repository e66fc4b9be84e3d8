import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Chunks } from './input.ts';

/**
 * Cuts a chunk where a line ends that filled the whole chunk before it. Putting such a line together takes a while, and
 * so does decoding its body once the next line has come, so keys are answered between the two.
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
