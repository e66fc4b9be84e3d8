import { setTimeout as delay } from 'node:timers/promises';
import type { UserError } from '../../util/limits.ts';
import type { Loading } from '../../formats/format.ts';
import { asFault } from '../http/faults.ts';
import type { Polled } from './job-reader.ts';

/** The pause between two polls. AWX's own client never polls more often. */
const PAUSE_MILLISECONDS = 2500;

/** How many more rounds a job that has ended gets to save its events. */
const MOST_SETTLING_ROUNDS = { followed: 48, unfollowed: 2 };

/** How many polls in a row may fail. This lets `--follow` survive a restart of the server, but not wait for ever. */
const MOST_FAILED_ROUNDS = 24;

/**
 * Polls a job or a workflow until it is over or, without `follows`, reads only what it has done so far. Returns the
 * error that cut the reading short, if there was one.
 */
export async function readInRounds(
  polled: Polled,
  reading: Pick<Loading, 'changed' | 'caughtUp' | 'enough' | 'notice'>,
  follows: boolean,
): Promise<UserError | undefined> {
  let settlingRounds = follows ? MOST_SETTLING_ROUNDS.followed : MOST_SETTLING_ROUNDS.unfollowed;
  let failedRounds = 0;
  let fault: UserError | undefined;
  for (;;) {
    const state = await polled.poll().catch(asFault);
    fault = typeof state === 'string' ? undefined : state;
    failedRounds = fault ? failedRounds + 1 : 0;
    if (state === 'over' || failedRounds > MOST_FAILED_ROUNDS) break;
    if (state === 'settling' ? settlingRounds-- === 0 : !follows) break;
    reading.notice = fault ? `AWX does not answer, and is being asked again: ${fault.message}` : null;
    reading.caughtUp();
    reading.changed();
    if (!(await delay(PAUSE_MILLISECONDS, true, { signal: reading.enough }).catch(() => false))) break;
  }
  reading.notice = null;
  polled.finish(fault);
  reading.changed();
  return fault;
}
