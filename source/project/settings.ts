import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { commandOf } from '../diagnosis/command.ts';
import type { Switch } from '../store/plan.ts';
import type { Run } from '../store/run.ts';
import { readConfigFile } from './files.ts';
import { switchOf } from './playbook/keywords.ts';
import type { Project } from './project.ts';

/** What ansible.cfg, and the command if the log shows it, say about how a playbook runs. */
export interface Settings {
  /** The default for `any_errors_fatal`. */
  isFatal: Switch;
  /** Whether `force_handlers` may be on. A failed host may then have run a handler whose result the log hides. */
  forcesHandlers: boolean;
  isFree: boolean;
  hasPrivateRoleVars: boolean;
  rolePaths: string[];
  collectionPaths: string[];
}

/**
 * The settings that a run had. Ansible reads the ansible.cfg of the folder that it was started in, which a log seldom
 * shows. That may be any folder from the playbook's up to the project's root, so a boolean setting on which their files
 * disagree is treated as unknown.
 *
 * The `inventory` setting is not read, because the run may have had its own `-i`.
 */
export async function settingsOf(project: Project, playbook: string, run: Run): Promise<Settings> {
  const { variables, options } = commandOf(run);
  const folders = [project.root];
  for (let folder = dirname(playbook); !run.record && folder.startsWith(`${project.root}/`); folder = dirname(folder))
    folders.push(folder);
  const files: { folder: string; text: string }[] = [];
  for (const folder of folders) {
    const path = resolve(folder, (variables.ANSIBLE_CONFIG ?? '.').replace(/(?<!\.cfg)$/, '/ansible.cfg'));
    const text = await project.once(`settings ${path}`, () => readConfigFile(path));
    if (text !== null)
      files.push({ folder: dirname(path), text: /^\[defaults\].*((?:\n(?!\[).*)*)/m.exec(text)?.[1] ?? '' });
  }
  const values = (key: string) => {
    const given = variables[`ANSIBLE_${key.toUpperCase()}`];
    if (given !== undefined) return [{ folder: project.root, value: given }];
    // Only a semicolon starts a comment after a value.
    const line = new RegExp(`^[ \\t]*${key}[ \\t]*[=:](.*?)(?:[ \\t];.*)?$`, 'im');
    return files.map(({ folder, text }) => ({ folder, value: line.exec(text)?.[1]?.trim() ?? '' }));
  };
  const switchFor = (key: string): Switch => {
    const [first = false, ...others] = values(key).map(({ value }) => switchOf(value, false));
    return others.every((other) => other === first) ? first : null;
  };
  const paths = (key: string) =>
    values(key).flatMap(({ folder, value }) =>
      (value.match(/[^:]+/g) ?? []).map((path) => resolve(folder, path.replace(/^(?:~|\$HOME)(?=\/)/, homedir()))),
    );
  return {
    isFatal: switchFor('any_errors_fatal'),
    forcesHandlers: Boolean(options?.has('force-handlers')) || switchFor('force_handlers') !== false,
    isFree: values('strategy').some(({ value }) => isFreeStrategy(value)),
    hasPrivateRoleVars: switchFor('private_role_vars') === true,
    rolePaths: paths('roles_path'),
    collectionPaths: [...paths('collections_path'), ...paths('collections_paths')],
  };
}

export const isFreeStrategy = (strategy: string): boolean => /free|host_pinned/.test(strategy);
