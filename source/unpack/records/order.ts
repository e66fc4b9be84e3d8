import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { millisecondsOf } from '../../util/time.ts';
import type { LogRecord } from './record.ts';

/** Two streams can be a step out of order, so one step in time proves nothing. */
const CONVINCING_STEPS = 3;

/** Passes records on oldest first. It holds them until it can tell their order, and to the end if the newest is first. */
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
  if (held && (clues.order === 'newest first' || clues.steps < 0)) {
    held.reverse();
    onReversed();
  }
  for (let start = 0; held && start < held.length; start += 1000) yield held.slice(start, start + 1000);
}

class OrderClues {
  order: 'oldest first' | 'newest first' | undefined;
  /** Steps forward in time, less steps back. */
  steps = 0;
  private time: string | undefined;
  private hasSeenRecap = false;

  add({ time, text }: LogRecord): void {
    if (this.order) return;
    if (time && this.time && time !== this.time)
      this.steps += Math.sign(millisecondsOf(time) - millisecondsOf(this.time));
    this.time = time ?? this.time;
    this.hasSeenRecap ||= text.includes('PLAY RECAP') && !text.includes('PLAY [');
    if (Math.abs(this.steps) >= CONVINCING_STEPS) this.order = this.steps > 0 ? 'oldest first' : 'newest first';
    // Where the times are missing or too coarse, a play's banner tells.
    else if (this.steps === 0 && text.includes('PLAY ['))
      this.order = this.hasSeenRecap ? 'newest first' : 'oldest first';
    // A live run must not wait for more steps.
    else if (this.steps > 0 && !this.hasSeenRecap && text.includes('PLAY [')) this.order = 'oldest first';
  }
}
