import type { Location } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import { eachIncrementally, groupIncrementally, mapIncrementally, type Incremental } from '../../util/incremental.ts';
import type { Edit } from './edits.ts';
import { HostNameNormaliser } from './host-name-normaliser.ts';

/** A group of hosts on which a task made the same change to a file. The texts are taken from the first host. */
export interface Variant {
  hosts: string[];
  /** The result that holds each host's first edit, in the order of `hosts`. */
  locations: [Location, ...Location[]];
  /** The diff as Ansible prints it. Null if the log has none. */
  diff: string | null;
  /** The diff without its headers, which hold little but temporary paths. */
  hunks: string | null;
  /** The labels of the changed items that have no diff. */
  items: string[];
  /** False if a diff is missing, in which case the hosts may differ in ways that the log does not show. */
  isSame: boolean;
  /** True if the text had no header, and so may not be a diff. */
  isGuess: boolean;
  /** The lines and items that this variant has and the commonest one lacks. `missing` is the reverse. */
  extra: string[];
  missing: string[];
}

/** One host's edits. `facts` are their changed lines, or the item's label for an edit that has no diff. */
interface HostEdits {
  host: string;
  edits: [Edit, ...Edit[]];
  facts: string[];
  /** The facts in the normalised form in which they are compared. */
  keys: string[];
}

const factsOf = ({ section, label }: Edit): string[] => section?.changed ?? (label === null ? [] : [`item ${label}`]);

/** Groups the edits of one file by their hosts' changed lines. The rarest variant comes first. */
export function* variantsOf(edits: readonly Edit[]): Incremental<Variant[]> {
  const byHost = sortNaturally([...groupBy(edits, ({ host }) => host)], ([host]) => host);
  const all = byHost.map(([host, own]): HostEdits => ({ host, edits: own, facts: own.flatMap(factsOf), keys: [] }));
  const names = new HostNameNormaliser();
  for (const { host, facts } of all) yield* eachIncrementally(facts, (fact) => names.note(fact, host));
  for (const each of all) {
    each.keys = yield* mapIncrementally(each.facts, (fact) => names.comparable(fact, each.host));
    yield 0;
  }

  const groups = [...(yield* groupIncrementally(all, ({ keys }) => keys.join('\n'))).values()];
  // Of two equally rare variants, the one with more changes goes first.
  groups.sort((a, b) => a.length - b.length || b[0].facts.length - a[0].facts.length);
  const variants = [];
  for (const members of groups) {
    const [own, common] = [members[0], groups.at(-1)?.[0] ?? members[0]];
    variants.push({ ...describe(members), extra: yield* surplus(own, common), missing: yield* surplus(common, own) });
    yield 0;
  }
  return variants;
}

/** The facts that `own` has and `other` lacks, counting repeats. */
function* surplus(own: HostEdits, other: HostEdits): Incremental<string[]> {
  if (own === other) return [];
  const unmatched = yield* groupIncrementally(other.keys, (key) => key);
  return own.facts.filter((_, index) => unmatched.get(own.keys[index] ?? '')?.pop() === undefined);
}

function describe(members: [HostEdits, ...HostEdits[]]): Omit<Variant, 'extra' | 'missing'> {
  const { edits } = members[0];
  const sections = edits.flatMap(({ section }) => section ?? []);
  const isShown = ({ section, isGuess }: Edit) => section !== null && section.kind !== 'skipped' && !isGuess;
  return {
    hosts: members.map(({ host }) => host),
    locations: [edits[0].location, ...members.slice(1).map((member) => member.edits[0].location)],
    diff: sections.flatMap(({ header, lines }) => [...header, ...lines]).join('\n') || null,
    hunks: sections.flatMap(({ lines }) => lines).join('\n') || null,
    items: edits.flatMap(({ section, label }) => (section === null && label !== null ? [label] : [])),
    isSame: members.every((member) => member.edits.every(isShown)),
    isGuess: edits.some(({ isGuess }) => isGuess),
  };
}
