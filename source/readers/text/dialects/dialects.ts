import type { Banner } from '../messages.ts';
import { ansibleOne } from './ansible-one.ts';
import { counterEnabled } from './counter-enabled.ts';
import { dense, selective } from './unreadable.ts';
import type { Dialect } from './dialect.ts';
import { profileTable } from './profile-table.ts';
import { timestamp } from './timestamp.ts';
import { tripleo } from './tripleo.ts';
import { unixy } from './unixy.ts';
import { zuul } from './zuul.ts';

const DIALECTS = [ansibleOne, counterEnabled, dense, profileTable, selective, timestamp, tripleo, unixy, zuul];

/** One test spares a line that is no dialect's a test for each. */
export const ANY_SIGNATURE = DIALECTS.map(({ signature }) => `(?:${signature.source})`).join('|');
export const ANY_CLUE = new RegExp(DIALECTS.flatMap(({ clue }) => clue?.source ?? []).join('|'));

const STARTS_WITH_ANY = new RegExp(`^(?:${ANY_SIGNATURE})`);
const ANCHORED = DIALECTS.map((dialect) => ({ dialect, start: new RegExp(`^(?:${dialect.signature.source})`) }));

/** The dialect that a line shows itself to be in. */
export function dialectOf(text: string): Dialect | undefined {
  return STARTS_WITH_ANY.test(text) ? ANCHORED.find(({ start }) => start.test(text))?.dialect : undefined;
}

export function bannerOfCow(words: string): Banner | undefined {
  return DIALECTS.map((dialect) => dialect.bannerOfCow?.(words)).find(Boolean);
}
