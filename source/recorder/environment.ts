import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { isFolder } from '../sources/disk/folder.ts';
import { digestKeyFile } from '../sources/disk/own-store.ts';
import { byteString, type Inheritance } from './inheritance.ts';

type Environment = Inheritance['environment'];

const DEFAULT_BECOME_PATH = `${process.env.ANSIBLE_HOME ?? '~/.ansible'}/plugins/become:/usr/share/ansible/plugins/become`;

/** The settings that playbill passes to the plugin. python/lib/playbill_recorder/process.py reads them. */
export interface PluginSettings {
  /** The recording's folder, into which the plugin writes its events. */
  folder: string;
  /** Whether to keep only the parts of a result that Ansible prints. */
  keepsOnlyPrinted: boolean;
  /** With `--resume`, the file that lists the handlers to notify. */
  resumeFile?: string;
}

/**
 * Adds the variables that make Ansible load the plugin from the folder `home`. python/become/playbill_loader.py removes
 * them again.
 */
export function withPlugin(environment: Environment, home: string, settings: PluginSettings): Partial<Environment> {
  const own = environment.ANSIBLE_BECOME_PLUGINS;
  // The plugin compares its environment with these digests, to find the variables that a wrapper script has set.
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

/**
 * The become plugin path from ansible.cfg, or Ansible's default. ANSIBLE_BECOME_PLUGINS overrides that setting, so the
 * variable has to repeat it. The plugin restores the setting, but an ad-hoc command never loads the plugin.
 */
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
