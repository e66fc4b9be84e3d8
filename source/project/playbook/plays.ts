import { dirname, resolve } from 'node:path';
import { isTemplate, type Condition, type Definition } from '../../store/plan.ts';
import { importedPlaybook, nameOfPlay } from '../contents.ts';
import { definitionsIn } from '../inventory/structured.ts';
import type { Project } from '../project.ts';
import { mappingsIn, textsIn, type Mapping } from '../yaml.ts';
import { conditionsOf } from './keywords.ts';

/** A play before its roles and tasks have been followed. */
export interface WrittenPlay {
  name: string;
  path: string;
  /** The play's YAML. Null for an `import_playbook` that cannot be followed, and `name` is then the import's target. */
  fields: Mapping | null;
  /** The play's `hosts`. Null if it contains a template. */
  pattern: string[] | null;
  serial: string[];
  /** The conditions of the imports that lead to this play. `variables` and `tags` come from those imports too. */
  conditions: Condition[];
  variables: Definition[];
  tags: string[];
}

const MOST_PLAYS = 2000;

/** A playbook's plays in order, with those of the playbooks that it imports. */
export function playsOf(project: Project, playbook: string): Promise<WrittenPlay[]> {
  return project.once(`plays ${playbook}`, async () => {
    const plays: WrittenPlay[] = [];
    type Outer = Pick<WrittenPlay, 'conditions' | 'variables' | 'tags'>;
    const add = async (path: string, name: string, outer: Outer, importers: string[]): Promise<void> => {
      const isEndless = importers.includes(path) || plays.length > MOST_PLAYS;
      const file = isEndless || isTemplate(path) ? null : await project.yaml(path);
      if (!file || file.errorLine !== null)
        return void plays.push({ ...outer, name, path, fields: null, pattern: null, serial: [] });
      for (const fields of mappingsIn(file.root)) {
        // Before 2.4, `include` did what import_playbook does.
        const imported = importedPlaybook(fields) ?? fields.text('include')?.replace(/\s+\w+=.*/s, '') ?? null;
        const pattern = textsIn(fields.get('hosts'));
        if (imported !== null) {
          const inner = {
            conditions: [...outer.conditions, ...conditionsOf(fields, path, 'import')],
            variables: [...outer.variables, ...definitionsIn(fields.get('vars'), path, 'play vars')],
            tags: [...outer.tags, ...textsIn(fields.get('tags'))],
          };
          const target = imported.replace(/^\{\{\s*playbook_dir\s*\}\}/, '.');
          await add(resolve(dirname(path), target), imported, inner, [...importers, path]);
        } else if (pattern.length > 0) {
          const serial = textsIn(fields.get('serial'));
          const known = pattern.some(isTemplate) ? null : pattern;
          plays.push({ ...outer, name: nameOfPlay(fields), path, fields, pattern: known, serial });
        }
      }
    };
    await add(playbook, project.nameOf(playbook), { conditions: [], variables: [], tags: [] }, []);
    return plays;
  });
}
