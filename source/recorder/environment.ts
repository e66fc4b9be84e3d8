import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isFolder } from '../sources/disk/folder.ts';
import { digestKeyFile } from '../sources/disk/own-store.ts';
import { byteString, type Inheritance } from './inheritance.ts';

type Environment = Inheritance['environment'];

const DEFAULT_BECOME_PATH = `${process.env.ANSIBLE_HOME ?? '~/.ansible'}/plugins/become:/usr/share/ansible/plugins/become`;

/** What the plugin is told. python/lib/playbill_recorder/process.py reads it. */
export interface PluginSettings {
  /** The recording's folder, into which the plugin writes its events. */
  folder: string;
  /** Results are kept only as far as Ansible prints them. */
  keepsOnlyPrinted: boolean;
  /** With `--resume`, the file that lists the handlers to notify. */
  resumeFile?: string;
}

/** The user's environment, with what loads the plugin from `home`. python/become/playbill_loader.py takes that out again. */
export function withPlugin(environment: Environment, home: string, settings: PluginSettings): Partial<Environment> {
  const own = environment.ANSIBLE_BECOME_PLUGINS;
  // By these the plugin knows which variables a script has added.
  const digests = Object.entries(environment).map(([name, value]) =>
    createHash('sha256').update(`${name}=${value}`, 'latin1').digest('hex').slice(0, 8),
  );
  return {
    ...environment,
    ANSIBLE_BECOME_PLUGINS: `${own ?? byteString(configuredBecomePath())}:${byteString(join(home, 'become'))}`,
    PLAYBILL_BECOME_PLUGINS: own,
    PLAYBILL_RECORDER: byteString(JSON.stringify({ ...settings, environment: digests, keyFile: digestKeyFile() })),
  };
}

/** The variable hides this setting. An ad-hoc command never loads the plugin, which would bring the setting back. */
function configuredBecomePath(): string {
  const named = process.env.ANSIBLE_CONFIG;
  const candidates = [
    named && (isFolder(named) ? join(named, 'ansible.cfg') : named),
    // Ansible does not trust a folder that anyone can write to.
    !(statSync('.').mode & 0o002) && 'ansible.cfg',
    join(homedir(), '.ansible.cfg'),
    '/etc/ansible/ansible.cfg',
  ];
  const file = candidates.find((path) => path && existsSync(path) && statSync(path).isFile());
  const setting =
    file && /^become_plugins[ \t]*[=:][ \t]*(.*?)(?:[ \t]+;.*)?[ \t\r]*$/m.exec(readFileSync(file, 'utf8'))?.[1];
  if (!file || !setting) return DEFAULT_BECOME_PATH;
  return setting
    .split(':')
    .map((path) => (/^[~$]/.test(path) ? path : resolve(dirname(file), path)))
    .join(':');
}
