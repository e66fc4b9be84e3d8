import picomatch from 'picomatch';
import type { Outcome } from '../store/outcome.ts';

export interface HostFilter {
  label: string;
  matches(host: string): boolean;
}

export interface Filter {
  hosts: HostFilter | null;
  outcomes: ReadonlySet<Outcome> | null;
  /** Task names, as the fuzzy finder matches them. */
  search: string | null;
}

export const NO_FILTER: Filter = { hosts: null, outcomes: null, search: null };

export const oneHost = (name: string): HostFilter => ({ label: name, matches: (host) => host === name });

/** A comma-separated list of substrings or globs, with `!` to exclude. Case does not matter. */
export function hostPattern(pattern: string): HostFilter {
  const parts = pattern.split(',').map((part) => part.trim());
  const wanted = parts.filter((part) => part && !part.startsWith('!')).map(matcherOf);
  const unwanted = parts.filter((part) => /^!./.test(part)).map((part) => matcherOf(part.slice(1)));
  return {
    label: pattern,
    matches: (host) =>
      (wanted.length === 0 || wanted.some((test) => test(host))) && !unwanted.some((test) => test(host)),
  };
}

function matcherOf(part: string): (host: string) => boolean {
  if (/[*?[]/.test(part)) return picomatch(part, { nocase: true, bash: true, dot: true, noextglob: true });
  const lower = part.toLowerCase();
  return (host) => host.toLowerCase().includes(lower);
}

/** Each active part, in words. */
export function describeFilter({ hosts, outcomes, search }: Filter): string[] {
  return [
    hosts && `host ${hosts.label}`,
    outcomes && `status ${[...outcomes].join(',')}`,
    search !== null && `search "${search}"`,
  ].filter((part) => typeof part === 'string');
}
