import type { HintRule } from './rule.ts';

// prettier-ignore
export const RESOURCES: readonly HintRule[] = [
  {
    name: 'disk full', on: 'error', pattern: /(?:\] |: |\(|- )[Nn]o space left on device|You don't have enough free space in|more space needed on the /,
    hint: 'A file system has run out of space or inodes. Run `df -h` and `df -i` on the machine where the task ran. Look at `/tmp`, `/var` and `/boot` as well as the destination.',
  },
  {
    name: 'read-only', on: 'error', pattern: /(?:\] |: )[Rr]ead-only file system/,
    hint: 'The path is on a file system that is mounted read-only. That can be intended, as in a container, or can follow a disk error. Check the mount with `findmnt -T PATH`, and look for errors in `dmesg`.',
  },
  {
    name: 'memory', on: 'error', pattern: /(?:\] |: )Cannot allocate memory|Killed signal terminated program/,
    hint: 'The machine ran out of memory, or the process reached its memory limit. Check with `free -h`, and then add memory or swap, or run fewer jobs at once.',
  },
  {
    name: 'kernel module', on: 'error', pattern: /modprobe: FATAL: Module \S{1,80} not found/,
    hint: 'The running kernel does not have this module. It may have been renamed, or be in a separate package of extra modules. If the kernel has just been upgraded, the host may need a reboot.',
  },
  {
    name: 'port in use', on: 'error', pattern: /(?:\] |: |\()[Aa]ddress already in use|port is already allocated/,
    hint: 'Another process or container is already using that port, perhaps one left by an earlier run. To find it, run `ss -ltnup` as root on the host, or `docker ps` for a container.',
  },
];
