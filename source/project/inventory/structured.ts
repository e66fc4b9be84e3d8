import type { Definition, Level } from '../../store/plan.ts';
import { asArray, asObject, asString, isObject, type Json, type JsonObject } from '../../util/json-value.ts';
import { UserError } from '../../util/limits.ts';
import { asMapping, Mapping, type Yaml } from '../yaml.ts';
import type { Inventory } from './inventory.ts';
import { expandHosts } from './ranges.ts';

// Reads the two structured forms of an inventory: YAML, and the JSON that `ansible-inventory --list` prints.

export const definitionsIn = (variables: Yaml, path: string, level: Level): Definition[] =>
  Array.from(asMapping(variables).fields, ([name, { line }]) => ({ name, path, line, level }));

export function readYamlInventory(inventory: Inventory, path: string, root: Mapping): void {
  /** The groups that each mapping has been read for. YAML aliases can repeat the same content many times. */
  const read = new Map<Yaml, Set<string>>();
  const readGroup = (group: string, content: Yaml) => {
    inventory.group(group);
    if (read.get(content)?.has(group)) return;
    read.set(content, (read.get(content) ?? new Set<string>()).add(group));
    for (const [section, { line, value }] of asMapping(content).fields) {
      if (Array.isArray(value)) throw new UserError(`line ${line}: ${section} of ${group} must be a mapping`);
      const entries = typeof value === 'string' ? new Map([[value, { value: null }]]) : asMapping(value).fields;
      if (section === 'vars')
        for (const definition of definitionsIn(value, path, 'inventory group'))
          inventory.addGroupVariable(group, definition, entries.get(definition.name)?.value);
      for (const [name, entry] of section === 'hosts' ? entries : [])
        for (const host of expandHosts(name))
          inventory.addHost(group, host, definitionsIn(entry.value, path, 'inventory host'));
      for (const [child, entry] of section === 'children' ? entries : []) {
        readGroup(child, entry.value);
        inventory.addChild(group, child);
      }
    }
  };
  for (const [group, { value }] of root.fields) if (value === null || value instanceof Mapping) readGroup(group, value);
}

/**
 * Whether JSON is the output of `ansible-inventory --list`, which has lists of hosts and children. A YAML inventory can
 * be written as JSON too, but has mappings there.
 */
export const isSavedList = (data: JsonObject): boolean =>
  Object.values(data).some((group) => [group, asObject(group).hosts, asObject(group).children].some(Array.isArray));

/** The names in a list. Ansible wraps a plugin's names in `__ansible_unsafe`, so that they are not templated. */
const namesIn = (list: Json | undefined) =>
  asArray(list).flatMap((each) => asString(isObject(each) ? each.__ansible_unsafe : each) ?? []);

export function readSavedList(inventory: Inventory, path: string, { _meta, ...groups }: JsonObject): void {
  const define = (variables: Json | undefined, level: Level) =>
    Object.keys(asObject(variables)).map((name): Definition => ({ name, path, line: null, level }));
  for (const [group, content] of Object.entries(groups)) {
    const { hosts = content, children, vars } = asObject(content);
    inventory.group(group);
    for (const host of namesIn(hosts)) inventory.addHost(group, host);
    for (const child of namesIn(children)) inventory.addChild(group, child);
    for (const definition of define(vars, 'inventory group'))
      inventory.addGroupVariable(group, definition, asObject(vars)[definition.name]);
  }
  for (const [host, variables] of Object.entries(asObject(asObject(_meta).hostvars)))
    inventory.hostVariables.get(host)?.push(...define(variables, 'inventory host'));
}
