import type { Definition, Level } from '../../store/plan.ts';
import { UserError } from '../../util/limits.ts';
import type { Inventory } from './inventory.ts';
import { expandHosts } from './ranges.ts';

const SECTION = /^\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?$/;
const GROUP_NAME = /^([^:\]\s]+)\s*(?:#.*)?$/;

/** Splits a host's line as a shell would. It matches a word, a comment, or a quote that is never closed. */
const SHELL_WORD = /(?:[^\s'"\\#]+|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|#.*|\S/g;

/** Adds an INI inventory to `inventory`. Error messages must not quote a line, since it may hold a password. */
export function readIni(inventory: Inventory, path: string, text: string): void {
  let [group, kind] = ['ungrouped', 'hosts'];
  const declared = new Set(inventory.groups.keys());
  /** Groups that are given variables or a parent, with the first line that does so. */
  const used = new Map<string, number>();

  const readLine = (content: string, line: number) => {
    const define = (assignment: string, level: Level): Definition => {
      if (!assignment.includes('=')) throw new UserError('expected name=value');
      return { name: assignment.slice(0, assignment.indexOf('=')).trim(), path, line, level };
    };
    const noteUse = (name: string) => used.set(name, used.get(name) ?? line);
    const section = SECTION.exec(content);
    if (section) {
      [, group = '', kind = 'hosts'] = section;
      if (!['hosts', 'children', 'vars'].includes(kind)) throw new UserError(`a section cannot be of the kind ${kind}`);
      inventory.group(group);
      if (kind === 'vars') noteUse(group);
      else declared.add(group);
    } else if (content.startsWith('[') && content.endsWith(']')) throw new UserError('this is not a valid section');
    else if (kind === 'vars')
      inventory.addGroupVariable(group, define(content, 'inventory group'), content.slice(content.indexOf('=') + 1));
    else if (kind === 'children') {
      const child = GROUP_NAME.exec(content)?.[1];
      if (child === undefined) throw new UserError("expected a group's name");
      noteUse(child);
      inventory.addChild(group, child);
    } else {
      const [entry = '', ...assignments] = wordsOf(content);
      const variables = assignments.map((each) => define(each, 'inventory host'));
      for (const host of expandHosts(entry)) inventory.addHost(group, host, variables);
    }
  };

  for (const [index, content] of text.split('\n').entries()) {
    try {
      if (!/^\s*(?:[#;]|$)/.test(content)) readLine(content.trim(), index + 1);
    } catch (error) {
      throw error instanceof UserError ? new UserError(`line ${index + 1}: ${error.message}`) : error;
    }
  }
  for (const [name, line] of used)
    if (!declared.has(name)) throw new UserError(`line ${line}: there is no group ${name}`);
}

function wordsOf(line: string): string[] {
  const words = (line.match(SHELL_WORD) ?? []).filter((word) => !word.startsWith('#'));
  if (words.some((word) => word === '"' || word === "'")) throw new UserError('a quote is not closed');
  return words.map((word) => word.replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/g, '$1$2$3'));
}
