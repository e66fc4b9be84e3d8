import { readFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** What some work costs, in milliseconds of CPU time, which other programs on the machine do not lengthen. */
export interface Cost {
  /** The CPU time of all threads together. */
  cpu: number;
  /** The longest turn of the event loop, during which no key is answered. */
  pause: number;
}

const mainThreadMilliseconds = () => Number.parseInt(readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e6;

export async function costOf(work: () => Promise<unknown>): Promise<Cost> {
  const start = process.cpuUsage();
  let turnedAt = mainThreadMilliseconds();
  let pause = 0;
  const noteTurn = () => {
    const now = mainThreadMilliseconds();
    pause = Math.max(pause, now - turnedAt);
    turnedAt = now;
  };
  const timer = setInterval(noteTurn, 5);
  await work();
  await nextTurn();
  clearInterval(timer);
  noteTurn();
  const { user, system } = process.cpuUsage(start);
  return { cpu: (user + system) / 1000, pause };
}
