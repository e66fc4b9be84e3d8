import { NOT_STARTED, programOf } from './commands.ts';
import { endsIn, type HintRule } from './rule.ts';

// prettier-ignore
export const PACKAGES: readonly HintRule[] = [
  {
    name: 'packages need root', on: 'error', pattern: /lock[^\n]{0,80}\(13: Permission denied\)|, are you root\?|You need to be root to perform|has to be run with superuser privileges|requires superuser privilege/,
    hint: 'Only root may manage packages. Add become: true to the task or the play.',
  },
  {
    name: 'package lock', on: 'error', pattern: /Could not get lock \/\S{0,100}\/(?:dpkg|apt)\/|dpkg (?:frontend lock|status database) (?:is|was) locked by another|yum lockfile is held by another process/,
    hint: "Another package manager is running, often an automatic update on a new machine. Run again later, or raise the module's lock_timeout.",
  },
  {
    name: 'apt lock', on: 'message', pattern: /Failed to lock apt for exclusive operation/,
    hint: 'apt could not take its lock. Either the task does not run as root and needs become: true, or another apt is running and you can try again later.',
  },
  {
    name: 'file conflict', on: 'cause', pattern: /trying to overwrite '[^\n]{1,300}which is also in package|conflicts with file from package/,
    when: endsIn(/dpkg|overwrite|conflicts with/),
    hint: "Two packages hold the same file, often the distribution's and a vendor's build of one program. Decide on one of them.",
  },
  {
    name: 'package script', on: 'cause', pattern: /(?:pre|post)-(?:installation|removal) script (?:subprocess )?returned error/,
    when: endsIn(/dpkg|script/),
    hint: "A package's own script failed, and its reason stands just above dpkg's error. The package may be one that an earlier install left unfinished.",
  },
  {
    name: 'apt key', on: 'cause', pattern: /\b(?:NO_PUBKEY|EXPKEYSIG)\b/,
    when: endsIn(/NO_PUBKEY|EXPKEYSIG|is not signed/),
    hint: "A repository's signing key is missing or has expired. Fetch the current one from its vendor, and check the signed-by path of the source.",
  },
  {
    name: 'apt release', on: 'error', pattern: /(?:does not have|no longer has) a Release file/,
    hint: "That repository has nothing for this release, which is too new, too old or misspelt. Correct or remove it in the host's apt sources.",
  },
  {
    name: 'apt duplicate', on: 'error', pattern: /Conflicting values set for option Signed-By/,
    hint: 'One repository is listed twice with different keys, often by an older version of the role. Keep one entry in /etc/apt/sources.list.d.',
  },
  {
    name: 'apt clock', on: 'error', pattern: /Release file for \S{1,300} is not valid yet/,
    hint: "The host's clock is behind. Set its time, and then update the cache again.",
  },
  {
    name: 'apt-key', on: 'message', pattern: /Failed to find required executable "?apt-key/,
    hint: 'New Debian and Ubuntu releases have no apt-key. Put the key in /etc/apt/keyrings and name it with signed-by, or use deb822_repository.',
  },
  {
    name: 'apt cache', on: 'message', pattern: /Failed to update apt cache/,
    hint: "One of the host's repositories is broken or out of reach, perhaps not this task's. Run apt-get update there to see which.",
  },
  {
    name: 'stale apt list', on: 'error', pattern: /Failed to fetch \S{1,400}\.deb +404/,
    hint: "The host's package list names a version that the mirror no longer has. Update the list first, as the apt module does with update_cache: true.",
  },
  {
    name: 'apt dependencies', on: 'error', pattern: /packages have unmet dependencies|you have held broken packages|Dependency is not satisfiable/,
    hint: 'The versions on offer do not fit together. Look for a pinned or held package, a stale list, or a repository meant for another release.',
  },
  {
    name: 'dnf dependencies', on: 'cause', pattern: /Depsolve [Ee]rror|nothing provides \S{1,200}[^\n]{0,80} needed by|You could try using --skip-broken/,
    when: endsIn(/Depsolve|Problem|nothing provides|skip-broken/),
    hint: 'A dependency is missing or in conflict, and the message names it. Check that the repositories which the package needs are enabled, and are for this release.',
  },
  {
    name: 'rpm key', on: 'error', pattern: /Failed to validate GPG signature for|GPG check FAILED|Public key for \S{1,300} is not installed/,
    hint: "The package is unsigned, or the host lacks the key that signed it. Import the vendor's current key with the rpm_key module first.",
  },
  {
    name: 'rpm repository', on: 'error', pattern: /Failed to download metadata for repo|Cannot find a valid baseurl for repo|repomd\.xml: \[Errno/,
    unless: /GPG/,
    hint: "That repository is out of reach, or has nothing for this release. Check its URL in /etc/yum.repos.d, and the host's proxy and subscription.",
  },
  {
    name: 'missing package', on: 'error', pattern: /No package matching '|No package \S{1,200} available|E: Unable to locate package|has no installation candidate|no available installation candidate for|Unable to find a match: /,
    hint: 'No enabled repository offers that package. Check its name and version for this system, add any repository that it needs, and update the package list.',
  },
  {
    name: 'no apt', on: 'message', pattern: NOT_STARTED,
    when: (failure) => programOf(failure) === 'apt-get',
    hint: 'This host has no apt, so it is probably not Debian or Ubuntu. Use the package module, or limit the task with a `when` on the os_family fact.',
  },
  {
    name: 'no dnf', on: 'message', pattern: /Could not detect which major revision of (?:yum|dnf) is in use/,
    hint: "Ansible found neither yum nor dnf as this host's package manager. Use the package module, or limit the task with a `when` on the os_family fact.",
  },
  {
    name: 'managed python', on: 'cause', pattern: /externally-managed-environment/,
    when: endsIn(/externally|pip|PEP 668/),
    hint: "This system keeps pip out of its own Python. Give the pip module a virtualenv, or install the distribution's package.",
  },
  {
    name: 'pip uninstall', on: 'error', pattern: /It is a distutils installed project|RECORD file not found|no RECORD file was found/,
    hint: 'pip wants to replace a package that the distribution installed. Install into a virtualenv instead.',
  },
  {
    name: 'pip version', on: 'error', pattern: /No matching distribution found for|requires a different Python: /,
    hint: "pip found no release that fits this name, this version and the host's Python. Check all three, and that the host can reach the package index.",
  },
  {
    name: 'build headers', on: 'cause', pattern: /fatal error: [\w/.-]{1,80}\.h: No such file/,
    when: endsIn(/\.h: |gcc|wheel|make|setup\.py/),
    hint: "Something is being built from source, and a header file is missing. If the header is a library's, install that library's -dev or -devel package.",
  },
];
