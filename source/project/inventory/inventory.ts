import { groupsByHost, type Definition, type HostGroups } from '../../store/plan.ts';
import { LIMITS, refuseBeyond, UserError } from '../../util/limits.ts';

interface Group {
  hosts: Set<string>;
  children: Set<string>;
  parents: Set<string>;
  variables: Definition[];
  priority: number;
}

/** Hosts and groups in Ansible's order, and where their variables are set. Call `finish` after filling it. */
export class Inventory implements HostGroups {
  readonly members = new Map<string, string[]>();
  readonly groups = new Map<string, Group>();
  readonly hostVariables = new Map<string, Definition[]>();
  /** The inventory's folders, which may contain `group_vars` and `host_vars`. */
  readonly folders: string[] = [];
  /** Files in an inventory folder that could not be read, such as scripts, plugins and vaults. They may add hosts. */
  readonly unread: string[] = [];
  hosts: string[] = [];
  private groupsByHost: ReadonlyMap<string, readonly string[]> = new Map();
  private readonly depths = new Map<string, number>([['all', 0]]);

  constructor() {
    this.addChild('all', 'ungrouped');
  }

  group(name: string): Group {
    let group = this.groups.get(name);
    if (!group) {
      group = { hosts: new Set(), children: new Set(), parents: new Set(), variables: [], priority: 1 };
      this.groups.set(name, group);
    }
    return group;
  }

  addChild(parent: string, child: string): void {
    this.group(parent).children.add(child);
    this.group(child).parents.add(parent);
  }

  addHost(group: string, host: string, variables: readonly Definition[] = []): void {
    this.group(group).hosts.add(host);
    this.hostVariables.set(host, [...(this.hostVariables.get(host) ?? []), ...variables]);
    refuseBeyond(this.hostVariables.size, LIMITS.inventoryHosts, 'hosts');
  }

  /** Notes where a group's variable is set. Only `ansible_group_priority` has its value used, to order the groups. */
  addGroupVariable(group: string, definition: Definition, value: unknown): void {
    if (definition.name === 'ansible_group_priority') this.group(group).priority = Number(value) || 0;
    else this.group(group).variables.push(definition);
  }

  finish(): void {
    this.hosts = [...this.hostVariables.keys()];
    const named = [...this.groups].filter(([name]) => name !== 'all' && name !== 'ungrouped');
    for (const [name, { parents }] of named) if (parents.size === 0) this.addChild('all', name);
    for (const name of named.map(([each]) => each).sort()) {
      this.depthOf(name);
      this.collect(name);
    }
    this.groupsByHost = groupsByHost(this.members);
    const ungrouped = this.group('ungrouped');
    ungrouped.hosts = new Set([...ungrouped.hosts, ...this.hosts].filter((host) => !this.groupsByHost.has(host)));
    this.collect('ungrouped');
    this.collect('all');
  }

  groupsOf(host: string): readonly string[] {
    return this.groupsByHost.get(host) ?? [];
  }

  /** A host's groups except `all`, in the order in which their variables are applied: a later one wins. */
  groupsByPrecedence(host: string): string[] {
    const groups = this.groupsByHost.get(host) ?? (this.hostVariables.has(host) ? ['ungrouped'] : []);
    return groups.toSorted(
      (a, b) => this.depthOf(a) - this.depthOf(b) || this.group(a).priority - this.group(b).priority,
    );
  }

  /** Fills in a group's `members`: its own hosts first, then those of its children, then of its grandchildren. */
  private collect(name: string): string[] {
    const family = new Set([name]);
    for (const each of family) for (const child of this.group(each).children) family.add(child);
    const hosts = [...new Set([...family].flatMap((each) => [...this.group(each).hosts]))];
    this.members.set(name, hosts);
    return hosts;
  }

  private depthOf(name: string, below: readonly string[] = []): number {
    if (below.includes(name)) throw new UserError(`the group ${name} is among its own children`);
    refuseBeyond(below.length, LIMITS.nesting, 'groups within each other');
    const depthOfParent = (parent: string) => this.depthOf(parent, [...below, name]);
    const depth = this.depths.get(name) ?? 1 + Math.max(0, ...[...this.group(name).parents].map(depthOfParent));
    this.depths.set(name, depth);
    return depth;
  }
}
