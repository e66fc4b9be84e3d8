import { BECOME } from './become.ts';
import { CLOUD } from './cloud.ts';
import { COMMANDS, MISSING_SHELL } from './commands.ts';
import { CONNECTION } from './connection.ts';
import { CONTAINERS } from './containers.ts';
import { DATABASES } from './databases.ts';
import { DEVICES } from './devices.ts';
import { FILES } from './files.ts';
import { GIT } from './git.ts';
import { HTTP } from './http.ts';
import { NETWORK } from './network.ts';
import { PACKAGES } from './packages.ts';
import { PLAYBOOK } from './playbook.ts';
import { PYTHON } from './python.ts';
import { RESOURCES } from './resources.ts';
import type { HintRule } from './rule.ts';
import { SERVICES } from './services.ts';
import { TEMPLATES } from './templates.ts';
import { VARIABLES } from './variables.ts';
import { WAITS } from './waits.ts';

/** The first rule that matches gives the hint, so a root cause must come before its symptoms. */
export const HINT_RULES: readonly HintRule[] = [
  // Ansible could not run the module.
  ...VARIABLES,
  ...TEMPLATES,
  ...PLAYBOOK,
  MISSING_SHELL,
  ...BECOME,
  ...CONNECTION,
  ...PYTHON,
  // A fault of the machine or the platform can appear in the error of any module.
  ...RESOURCES,
  ...DEVICES,
  ...CLOUD,
  ...CONTAINERS,
  ...DATABASES,
  ...NETWORK,
  // A module failed.
  ...GIT,
  ...PACKAGES,
  ...SERVICES,
  ...HTTP,
  ...FILES,
  // The most general rules, many of which have only an exit status or a timeout to go by.
  ...COMMANDS,
  ...WAITS,
];
