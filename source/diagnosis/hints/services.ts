import type { HintRule } from './rule.ts';

// prettier-ignore
export const SERVICES: readonly HintRule[] = [
  {
    name: 'no systemd', on: 'error', pattern: /System has not been booted with systemd|Failed to get D-Bus connection|Failed to connect to bus/,
    hint: "systemctl cannot reach systemd, which usually does not run in a container. For a user's own services, that user needs a session and XDG_RUNTIME_DIR.",
  },
  {
    name: 'service needs root', on: 'error', pattern: /Interactive authentication required/,
    hint: "This user may not manage the system's services or settings. Add become: true.",
  },
  {
    name: 'missing service', on: 'error', pattern: /Could not find the requested service|Unit \S{1,200}\.service not found/,
    hint: 'The package that brings the service is not installed, or the service has another name here. Under --check, an earlier install has not happened.',
  },
  {
    name: 'failed service', on: 'error', pattern: /Job for \S{1,200} failed/,
    hint: "The reason is in that host's journal. Run journalctl -u there, with the service's name.",
  },
  {
    name: 'sysctl key', on: 'error', pattern: /sysctl: cannot stat \/proc\/sys\//,
    hint: 'The kernel has no such setting. Some exist only once their module is loaded, as with br_netfilter. The key may also be on an old line of the sysctl file.',
  },
];
