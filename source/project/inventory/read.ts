import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { systemReason } from '../../input/system-error.ts';
import { isObject } from '../../util/json-value.ts';
import { tryParseJson } from '../../util/json.ts';
import { LIMITS, megabytes, UserError } from '../../util/limits.ts';
import { isEncrypted, textOf } from '../files.ts';
import { Mapping, parseYaml } from '../yaml.ts';
import { readIni } from './ini.ts';
import { Inventory } from './inventory.ts';
import { isSavedList, readSavedList, readYamlInventory } from './structured.ts';

/** The names that Ansible ignores in an inventory folder. 2.14 also ignores `.ini` files, but 2.20 reads them. */
const IGNORED = /^\.|^(?:host_vars|group_vars|vars_plugins)$|(?:~|\.(?:py[co]|swp|bak|rpm|md|txt|rst|orig|cfg|retry))$/;

/** Matches text whose first line, apart from comments, starts a YAML document or a mapping. */
const YAML_START = /^(?:[ \t]*(?:#.*)?\n)*(?:---|\{|[^\s=[]+:(?:\s|$))/;

/** The errors that ordinary text, such as a README, gives when it is read as an inventory. */
const NOT_AN_INVENTORY = /(?:expected name=value|a quote is not closed|not a mapping of groups)$/;

const SAVE_IT = 'save the output of ansible-inventory --list, and give that file';

/** Reads what `-i` names. It runs nothing, and decrypts nothing. */
export async function readInventory(sources: readonly string[]): Promise<Inventory> {
  const inventory = new Inventory();
  const faults: string[] = [];
  for (const source of sources) {
    const path = resolve(source);
    const isFolder = await withNameInErrors(source, async () => (await stat(path)).isDirectory());
    inventory.folders.push(isFolder ? path : dirname(path));
    await withNameInErrors(source, async () => {
      const unreadableKind = isFolder ? await readFolder(inventory, path, faults) : await readOne(inventory, path);
      if (unreadableKind) throw new UserError(`it is ${unreadableKind}; ${SAVE_IT}`);
    });
  }
  await withNameInErrors(sources.join(', '), async () => {
    await nextTurn();
    inventory.finish();
    const lack = inventory.unread.length > 0 ? `it has no file of hosts; ${SAVE_IT}` : 'it has no hosts';
    if (inventory.hosts.length === 0) throw new UserError(faults[0] ?? lack);
  });
  return inventory;
}

/** Runs `work`, and puts the name of the inventory or file in front of the message of any error for the user. */
async function withNameInErrors<Value>(name: string, work: () => Promise<Value>, label = 'inventory '): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const reason = error instanceof UserError ? error.message : systemReason(error);
    throw reason === null ? error : new UserError(`${label}${name}: ${reason}`);
  }
}

async function readFolder(inventory: Inventory, folder: string, faults: string[]): Promise<null> {
  for (const name of (await readdir(folder)).sort()) {
    if (IGNORED.test(name)) continue;
    const path = join(folder, name);
    const status = await withNameInErrors(name, () => stat(path), '');
    const sizeBefore = inventory.hostVariables.size + inventory.groups.size;
    try {
      if (status.isDirectory()) await readFolder(inventory, path, faults);
      else if (!status.isFile() || (await withNameInErrors(name, () => readOne(inventory, path), '')))
        inventory.unread.push(path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      faults.push(error.message);
      // Ansible warns of a file that is not an inventory, such as a README, and goes on. A damaged inventory is
      // different, since it may have more hosts.
      const hasBegun = inventory.hostVariables.size + inventory.groups.size > sizeBefore;
      if (hasBegun || !NOT_AN_INVENTORY.test(error.message)) inventory.unread.push(path);
    }
  }
  return null;
}

/** Adds one file to the inventory and returns null. If only Ansible can read the file, returns what kind it is. */
async function readOne(inventory: Inventory, path: string): Promise<string | null> {
  const status = await stat(path);
  if (!status.isFile() && !status.isFIFO()) throw new UserError('it is not a file');
  refuseLarger(status.size, LIMITS.documentBytes);
  const text = textOf(await readFile(path));
  if (text.startsWith('#!') || text.includes('\0')) return 'a program, which playbill never runs';
  if (isEncrypted(text)) return 'encrypted, and playbill never decrypts';

  const data = text.trimStart().startsWith('{') ? tryParseJson(text) : null;
  if (isObject(data) && isSavedList(data)) readSavedList(inventory, path, data);
  else if (/\.(?:ya?ml|json)$/i.test(path) || YAML_START.test(text)) {
    refuseLarger(text.length, LIMITS.inventoryYamlBytes);
    const { root, errorLine } = await parseYaml(text);
    await nextTurn();
    if (errorLine !== null) throw new UserError(`line ${errorLine} is not valid YAML`);
    if (Array.isArray(root) || typeof root === 'string') throw new UserError('it is not a mapping of groups');
    if (root instanceof Mapping && root.text('plugin')) return 'the settings of a plugin, which playbill never runs';
    if (root) readYamlInventory(inventory, path, root);
  } else readIni(inventory, path, text);
  return null;
}

function refuseLarger(bytes: number, limit: number): void {
  if (bytes > limit) throw new UserError(`it is larger than ${megabytes(limit)}, which is the limit`);
}
