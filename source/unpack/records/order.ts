import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { millisecondsOf } from '../../util/time.ts';
import type { LogRecord } from './record.ts';

/** How large `netForward` must be to prove the order. Records of two streams can be slightly out of order. */
const CONVINCING_NET_FORWARD = 3;

/** Passes records on oldest first. It holds them until their order is known, and to the end if the newest is first. */
export async function* oldestFirst(
  batches: AsyncIterable<LogRecord[]>,
  onReversed = (): unknown => null,
): AsyncIterable<LogRecord[]> {
  const clues = new OrderClues();
  let held: LogRecord[] | null = [];
  let size = 0;
  for await (const batch of batches) {
    for (const record of held ? batch : []) {
      held?.push(record);
      clues.add(record);
      size += record.text.length;
    }
    if (clues.order !== 'oldest first' && size > LIMITS.documentBytes)
      throw new UserError(`is newest first and larger than ${megabytes(LIMITS.documentBytes)}, which is the limit`);
    const ready: LogRecord[] = held === null ? batch : clues.order === 'oldest first' ? held : [];
    if (ready === held) held = null;
    yield ready;
  }
  if (held && (clues.order === 'newest first' || clues.netForward < 0)) {
    held.reverse();
    onReversed();
  }
  for (let start = 0; held && start < held.length; start += 1000) yield held.slice(start, start + 1000);
}

class OrderClues {
  order: 'oldest first' | 'newest first' | undefined;
  /** How often the time went forward from one record to the next, minus how often it went back. */
  netForward = 0;
  private time: string | undefined;
  private hasSeenRecap = false;

  add({ time, text }: LogRecord): void {
    if (this.order) return;
    if (time && this.time && time !== this.time)
      this.netForward += Math.sign(millisecondsOf(time) - millisecondsOf(this.time));
    this.time = time ?? this.time;
    this.hasSeenRecap ||= text.includes('PLAY RECAP') && !text.includes('PLAY [');
    if (Math.abs(this.netForward) >= CONVINCING_NET_FORWARD)
      this.order = this.netForward > 0 ? 'oldest first' : 'newest first';
    // If the times are missing or too coarse, a recap before the first PLAY banner shows that the newest is first.
    else if (this.netForward === 0 && text.includes('PLAY ['))
      this.order = this.hasSeenRecap ? 'newest first' : 'oldest first';
    // A live run must not be held back until more records come.
    else if (this.netForward > 0 && !this.hasSeenRecap && text.includes('PLAY [')) this.order = 'oldest first';
  }
}
