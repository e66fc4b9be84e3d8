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

const anyOf = (patterns: (RegExp | undefined)[]) =>
  patterns.flatMap((pattern) => (pattern ? `(?:${pattern.source})` : [])).join('|');
const signaturesOf = ({ signature, hostSignature }: Dialect) => [signature, hostSignature];
const atStart = (source: string) => new RegExp(`^(?:${source})`);

/** Every dialect's signature in one pattern, so that a single test rules out most lines. */
export const ANY_SIGNATURE = anyOf(DIALECTS.flatMap(signaturesOf));
export const ANY_CLUE = new RegExp(DIALECTS.flatMap(({ clue }) => clue?.source ?? []).join('|'));

const STARTS_WITH_ANY = atStart(ANY_SIGNATURE);
const STARTS_WITH_ANY_BUT_HOST = atStart(anyOf(DIALECTS.map(({ signature }) => signature)));
const ANCHORED = DIALECTS.map((dialect) => ({ dialect, start: atStart(anyOf(signaturesOf(dialect))) }));

/** The dialect whose signature the line starts with. */
export function dialectOf(text: string): Dialect | undefined {
  const isAny = (text.includes('|') ? STARTS_WITH_ANY : STARTS_WITH_ANY_BUT_HOST).test(text);
  return isAny ? ANCHORED.find(({ start }) => start.test(text))?.dialect : undefined;
}

export function bannerOfCow(words: string): Banner | undefined {
  return DIALECTS.map((dialect) => dialect.bannerOfCow?.(words)).find(Boolean);
}
