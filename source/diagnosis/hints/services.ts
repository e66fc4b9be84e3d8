import type { HintRule } from './rule.ts';

// prettier-ignore
export const SERVICES: readonly HintRule[] = [
  {
    name: 'no systemd', on: 'error', pattern: /System has not been booted with systemd|Failed to get D-Bus connection|Failed to connect to bus/,
    hint: "`systemctl` cannot reach systemd, which does not run in most containers. If the task manages a user's own service (`scope: user`), that user needs a login session and `XDG_RUNTIME_DIR` must be set.",
  },
  {
    name: 'service needs root', on: 'error', pattern: /Interactive authentication required/,
    hint: "The task's user is not allowed to manage system services or settings. Add `become: true` to the task or the play.",
  },
  {
    name: 'missing service', on: 'error', pattern: /Could not find the requested service|Unit \S{1,200}\.service not found/,
    hint: 'The host has no service of that name. Check that its package is installed, and what the service is called on this distribution. In check mode, earlier tasks do not really install packages.',
  },
  {
    name: 'failed service', on: 'error', pattern: /Job for \S{1,200} failed/,
    hint: "systemd could not start, stop or reload the service, and the reason is in the host's journal. Run `systemctl status NAME` and `journalctl -u NAME` there, with the name of the service.",
  },
  {
    name: 'sysctl key', on: 'error', pattern: /sysctl: cannot stat \/proc\/sys\//,
    hint: 'The kernel has no such setting. Some exist only after a kernel module is loaded, such as `br_netfilter` for `net.bridge.*`. If the task does not set this key, look for an old line in the sysctl file.',
  },
];
