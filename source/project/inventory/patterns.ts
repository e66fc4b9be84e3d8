import { isIPv6 } from 'node:net';
import { isLocalhost, type HostGroups } from '../../store/plan.ts';
import { escapeRegExp } from '../../util/words.ts';

// Host patterns exactly as a play's `hosts` takes them. The looser ones of --host are in analysis/filter.ts.

const SUBSCRIPT = /^(.+)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$/;

/** Splits patterns into terms. Commas separate terms, and colons and spaces do so only in a pattern with no comma. */
export function termsOf(patterns: readonly string[]): string[] {
  const split = (pattern: string) => {
    if (pattern.includes(',')) return pattern.split(',');
    return isIPv6(pattern) ? [pattern] : (pattern.match(/(?:[^\s:[\]]|\[[^\]]*\])+/g) ?? []);
  };
  return patterns.flatMap(split).flatMap((term) => term.trim() || []);
}

/** The hosts that the patterns match, in Ansible's order. Null for a regular expression that only Python can read. */
export function hostsOfPattern(inventory: HostGroups, patterns: readonly string[]): string[] | null {
  const terms = termsOf(patterns);
  const plain = terms.filter((term) => !/^[!&]/.test(term));
  const known = new Set(inventory.hosts);
  try {
    const chosen = (plain.length > 0 ? plain : ['all']).flatMap((term) =>
      known.has(term) ? [term] : hostsOfTerm(inventory, term),
    );
    let hosts = [...new Set(chosen)];
    for (const term of terms.filter((each) => !plain.includes(each))) {
      const others = new Set(hostsOfTerm(inventory, term.slice(1)));
      hosts = hosts.filter((host) => others.has(host) === term.startsWith('&'));
    }
    return hosts;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

function hostsOfTerm({ hosts: all, members }: HostGroups, term: string): string[] {
  const [, name = term, index, start, end] = (!term.startsWith('~') && SUBSCRIPT.exec(term)) || [];
  const pattern = name.startsWith('~') ? new RegExp(`^(?:${name.slice(1)})`) : globPattern(name);
  const groups = [...members.keys()].filter((group) => pattern.test(group));
  const hosts = groups.flatMap((group) => members.get(group) ?? []);
  // A group's plain name hides a host of that name.
  const named = groups.length === 0 || /^~|[.?*[]/.test(name) ? all.filter((host) => pattern.test(host)) : [];
  const found =
    hosts.length + named.length === 0 && isLocalhost(name) ? [all.find(isLocalhost) ?? name] : hosts.concat(named);
  if (index === undefined && start === undefined) return found;
  // Ansible takes an end of 0 as no end given, and so as a single index.
  if (index !== undefined || end === '0') return [found.at(Number(index ?? start)) ?? []].flat();
  return found.slice(Number(start), end ? Number(end) + 1 : undefined);
}

/** Translates a glob as Python's fnmatch does, in which slashes and braces are ordinary characters. */
function globPattern(glob: string): RegExp {
  const source = glob.replace(/\[!?\]?[^\]]*\]|./gs, (part) => {
    if (part.length > 1) return part.replace(/[\\^]/g, '\\$&').replace('[!', '[^');
    return { '*': '.*', '?': '.' }[part] ?? escapeRegExp(part);
  });
  return new RegExp(`^${source}$`, 's');
}
