import type { HintRule } from './rule.ts';

// prettier-ignore
export const PLAYBOOK: readonly HintRule[] = [
  {
    name: 'play in tasks', on: 'message', pattern: /conflicting action statements: (?:hosts, |[\w.]{1,100}, hosts\b)|couldn't resolve module\/action 'hosts'/,
    hint: 'Ansible expected a task here, but found a play. A task file holds only a list of tasks, without `hosts:` or `tasks:`. Remove those keys, or load the file from a playbook with `import_playbook`.',
  },
  {
    name: 'unknown module', on: 'message', pattern: /couldn't resolve module\/action|no (?:module\/)?action detected in task/,
    hint: 'Ansible cannot find this module. Check its spelling, and check with `ansible-galaxy collection list` that its collection is installed. The module may also be newer than your Ansible or collection.',
  },
  {
    name: 'removed include', on: 'message', pattern: /ansible\.builtin\.include'? (?:action plugin )?has been removed/,
    hint: 'ansible-core 2.16 removed `include`. Replace it with `import_tasks`, or with `include_tasks` if the task has a loop or the file name depends on the host.',
  },
  {
    name: 'removed yaml callback', on: 'message', pattern: /community\.general\.yaml'? (?:callback plugin )?has been removed/,
    hint: 'The `yaml` callback has been removed, but the default callback can print YAML too. In `ansible.cfg`, replace `stdout_callback = yaml` with `callback_result_format = yaml`.',
  },
  {
    name: 'unknown callback', on: 'message', pattern: /Invalid callback for stdout specified|Could not load '[\w.]{1,100}' callback plugin/,
    hint: "Ansible cannot find the callback plugin that it is set to use. Install the plugin's collection, or remove `stdout_callback` from `ansible.cfg` or `ANSIBLE_STDOUT_CALLBACK` from the environment.",
  },
  {
    name: 'yaml syntax', on: 'message', pattern: /Syntax Error while loading YAML|YAML parsing failed/,
    hint: 'The file is not valid YAML. Check the indentation and quotes on the line shown and just above it. A value needs quotes if it starts with `{{`, or contains a colon followed by a space.',
  },
  {
    name: 'removed keyword', on: 'message', pattern: /'(?:sudo|su)(?:_user)?' is not a valid attribute for a |conflicting action statements: [\w.]{1,100}, sudo(?:_user)?\b/,
    hint: 'The `sudo` and `su` keywords have been removed from Ansible. Write `become: true` instead, and `become_user` for `sudo_user` or `su_user`. For su, also add `become_method: su`.',
  },
  {
    name: 'play attribute', on: 'message', pattern: /' is not a valid attribute for a Play\b/,
    hint: "This key is not a play keyword, so check its spelling and indentation. Tasks belong under the play's `tasks:` key. You also get this error if you run a task file as a playbook.",
  },
  {
    name: 'include attribute', on: 'message', pattern: /' is not a valid attribute for a (?:TaskInclude|IncludeRole|HandlerTaskInclude)\b/,
    hint: '`include_tasks` and `include_role` accept only a few keywords. If this one is spelt correctly, pass it to the included tasks with the `apply` option, or use `import_tasks` or `import_role` instead.',
  },
  {
    name: 'task attribute', on: 'message', pattern: /' is not a valid attribute for a /,
    hint: 'This keyword is misspelt, wrongly indented, or not allowed here. For example, a `block` cannot have a `loop`. `ansible-doc -t keyword NAME` shows where a keyword can be used.',
  },
  {
    name: 'two actions', on: 'message', pattern: /conflicting action statements: /,
    hint: 'Ansible reads both of these keys as modules, and a task can have only one. One of them is probably a module option that is indented too little, a misspelt keyword, or the next task without its `-`.',
  },
  {
    name: 'free text', on: 'message', pattern: /' has extra params, which is only allowed|' does not support raw params/,
    hint: "The module was given plain text, which only a few modules such as `command` accept. Check the spelling of the module's name first. If it is right, write each option on its own line, as `name: value`.",
  },
  {
    name: 'unbalanced quotes', on: 'message', pattern: /failed at splitting arguments, either an unbalanced/,
    hint: "The task has an unclosed quote or Jinja brace. Even an apostrophe in a script's comment counts. For `shell` or `command`, put the script under the `cmd` option, where Ansible does not split it.",
  },
  {
    name: 'not a list of tasks', on: 'message', pattern: /must contain a list of tasks/,
    hint: 'An included task file must be a YAML list, in which each task starts with `-`. Check for a missing `-`, and remove any `hosts:` or `tasks:` key above the list.',
  },
  {
    name: 'not a list of plays', on: 'message', pattern: /A playbook must be a list of plays|playbooks must be a list of plays/,
    hint: 'A playbook must be a YAML list, in which each play starts with `-`, as in `- hosts: all`. Also check that you did not give an inventory or a variables file in place of the playbook.',
  },
  {
    name: 'missing playbook', on: 'message', pattern: /the playbook: [^\n]{1,300} could not be found/,
    hint: "Check the playbook's path, which is relative to the directory where the command ran. If the name is not a playbook at all, look for a stray word in the command, such as `deploy` in `--become deploy`.",
  },
  {
    name: 'vault', on: 'message', pattern: /Attempting to decrypt but no vault secrets found/,
    hint: 'Something is encrypted with Vault, and no password was given. Add `--ask-vault-pass` or `--vault-password-file`. Ansible reads an encrypted file in `group_vars` even if no task uses its variables.',
  },
  {
    name: 'vault password', on: 'message', pattern: /Decryption failed \(no vault secrets/,
    hint: 'The Vault password that was given does not decrypt this file or value. Check the password or its file. If the project uses several passwords, give each one with its own `--vault-id`.',
  },
  {
    name: 'missing role', on: 'message', pattern: /[Tt]he role '[^'\n]{1,300}' was not found in/,
    hint: 'The role is not in any of the directories that the message lists. Check its name. Install it with `ansible-galaxy install`, put it in `roles/` beside the playbook, or change `roles_path`.',
  },
  {
    name: 'missing handler', on: 'message', pattern: /The requested handler '[^\n]{1,300}' was not found/,
    hint: "No handler matches the name in `notify`. It must be exactly the same as a handler's `name` or `listen` value, including upper and lower case. Also check that the handler's role is part of this play.",
  },
  {
    name: 'no hosts', on: 'message', pattern: /Could not match supplied host pattern|leaves us with no hosts to target|provided hosts list is empty/,
    hint: "The inventory has no matching host or group, or was not loaded at all. Check `-i`, `--limit` and the play's `hosts`. Run `ansible-inventory --graph` with the same `-i` to see what it holds.",
  },
  {
    name: 'locale', on: 'message', pattern: /Ansible (?:could not initialize the preferred locale|requires the locale encoding to be UTF-8)/,
    hint: "Ansible needs a UTF-8 locale, but the controller's is missing or uses another encoding. Set `LC_ALL` to a UTF-8 locale that `locale -a` lists, such as `C.UTF-8` or `en_US.UTF-8`.",
  },
  {
    name: 'dead worker', on: 'message', pattern: /A worker was found in a dead state/,
    hint: "One of Ansible's worker processes died on the controller. It may have run out of memory, so try fewer `--forks`. On macOS, a common workaround is `export OBJC_DISABLE_INITIALIZE_FORK_SAFETY=YES`.",
  },
  {
    name: 'removed warn', on: 'message', pattern: /Unsupported parameters for \((?:ansible\.legacy\.)?command\) module: warn\b/,
    hint: 'ansible-core 2.14 removed the `warn` option of `command` and `shell`. Delete it from the task, or update the role that uses it.',
  },
  {
    name: 'module option', on: 'message', pattern: /Unsupported parameters for \(/,
    hint: 'The module has no option of that name. It may be misspelt or need a newer version of the module. It may also be a task keyword, such as `when` or `register`, that is indented too far.',
  },
  {
    name: 'missing option', on: 'message', pattern: /missing required arguments: |one of the following is required: |of the following are missing: |missing parameter\(s\) required by |parameters are required together: /,
    hint: 'The module did not get an option that it requires. Check that the option is there, is indented under the module, and is not dropped by `omit`. `ansible-doc MODULE` lists the required options.',
  },
  {
    name: 'clashing options', on: 'message', pattern: /parameters are mutually exclusive: /,
    hint: 'Only one of these options can be set, so remove the others, including any in `module_defaults`. An empty string counts as set. To leave an option out when its variable is undefined, use `default(omit)`.',
  },
  {
    name: 'option value', on: 'message', pattern: /value of \w{1,60} must be one (?:or more )?of: /,
    hint: 'The option accepts only the values in the message. Check the spelling, and whether yours needs a newer version of the module. YAML reads `yes`, `no`, `on` and `off` as booleans unless they are quoted.',
  },
  {
    name: 'option type', on: 'message', pattern: / and we were unable to convert to /,
    hint: "The option was given the wrong type of value, such as a list in place of a dictionary. Check the YAML's dashes and indentation. If the value comes from a variable, print it with `debug`.",
  },
];
