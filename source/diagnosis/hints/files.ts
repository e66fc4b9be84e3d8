import type { HintRule } from './rule.ts';

/** Marks an error about a file that Ansible itself reads on the controller, where `become` has no effect. */
const ON_THE_CONTROLLER = /trying to read the file|lookup plugin|Ansible Controller|via ssh|[Vv]ault password/;

// prettier-ignore
export const FILES: readonly HintRule[] = [
  {
    name: 'release file', on: 'message', pattern: /Could not find or access '(?:[^'\n]{0,200}[/_-])?(?:Debian|Ubuntu|RedHat|CentOS|Rocky|AlmaLinux|Fedora|Amazon|Suse|Archlinux|Alpine|OracleLinux|Darwin)(?:[_-][\w.]{1,20})?\.ya?ml'/i,
    hint: 'The role has no file for this operating system or release, so it probably does not support it. Look for a newer version of the role, or add the file, using one for a similar system as a model.',
  },
  {
    name: 'missing file', on: 'message', pattern: /Could not find or access '/,
    hint: 'Ansible looked for this file on the controller, relative to the role or the playbook, so check the path there. If the file is on the host and the task is `copy` or `unarchive`, add `remote_src: true`.',
  },
  {
    name: 'missing directory', on: 'message', pattern: /Destination directory [^\n]{1,400} does not exist|dest '[^\n]{1,400}' must be an existing dir/,
    hint: 'The destination directory does not exist on the host, and this module does not create it. Create it in an earlier task, with the `file` module and `state: directory`.',
  },
  {
    name: 'content for a folder', on: 'message', pattern: /can not use content with a dir as dest/,
    hint: 'With `content`, `dest` must be the path of a file, but here it is a directory or ends in a slash. Add the file name, or check whether a variable in `dest` is empty.',
  },
  {
    name: 'not writable', on: 'message', pattern: /Destination [^\n]{1,400} not writable/,
    hint: "The task's user is not allowed to write to the destination. Add `become: true`, or choose a path that this user can write to.",
  },
  {
    name: 'file to edit', on: 'message', pattern: /(?:Destination|Path) [^\n]{1,400} does not exist !/,
    hint: 'The file to edit does not exist on the host. Check its path for this system, and that its package is installed. If it is meant to be a new file, add `create: true` to `lineinfile` or `blockinfile`.',
  },
  {
    name: 'absent path', on: 'message', pattern: /\) is absent, cannot continue/,
    hint: 'The path does not exist, and without a suitable `state` the `file` module only changes what is already there. Check the path, or create it with `state: directory` or `state: touch`.',
  },
  {
    name: 'missing source', on: 'message', pattern: /Source '[^\n]{1,400}' does not exist|Source \/[^\n]{1,400} not found|^(?:Task failed: Module failed: )?[Ff]ile not found: [/~]/,
    hint: 'The module looked for this path on the host, not on the controller, and did not find it. Check the task that should have created it. In check mode, earlier tasks do not really create files.',
  },
  {
    name: 'link target', on: 'message', pattern: /src file does not exist, use ["']force=yes/,
    hint: 'The target of the link does not exist. `src` is the target and `dest` is the link, so check that they are not swapped. A relative `src` is relative to the directory that holds the link.',
  },
  {
    name: 'link in the way', on: 'message', pattern: /refusing to convert (?:from|between) \w+ (?:to|and) (?:sym)?link/,
    hint: 'A real file or directory already exists where the link should go. Check that `src` (the target) and `dest` (the link) are not swapped. If they are right, move the existing one out of the way first.',
  },
  {
    name: 'unknown owner', on: 'error', pattern: /ch(?:own|grp) failed: failed to look up (?:user|group)|ch(?:own|grp): invalid (?:user|group)/,
    hint: 'That user or group does not exist on the host. Check its spelling. Create it in an earlier task with the `user` or `group` module, or first install the package that creates it.',
  },
  {
    name: 'unknown group', on: 'message', pattern: /(?:^|: )Group \S{1,100} does not exist$/m,
    hint: 'That group does not exist on the host. Create it first with the `group` module, or install the package that creates it. Names differ between systems: Debian has `sudo` where Red Hat has `wheel`.',
  },
  {
    name: 'user in use', on: 'error', pattern: /user(?:mod|del): user \S{1,100} is currently used by process/,
    hint: 'A user cannot be removed, or get a new UID or home, while it has running processes. List them with `ps -u USER`, and see whether they can be stopped. If Ansible logs in as that user, use another.',
  },
  {
    name: 'archive', on: 'message', pattern: /Failed to find handler for "/,
    hint: 'Either the host lacks the tool to unpack this file, such as `unzip` or GNU `tar`, or the file is not an archive. Run `file` on it, because a failed download may have saved an HTML error page.',
  },
  {
    name: 'not an archive', on: 'error', pattern: /gzip: stdin: not in gzip format|This does not look like a tar archive|cannot find zipfile directory/,
    hint: 'The file is not the kind of archive that the command expected. Run `file` on it to see what it is. A download may have been cut short, or have saved an HTML error page.',
  },
  {
    name: 'checksum', on: 'message', pattern: /The checksum for [^\n]{1,400} did not match/,
    hint: 'The download does not match `checksum`. Check whether the version was changed without its checksum. If not, the file may be corrupt or tampered with, so do not trust it until you know why.',
  },
  {
    name: 'validation', on: 'message', pattern: /(?:^|: )failed to validate(?:$|:)/m,
    hint: "The `validate` command rejected the new content, so the file on the host was not changed. The reason is in the result's `stderr` or `stdout`, where the path is that of a temporary copy.",
  },
  {
    name: 'working directory', on: 'message', pattern: /Unable to change directory before execution/,
    hint: "The directory in `chdir` does not exist on the host, or the task's user is not allowed to enter it. Check the path, and the task that should have created it.",
  },
  {
    name: 'required program', on: 'message', pattern: /Failed to find required executable/,
    hint: 'The module needs this program on the host, and did not find it in the directories that the message lists. Install it in an earlier task, or add its directory to `PATH` with `environment`.',
  },
  {
    name: 'not executable', on: 'message', pattern: /\[Errno 13\] |Error executing command/,
    when: ({ data }) => data.rc === 13 && data.cmd !== undefined,
    hint: "The task's user is not allowed to run this program. Check that the file has execute permission, and that its file system is not mounted with `noexec`.",
  },
  {
    name: 'permission', on: 'error', pattern: /\[Errno 13\] Permission denied|(?:['’]|\/[\w.-]{1,100}|useradd|groupadd): [Pp]ermission denied(?! \(|, please)/,
    unless: ON_THE_CONTROLLER, when: ({ data }) => data.rc !== 126,
    hint: "The task's user does not have permission for that path. Check `become` and `become_user`. On the host, `namei -l` with the path shows its permissions and those of each directory above it.",
  },
  {
    name: 'not permitted', on: 'message', pattern: /\[Errno 1\] Operation not permitted/,
    hint: "This operation usually needs root, so check `become`. If the task already runs as root, the cause may be a container's restrictions, a network mount, or an immutable file (see `lsattr`).",
  },
];
