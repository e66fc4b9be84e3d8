import { taskLabel } from '../analysis/outcome-words.ts';
import { plural } from '../util/words.ts';
import type { Target } from './actions.ts';
import { keyOf } from './keys.ts';
import { request, say, type RunState, type Settling } from './state.ts';

// The `X` key, which marks a host's lost handlers and tasks as dealt with. It asks about each one in turn.

export function askToSettle(state: RunState, { owed: row }: Target): RunState {
  if (!row) return say(state, `Press ${keyOf('hostsView')} and select a host first.`);
  const owed = row.owed.filter(({ key }) => key !== null);
  if (owed.length > 0) return { ...state, settling: { host: row.host, owed } };
  return say(
    state,
    row.owed.length > 0
      ? 'playbill remembers lost handlers only for recordings in your own store, so there is nothing to mark.'
      : 'playbill knows of no lost handler on this host, so there is nothing to mark.',
  );
}

export function questionOf({ host, owed: [first] }: Settling): string {
  if (!first) return '';
  const all = first.hosts.length > 1 ? ` a for all ${plural(first.hosts.length, 'host')} that it is owed to,` : '';
  return `Mark "${taskLabel(first)}" as dealt with on ${host}? playbill will stop reporting it. Press y for yes,${all} or n for no.`;
}

/** Handles an answer: `y` for this host, `a` for all hosts, or `n` for neither. Any other key ends the questions. */
export function answerSettling(state: RunState, key: string): RunState {
  const { host = '', owed: [first, ...rest] = [] } = state.settling ?? {};
  const isAnswer = ['y', 'a', 'n'].includes(key);
  const next = { ...state, settling: isAnswer && rest.length > 0 ? { host, owed: rest } : null };
  if (!first?.key || !isAnswer || key === 'n') return next;
  return request(next, { type: 'settle', key: first.key, hosts: key === 'a' ? first.hosts : [host] });
}
