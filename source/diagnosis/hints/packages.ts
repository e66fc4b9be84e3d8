import { NOT_STARTED, missingProgram } from './commands.ts';
import { lastErrorMatches, type HintRule } from './rule.ts';

// prettier-ignore
export const PACKAGES: readonly HintRule[] = [
  {
    name: 'packages need root', on: 'error', pattern: /lock[^\n]{0,80}\(13: Permission denied\)|, are you root\?|You need to be root to perform|has to be run with superuser privileges|requires superuser privilege/,
    hint: 'Only root can install or remove packages. Add `become: true` to the task or the play.',
  },
  {
    name: 'package lock', on: 'error', pattern: /Could not get lock \/\S{0,100}\/(?:dpkg|apt)\/|dpkg (?:frontend lock|status database) (?:is|was) locked by another|yum lockfile is held by another process/,
    hint: "Another package manager is running, often an automatic update on a new machine. Run again later, or raise the module's `lock_timeout`. Do not delete the lock file, as that can corrupt packages.",
  },
  {
    name: 'apt lock', on: 'message', pattern: /Failed to lock apt for exclusive operation/,
    hint: 'apt could not take its lock. If the task does not run as root, add `become: true`. Otherwise another apt process is probably running, so wait for it to finish and run again.',
  },
  {
    name: 'file conflict', on: 'cause', pattern: /trying to overwrite '[^\n]{1,300}which is also in package|conflicts with file from package/,
    when: lastErrorMatches(/dpkg|overwrite|conflicts with/),
    hint: 'Two packages contain the same file, often because the distribution and a vendor both package the same program. The message names both. Decide which one this host should have, and install only that one.',
  },
  {
    name: 'package script', on: 'cause', pattern: /(?:pre|post)-(?:installation|removal) script (?:subprocess )?returned error/,
    when: lastErrorMatches(/dpkg|script/),
    hint: "A package's own install or removal script failed. The reason is in the output, just above dpkg's error. Check which package it names, because apt also retries any that an earlier install left unfinished.",
  },
  {
    name: 'apt key', on: 'cause', pattern: /\b(?:NO_PUBKEY|EXPKEYSIG)\b/,
    when: lastErrorMatches(/NO_PUBKEY|EXPKEYSIG|is not signed/),
    hint: "The signing key of an apt repository is missing or has expired. Get the current key from the repository's vendor, and check that the source's `signed-by` option points to it.",
  },
  {
    name: 'apt release', on: 'error', pattern: /(?:does not have|no longer has) a Release file/,
    hint: 'The repository has no packages for this OS release, which may be too new, too old or misspelt. Correct or remove its entry in `/etc/apt/sources.list` or `/etc/apt/sources.list.d` on the host.',
  },
  {
    name: 'apt duplicate', on: 'error', pattern: /Conflicting values set for option Signed-By/,
    hint: 'The same repository is listed twice with different `signed-by` keys, often because an older version of a role added it too. Look in `/etc/apt/sources.list.d` on the host, and keep only one entry.',
  },
  {
    name: 'apt clock', on: 'error', pattern: /Release file for \S{1,300} is not valid yet/,
    hint: "The repository's index is dated in the future, which usually means that the host's clock is behind. Check it with `date`, correct it, and then update the apt cache again.",
  },
  {
    name: 'apt-key', on: 'message', pattern: /Failed to find required executable "?apt-key/,
    hint: 'Recent Debian and Ubuntu releases do not have `apt-key`. Save the key in `/etc/apt/keyrings` and refer to it with `signed-by`, or use the `deb822_repository` module (ansible-core 2.15 or later).',
  },
  {
    name: 'apt cache', on: 'message', pattern: /Failed to update apt cache/,
    hint: "One of the host's apt repositories is broken or unreachable, and it may have nothing to do with this task. Run `apt-get update` on the host to see which one.",
  },
  {
    name: 'stale apt list', on: 'error', pattern: /Failed to fetch \S{1,400}\.deb +404/,
    hint: "The host's package list is out of date, and names a version that the mirror has dropped. Add `update_cache: true` to the `apt` task, or run `apt-get update` first.",
  },
  {
    name: 'apt dependencies', on: 'error', pattern: /packages have unmet dependencies|you have held broken packages|Dependency is not satisfiable/,
    hint: 'apt cannot find package versions that work together. Update the cache, and then look for a held package (`apt-mark showhold`), a pinned version, or a repository that is meant for another release.',
  },
  {
    name: 'dnf dependencies', on: 'cause', pattern: /Depsolve [Ee]rror|nothing provides \S{1,200}[^\n]{0,80} needed by|You could try using --skip-broken/,
    when: lastErrorMatches(/Depsolve|Problem|nothing provides|skip-broken/),
    hint: 'A dependency of the package is missing or conflicts with another, and the message names it. Check with `dnf repolist` that the repositories it needs, such as EPEL, are enabled and match this release.',
  },
  {
    name: 'rpm key', on: 'error', pattern: /Failed to validate GPG signature for|GPG check FAILED|Public key for \S{1,300} is not installed/,
    hint: "The package is unsigned, or the host does not have the key that signed it. Import the vendor's current key in an earlier task, with the `rpm_key` module.",
  },
  {
    name: 'rpm repository', on: 'error', pattern: /Failed to download metadata for repo|Cannot find a valid baseurl for repo|repomd\.xml: \[Errno/,
    unless: /GPG/,
    hint: "The repository is unreachable, or has no packages for this OS release. Check its URL in `/etc/yum.repos.d`, the host's proxy settings and, on RHEL, its subscription.",
  },
  {
    name: 'missing package', on: 'error', pattern: /No package matching '|No package \S{1,200} available|E: Unable to locate package|has no installation candidate|no available installation candidate for|Unable to find a match: /,
    hint: "None of the host's repositories offers that package. Check its name and version for this distribution, and whether it needs another repository. If the package list may be old, add `update_cache: true`.",
  },
  {
    name: 'no apt', on: 'message', pattern: NOT_STARTED,
    when: (failure) => missingProgram(failure) === 'apt-get',
    hint: "This host has no `apt-get`, so it is probably not Debian or Ubuntu. Use the `package` module, or limit the task with `when: ansible_facts.os_family == 'Debian'`.",
  },
  {
    name: 'no dnf', on: 'message', pattern: /Could not detect which major revision of (?:yum|dnf) is in use/,
    hint: "Ansible did not detect yum or dnf as this host's package manager. If the host has another one, use the `package` module, or limit the task with `when: ansible_facts.os_family == 'RedHat'`.",
  },
  {
    name: 'managed python', on: 'cause', pattern: /externally-managed-environment/,
    when: lastErrorMatches(/externally|pip|PEP 668/),
    hint: "This system does not let pip install into the system Python, because that can break the system's own tools. Give the `pip` module a `virtualenv`, or install the distribution's package instead.",
  },
  {
    name: 'pip uninstall', on: 'error', pattern: /It is a distutils installed project|RECORD file not found|no RECORD file was found/,
    hint: "pip tried to replace a Python package that it did not install, usually one from the distribution. Install into a virtual environment instead, with the `pip` module's `virtualenv` option.",
  },
  {
    name: 'pip version', on: 'error', pattern: /No matching distribution found for|requires a different Python: /,
    hint: "pip found no release of this package that it can use. Check the name and version, that this version supports the host's Python, and that the host can reach the package index.",
  },
  {
    name: 'build headers', on: 'cause', pattern: /fatal error: [\w/.-]{1,80}\.h: No such file/,
    when: lastErrorMatches(/\.h: |gcc|wheel|make|setup\.py/),
    hint: 'Something is being compiled from source, and a C header file is missing. Install the `-dev` or `-devel` package that provides it. For example, on Debian `Python.h` comes with `python3-dev`.',
  },
];
