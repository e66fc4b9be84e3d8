import type { HintRule } from './rule.ts';

// prettier-ignore
export const RESOURCES: readonly HintRule[] = [
  {
    name: 'disk full', on: 'error', pattern: /(?:\] |: |\(|- )[Nn]o space left on device|You don't have enough free space in|more space needed on the /,
    hint: 'A file system is full, or has run out of inodes. Check df -h and df -i, also for /tmp, /var and /boot.',
  },
  {
    name: 'read-only', on: 'error', pattern: /(?:\] |: )[Rr]ead-only file system/,
    hint: 'That place is mounted read-only: by design in a container or an immutable system, or after disk errors. Check with findmnt and dmesg.',
  },
  {
    name: 'memory', on: 'error', pattern: /(?:\] |: )Cannot allocate memory|Killed signal terminated program/,
    hint: 'The machine or the process ran out of memory. Give it more memory or swap, or run fewer things at once.',
  },
  {
    name: 'kernel module', on: 'error', pattern: /modprobe: FATAL: Module \S{1,80} not found/,
    hint: 'The running kernel has no such module. It was renamed, is in a package of extra modules, or the kernel was upgraded without a reboot.',
  },
  {
    name: 'port in use', on: 'error', pattern: /(?:\] |: |\()[Aa]ddress already in use|port is already allocated/,
    hint: 'Another process or container has that port, perhaps from an earlier run. Find it with ss -ltnp on the host.',
  },
];
