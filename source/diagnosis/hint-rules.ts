/** What a rule is tried on. */
export type HintInput =
  /** The words of Ansible or of a module. A command's output can quote the same words and mean something else. */
  | 'message'
  /** The whole cause, with any output. */
  | 'cause'
  /** The cause, the loop's item and the command. */
  | 'anywhere'
  /** A command's exit status, as `rc 127`. */
  | 'status';

export interface HintRule {
  name: string;
  on: HintInput;
  pattern: RegExp;
  /** What the error usually means, and what to try. It is plain text that is also valid as Markdown. */
  hint: string;
}

/** The first rule that matches gives the hint, so a root cause stands before its symptoms. */
// prettier-ignore
export const HINT_RULES: readonly HintRule[] = [
  {
    name: 'omit', on: 'anywhere', pattern: /__omit_place_holder__/,
    hint: 'An omit became text, because it was in a list, a loop or a string. It works only as a whole module argument: leave the item out with a filter or a when.',
  },

  // Variables and conditions
  {
    name: 'missing fact', on: 'message', pattern: /(?:'ansible_(?!host|user|port|ssh|become|connection|python_interpreter)\w+'|'ansible_hostname'|'ansible_user_\w+') is undefined/,
    hint: 'Facts were probably not gathered for this host. Check gather_facts, and whether --tags or --limit left the gathering out.',
  },
  {
    name: 'undefined variable', on: 'message', pattern: /'\w+' is undefined/,
    hint: 'The name is misspelt, or whatever sets it did not run for this host. Check group_vars, host_vars and skipped tasks, or give it a default.',
  },
  {
    name: 'missing attribute', on: 'message', pattern: /(?:'[\w. ]+ object'|object of type '\w+') has no attribute '/,
    hint: 'The variable exists but lacks that key. The key is misspelt, or the task that registered the variable was skipped: print it with debug.',
  },
  {
    name: 'conditional', on: 'message', pattern: /Conditionals must have a boolean result/,
    hint: 'From ansible-core 2.19 a string or a list is not true or false. Compare it, test its length, or use the bool filter.',
  },

  // Becoming another user
  {
    name: 'sudo password', on: 'message', pattern: /Missing sudo password|sudo: a password is required/,
    hint: 'sudo wants a password for this user. Run with -K, or allow the user NOPASSWD in sudoers.',
  },
  {
    name: 'become timeout', on: 'message', pattern: /waiting for privilege escalation (?:password )?prompt|Timed out waiting for become success/,
    hint: 'sudo or the link was too slow, or become_method does not suit this host. Raise the timeout with -T, and try sudo there yourself.',
  },
  {
    name: 'unprivileged become', on: 'message', pattern: /Failed to set permissions on the temporary files/,
    hint: 'Ansible cannot share its files with the become_user. Install the acl package on the host, or turn pipelining on.',
  },

  // Reaching the host
  {
    name: 'ssh login', on: 'message', pattern: /(?:via|over) ssh: [^]*Permission denied \(publickey/,
    hint: 'The host did not accept this user and key. Check ansible_user, and that the key is in your agent or given with --private-key.',
  },
  {
    name: 'host key', on: 'message', pattern: /(?:via|over) ssh: [^]*Host key verification failed|Host Key checking is enabled and sshpass/,
    hint: "The host's key is not in known_hosts, or has changed. Verify it, then add it, or remove the old one with ssh-keygen -R.",
  },
  {
    name: 'ssh connection', on: 'message', pattern: /(?:via|over) ssh: [^]*ssh: connect to host \S+ port \d+: (?:No route|Network is unreachable|Connection refused|\w+ timed out)/,
    hint: 'Nothing answered on the ssh port. The host is down or still starting, or its address, port or firewall is wrong.',
  },
  {
    name: 'host name', on: 'message', pattern: /(?:via|over) ssh: [^]*Could not resolve hostname/,
    hint: 'The controller cannot look this name up. Check its spelling in the inventory, or set ansible_host to its address.',
  },
  {
    name: 'winrm', on: 'message', pattern: /Max retries exceeded with url: \/wsman/,
    hint: 'WinRM could not be reached, and the end of the message says why. Check the listener, the port (5985 or 5986), the firewall and the certificate.',
  },
  {
    name: 'temporary directory', on: 'message', pattern: /Failed to create temporary directory/,
    hint: 'With a container, it is often not running. Otherwise the disk is full or remote_tmp is not writable. Run with -vvv to see which.',
  },

  // Python on the host
  {
    name: 'interpreter', on: 'message', pattern: /you probably need to set the interpreter|The module interpreter '.*' was not found|python[\d.]*: (?:command )?not found/,
    hint: 'The host has no Python at that path. Set ansible_python_interpreter to one that it has, or install Python with the raw module.',
  },
  {
    name: 'old python', on: 'message', pattern: /future feature annotations is not defined/,
    hint: "The host's Python is 3.6 or older, and ansible-core 2.17 and later need a newer one. Install one and set ansible_python_interpreter, or use 2.16.",
  },
  {
    name: 'old ansible', on: 'message', pattern: /No module named '?ansible\.module_utils\.six\.moves/,
    hint: 'This Ansible is too old for Python 3.12 and later. Upgrade Ansible; installing six does not help.',
  },
  {
    name: 'python library', on: 'message', pattern: /Failed to import the required Python library/,
    hint: 'Install the library for the Python and on the machine that the message names, or set ansible_python_interpreter to a Python that has it.',
  },

  // Loading the playbook
  {
    name: 'unknown module', on: 'message', pattern: /couldn't resolve module\/action|no (?:module\/)?action detected in task/,
    hint: 'The name is misspelt, its collection is not installed, or this Ansible is too old for it. Check with ansible-galaxy collection list.',
  },
  {
    name: 'removed include', on: 'message', pattern: /ansible\.builtin\.include'? (?:action plugin )?has been removed/,
    hint: 'Write import_tasks for a fixed file, or include_tasks where there is a loop or the name depends on the host.',
  },
  {
    name: 'removed yaml callback', on: 'message', pattern: /community\.general\.yaml'? (?:callback plugin )?has been removed/,
    hint: 'In ansible.cfg, replace stdout_callback = yaml with callback_result_format = yaml.',
  },
  {
    name: 'yaml syntax', on: 'message', pattern: /Syntax Error while loading YAML|YAML parsing failed/,
    hint: 'Check the indentation and quotes at that line and just above it. A value that starts with {{ or holds a colon and a space needs quotes.',
  },
  {
    name: 'vault', on: 'message', pattern: /Attempting to decrypt but no vault secrets found/,
    hint: 'Give --ask-vault-pass or --vault-password-file. An encrypted file in group_vars is read even if no task uses it.',
  },
  {
    name: 'missing role', on: 'message', pattern: /the role '.*' was not found in /i,
    hint: 'Install it with ansible-galaxy, or put it in a roles folder beside the playbook or on roles_path.',
  },
  {
    name: 'missing handler', on: 'message', pattern: /The requested handler '.*' was not found/,
    hint: "The text after notify must equal a handler's name or its listen, capitals included.",
  },
  {
    name: 'no hosts', on: 'message', pattern: /Could not match supplied host pattern|leaves us with no hosts to target|provided hosts list is empty/,
    hint: 'The inventory was not given, did not load, or lacks that name. Check -i, and list it with ansible-inventory --graph.',
  },
  {
    name: 'dead worker', on: 'message', pattern: /A worker was found in a dead state/,
    hint: "One of Ansible's own processes died on the controller. It may have run out of memory, so try fewer forks; on macOS, forking itself can crash.",
  },

  // Modules
  {
    name: 'module option', on: 'message', pattern: /Unsupported parameters for \(/,
    hint: "The option is misspelt, is newer than the installed module, or is a task's keyword that is indented too far.",
  },
  {
    name: 'missing file', on: 'message', pattern: /Could not find or access '[^]*on the Ansible Controller/,
    hint: 'The file is looked for on the controller, relative to the role or the playbook. For a file that is on the host, copy and unarchive take remote_src.',
  },
  {
    name: 'missing directory', on: 'message', pattern: /Destination directory .* does not exist/,
    hint: 'Create the directory first, with the file module and state: directory.',
  },
  {
    name: 'not writable', on: 'message', pattern: /Destination .* (?:is )?not writable/,
    hint: 'The user that the task runs as cannot write there. Add become: true, or choose another place.',
  },
  {
    name: 'dpkg lock', on: 'cause', pattern: /Could not get lock \/var\/lib\/(?:dpkg|apt)/,
    hint: "Another apt is running, often unattended-upgrades on a new machine. Run again later, or raise the apt module's lock_timeout.",
  },
  {
    name: 'missing package', on: 'message', pattern: /No package matching |No package \S+ available/,
    hint: 'The package list is stale, a repository is missing, or the package has another name on this system. Try update_cache: true.',
  },
  {
    name: 'missing service', on: 'message', pattern: /Could not find the requested service/,
    hint: 'The package that brings the service is not installed, or the service has another name here. Under --check, an earlier install has not happened.',
  },
  {
    name: 'failed service', on: 'cause', pattern: /Job for \S+ failed/,
    hint: "The reason is in that host's journal. Run journalctl -u there, with the service's name.",
  },
  {
    name: 'no reply', on: 'message', pattern: /Status code was -1\b/,
    hint: 'No HTTP reply came at all. The end of the message tells whether the address, the connection or the certificate is at fault.',
  },
  {
    name: 'no_log', on: 'message', pattern: /output has been hidden due to the fact that 'no_log: true'/,
    hint: 'There is an error, but no_log hides it. Turn no_log off for one run, whose log then needs the care of a secret.',
  },

  // Commands
  {
    name: 'curl connection', on: 'cause', pattern: /curl: \(7\) Failed (?:to )?connect/,
    hint: 'Nothing is listening there. The service has stopped or is still starting, or a firewall is in the way.',
  },
  {
    name: 'command not found', on: 'status', pattern: /^rc 127$/,
    hint: "Status 127 usually means that a command was not found. A task's PATH is not that of a login shell, so try the full path.",
  },
  {
    name: 'program not found', on: 'message', pattern: /\[Errno 2\] No such file or directory: b'[^'/]+'/,
    hint: "The program is not installed, or not on the task's PATH. The command module runs no shell, so builtins such as cd need the shell module.",
  },
  {
    name: 'timeout command', on: 'status', pattern: /^rc 124$/,
    hint: 'Status 124 usually means that timeout ended the command before it had finished.',
  },
];
