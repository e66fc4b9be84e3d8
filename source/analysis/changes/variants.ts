import type { Spot } from '../../store/task.ts';
import { groupBy } from '../../util/group-by.ts';
import { sortNaturally } from '../../util/natural-order.ts';
import type { Edit } from './edits.ts';
import { OwnNames } from './own-names.ts';

/** The hosts on which a task did the same to a file. The texts are those of the first of them. */
export interface Variant {
  hosts: string[];
  /** By host, where its first edit is. */
  spots: [Spot, ...Spot[]];
  /** As Ansible prints it; null where the log has none. */
  diff: string | null;
  /** The same without its headers, which hold little but temporary paths. */
  hunks: string | null;
  /** The labels of the changed items that have no diff. */
  items: string[];
  /** False where a diff is missing, so that the hosts may differ in what the log does not show. */
  isSame: boolean;
  /** The text had no header, and may not be a diff. */
  isGuess: boolean;
  /** Against the commonest variant: the lines and items that only this one has, and those that it lacks. */
  extra: string[];
  missing: string[];
}

/** One host's edits, with what is compared of them. */
interface HostEdits {
  host: string;
  edits: [Edit, ...Edit[]];
  facts: string[];
}

const factsOf = ({ section, label }: Edit): string[] => section?.changed ?? (label === null ? [] : [`item ${label}`]);

/** Groups the edits of one file by their hosts' changed lines. The rarest variant comes first. */
export function variantsOf(edits: readonly Edit[]): Variant[] {
  const byHost = sortNaturally([...groupBy(edits, ({ host }) => host)], ([host]) => host);
  const all = byHost.map(([host, own]): HostEdits => ({ host, edits: own, facts: own.flatMap(factsOf) }));
  const names = new OwnNames();
  for (const { host, facts } of all) for (const fact of facts) names.note(fact, host);
  const comparable = ({ host, facts }: HostEdits) => facts.map((fact) => names.comparable(fact, host));

  const groups = [...groupBy(all, (each) => comparable(each).join('\n')).values()];
  // Of two that are equally rare, the one that does more is the one to look at.
  groups.sort((a, b) => a.length - b.length || b[0].facts.length - a[0].facts.length);
  const common = groups.at(-1)?.[0];
  const beyond = (own: HostEdits, other: HostEdits) => surplus(own.facts, comparable(own), comparable(other));
  return groups.map((members) => ({
    ...describe(members),
    extra: common ? beyond(members[0], common) : [],
    missing: common ? beyond(common, members[0]) : [],
  }));
}

/** The facts whose keys the other side has fewer of. */
function surplus(facts: string[], keys: string[], otherKeys: string[]): string[] {
  const unmatched = groupBy(otherKeys, (key) => key);
  return facts.filter((_, index) => unmatched.get(keys[index] ?? '')?.pop() === undefined);
}

function describe(members: [HostEdits, ...HostEdits[]]): Omit<Variant, 'extra' | 'missing'> {
  const { edits } = members[0];
  const sections = edits.flatMap(({ section }) => section ?? []);
  const isShown = ({ section, isGuess }: Edit) => section !== null && section.kind !== 'skipped' && !isGuess;
  return {
    hosts: members.map(({ host }) => host),
    spots: [edits[0].spot, ...members.slice(1).map((member) => member.edits[0].spot)],
    diff: sections.flatMap(({ header, lines }) => [...header, ...lines]).join('\n') || null,
    hunks: sections.flatMap(({ lines }) => lines).join('\n') || null,
    items: edits.flatMap(({ section, label }) => (section === null && label !== null ? [label] : [])),
    isSame: members.every((member) => member.edits.every(isShown)),
    isGuess: edits.some(({ isGuess }) => isGuess),
  };
}
