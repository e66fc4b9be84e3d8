import picomatch from 'picomatch';
import type { Outcome } from '../store/outcome.ts';
import type { HostGroups } from '../store/plan.ts';
import { messageOf, UserError } from '../util/limits.ts';

/** One host by its exact name, or a pattern. */
export interface HostFilter {
  text: string;
  isExact: boolean;
  /** The inventory's groups, if there is an inventory, so that a pattern can name them. */
  groups?: HostGroups['members'];
}

export interface Filter {
  hosts: HostFilter | null;
  outcomes: ReadonlySet<Outcome> | null;
  /** A query for task names, which is matched fuzzily. */
  search: string | null;
}

export const NO_FILTER: Filter = { hosts: null, outcomes: null, search: null };

export const oneHost = (name: string): HostFilter => ({ text: name, isExact: true });

export const hostPattern = (text: string, inventory?: HostGroups | null): HostFilter => ({
  text,
  isExact: false,
  groups: inventory?.members,
});

type Matcher = (host: string) => boolean;

/**
 * Makes a test for host names. A pattern is a list of substrings, globs and `~regex`es, separated by commas or colons.
 * `!` excludes and `&` intersects, as in Ansible. Throws a `UserError` for an invalid regex.
 *
 * `hosts` is used to decide whether a colon or a tilde is part of a name. `own` holds a recording's groups, which apply
 * if no inventory was given.
 */
export function hostMatcher(filter: HostFilter | null, hosts: readonly string[], own?: HostGroups | null): Matcher {
  if (!filter) return () => true;
  if (filter.isExact) return (host) => host === filter.text;
  const isInSomeName = (text: string) => /[:~]/.test(text) && hosts.some(substringMatcher(text));
  const split = (part: string) => {
    const name = part.replace(/^[!&]/, '');
    if (isInSomeName(name) || name.startsWith('~')) return [part];
    // A colon between brackets is part of a glob.
    return part.split(/:(?![^[]*\])/);
  };
  const terms = filter.text.split(',').flatMap((part) => split(part.trim()));

  const [any, all, none]: [Matcher[], Matcher[], Matcher[]] = [[], [], []];
  for (const term of terms) {
    const name = term.replace(/^[!&]/, '');
    if (name === '') continue;
    const matcher = isInSomeName(name) ? substringMatcher(name) : withGroups(name, filter.groups ?? own?.members);
    if (term.startsWith('!')) none.push(matcher);
    else if (term.startsWith('&')) all.push(matcher);
    else any.push(matcher);
  }
  return (host) => {
    const holds = (matcher: Matcher) => matcher(host);
    return (any.length === 0 || any.some(holds)) && all.every(holds) && !none.some(holds);
  };
}

function substringMatcher(text: string): Matcher {
  const lower = text.toLowerCase();
  return (host) => host.toLowerCase().includes(lower);
}

/**
 * Matches hosts and groups. A group's exact name selects only its hosts, while a glob or a regex matches both, as in
 * Ansible.
 */
function withGroups(name: string, groups: HostFilter['groups'] = new Map()): Matcher {
  const matches = groups.has(name) ? () => false : matcherOf(name);
  const isChosen = /^~|[*?[]/.test(name) && !groups.has(name) ? matches : (group: string) => group === name;
  const members = new Set([...groups].flatMap(([group, hosts]) => (isChosen(group) ? hosts : [])));
  return members.size === 0 ? matches : (host) => members.has(host) || matches(host);
}

function matcherOf(name: string): Matcher {
  if (name.startsWith('~')) return regexMatcher(name.slice(1));
  if (/[*?[]/.test(name)) return picomatch(name, { nocase: true, bash: true, dot: true, noextglob: true });
  return substringMatcher(name);
}

/** Matches a regex as Ansible does: from the start of the name, and with case. */
function regexMatcher(source: string): Matcher {
  try {
    const pattern = new RegExp(source);
    return (host) => host.search(pattern) === 0;
  } catch (error) {
    throw new UserError(`the host pattern ~${source} is not valid: ${messageOf(error)}`);
  }
}

/** Describes each active part of a filter, such as "host web*". */
export function describeFilter({ hosts, outcomes, search }: Filter): string[] {
  return [
    hosts && `host ${hosts.text}`,
    outcomes && `status ${[...outcomes].join(',')}`,
    search !== null && `search "${search}"`,
  ].filter((part) => typeof part === 'string');
}
