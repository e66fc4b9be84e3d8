import type { HintRule } from './rule.ts';

/** become has no effect on what Ansible itself reads. */
const ON_THE_CONTROLLER = /trying to read the file|lookup plugin|Ansible Controller|via ssh|[Vv]ault password/;

// prettier-ignore
export const FILES: readonly HintRule[] = [
  {
    name: 'release file', on: 'message', pattern: /Could not find or access '(?:[^'\n]{0,200}[/_-])?(?:Debian|Ubuntu|RedHat|CentOS|Rocky|AlmaLinux|Fedora|Amazon|Suse|Archlinux|Alpine|OracleLinux|Darwin)(?:[_-][\w.]{1,20})?\.ya?ml'/i,
    hint: 'The role has no file for this system or release, so it probably does not support it. Look for a newer version of the role, or add the file.',
  },
  {
    name: 'missing file', on: 'message', pattern: /Could not find or access '/,
    hint: 'Ansible looks for this file on the controller, relative to the role or the playbook. If a copy or unarchive task means a file on the host, add remote_src: true.',
  },
  {
    name: 'missing directory', on: 'message', pattern: /Destination directory [^\n]{1,400} does not exist|dest '[^\n]{1,400}' must be an existing dir/,
    hint: 'Create the directory first, with the file module and state: directory.',
  },
  {
    name: 'content for a folder', on: 'message', pattern: /can not use content with a dir as dest/,
    hint: 'dest is a directory on the host, or ends in a slash, and content needs the path of a file. Check for an empty variable in it.',
  },
  {
    name: 'not writable', on: 'message', pattern: /Destination [^\n]{1,400} not writable/,
    hint: 'The user that the task runs as cannot write there. Add become: true, or choose another place.',
  },
  {
    name: 'file to edit', on: 'message', pattern: /(?:Destination|Path) [^\n]{1,400} does not exist !/,
    hint: 'The file to edit is not on the host. Check its path on this system, and that its package is installed. With create: true, lineinfile and blockinfile make the file.',
  },
  {
    name: 'absent path', on: 'message', pattern: /\) is absent, cannot continue/,
    hint: 'The file module creates nothing unless state is directory, touch or a link. Set one of those, or check the path.',
  },
  {
    name: 'missing source', on: 'message', pattern: /Source '[^\n]{1,400}' does not exist|Source \/[^\n]{1,400} not found|^(?:Task failed: Module failed: )?[Ff]ile not found: [/~]/,
    hint: 'This path is looked for on the host, not on the controller. Check the task that should have made it, which --check may have skipped.',
  },
  {
    name: 'link target', on: 'message', pattern: /src file does not exist, use ["']force=yes/,
    hint: "src is what the link points to, and dest is the link. Check that they are not swapped; a relative src starts from the link's folder.",
  },
  {
    name: 'link in the way', on: 'message', pattern: /refusing to convert (?:from|between) \w+ (?:to|and) (?:sym)?link/,
    hint: 'A real file or directory stands where the link should go. Check that src and dest are not swapped, or move it aside first.',
  },
  {
    name: 'unknown owner', on: 'error', pattern: /ch(?:own|grp) failed: failed to look up (?:user|group)|ch(?:own|grp): invalid (?:user|group)/,
    hint: 'That user or group does not exist on the host yet. Create it, or install the package that brings it, in an earlier task.',
  },
  {
    name: 'unknown group', on: 'message', pattern: /(?:^|: )Group \S{1,100} does not exist$/m,
    hint: 'Create the group first with the group module, or install its package. Names differ between systems, as sudo and wheel do.',
  },
  {
    name: 'user in use', on: 'error', pattern: /user(?:mod|del): user \S{1,100} is currently used by process/,
    hint: "A user's id or home cannot change while it has processes, and Ansible's own login counts. Stop them, or connect as another user.",
  },
  {
    name: 'archive', on: 'message', pattern: /Failed to find handler for "/,
    hint: 'Either the host lacks unzip, GNU tar or the decompressor, or the file is not an archive. A download may have saved an error page, which the `file` command shows.',
  },
  {
    name: 'not an archive', on: 'error', pattern: /gzip: stdin: not in gzip format|This does not look like a tar archive|cannot find zipfile directory/,
    hint: 'The file is not the kind of archive that was expected. A download may have been cut short or have saved an error page, which the `file` command shows.',
  },
  {
    name: 'checksum', on: 'message', pattern: /The checksum for [^\n]{1,400} did not match/,
    hint: 'The download is not the expected file. The version may have changed without its checksum; otherwise find out why before you trust it.',
  },
  {
    name: 'validation', on: 'message', pattern: /(?:^|: )failed to validate(?:$|:)/m,
    hint: 'The validate command rejected the new content, so the file was left as it was. Its output has the reason; paths in it name a temporary copy.',
  },
  {
    name: 'working directory', on: 'message', pattern: /Unable to change directory before execution/,
    hint: 'The chdir folder is missing on the host, or this user may not enter it. Check the task that should have made it.',
  },
  {
    name: 'required program', on: 'message', pattern: /Failed to find required executable/,
    hint: 'The module needs this program on the host, and did not find it in the folders that the message lists. Install it in an earlier task.',
  },
  {
    name: 'not executable', on: 'message', pattern: /\[Errno 13\] |Error executing command/,
    when: ({ data }) => data.rc === 13 && data.cmd !== undefined,
    hint: 'The program could not be started. Check its execute permission, and that its file system is not mounted noexec.',
  },
  {
    name: 'permission', on: 'error', pattern: /\[Errno 13\] Permission denied|(?:['’]|\/[\w.-]{1,100}|useradd|groupadd): [Pp]ermission denied(?! \(|, please)/,
    unless: ON_THE_CONTROLLER, when: ({ data }) => data.rc !== 126,
    hint: 'The user that the task runs as may not use that path. Check become and become_user, and the permissions of the path and of the folders above it.',
  },
  {
    name: 'not permitted', on: 'message', pattern: /\[Errno 1\] Operation not permitted/,
    hint: 'This usually needs root, so check become. If the task is root already, a container, a network mount or an immutable flag may forbid it.',
  },
];
