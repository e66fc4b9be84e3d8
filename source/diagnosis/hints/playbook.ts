import type { HintRule } from './rule.ts';

// prettier-ignore
export const PLAYBOOK: readonly HintRule[] = [
  {
    name: 'play in tasks', on: 'message', pattern: /conflicting action statements: (?:hosts, |[\w.]{1,100}, hosts\b)|couldn't resolve module\/action 'hosts'/,
    hint: 'A play stands where Ansible expects a task. A file of tasks has no hosts or tasks key, so keep only the list of tasks, or bring the file in with import_playbook.',
  },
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
    name: 'unknown callback', on: 'message', pattern: /Invalid callback for stdout specified|Could not load '[\w.]{1,100}' callback plugin/,
    hint: 'stdout_callback names a plugin that is not installed. Install its collection, or remove the setting from ansible.cfg or the environment.',
  },
  {
    name: 'yaml syntax', on: 'message', pattern: /Syntax Error while loading YAML|YAML parsing failed/,
    hint: 'Check the indentation and quotes at that line and just above it. A value that starts with {{ or holds a colon and a space needs quotes.',
  },
  {
    name: 'removed keyword', on: 'message', pattern: /'(?:sudo|su)(?:_user)?' is not a valid attribute for a |conflicting action statements: [\w.]{1,100}, sudo(?:_user)?\b/,
    hint: 'Ansible no longer has the keywords sudo and su. Write become, with become_user and become_method where they are needed.',
  },
  {
    name: 'play attribute', on: 'message', pattern: /' is not a valid attribute for a Play\b/,
    hint: 'A play has no such keyword. The key is misspelt or wrongly indented, or a file of tasks was run as a playbook. Tasks belong under the tasks key of a play.',
  },
  {
    name: 'include attribute', on: 'message', pattern: /' is not a valid attribute for a (?:TaskInclude|IncludeRole|HandlerTaskInclude)\b/,
    hint: "An include takes only a few keywords. Unless this one is misspelt, put it under the include's apply option, or use an import instead.",
  },
  {
    name: 'task attribute', on: 'message', pattern: /' is not a valid attribute for a /,
    hint: 'The keyword is misspelt, wrongly indented, or not allowed in this place. A block, for example, cannot have a loop.',
  },
  {
    name: 'two actions', on: 'message', pattern: /conflicting action statements: /,
    hint: 'Two keys of the task look like modules. One of them may be an option that is indented too little, a misspelt keyword, or the next task without its dash.',
  },
  {
    name: 'free text', on: 'message', pattern: /' has extra params, which is only allowed|' does not support raw params/,
    hint: "Only a few modules take free text, so first check the spelling of the module's name. If it is right, write its options as a YAML mapping.",
  },
  {
    name: 'unbalanced quotes', on: 'message', pattern: /failed at splitting arguments, either an unbalanced/,
    hint: "A quote or a brace is not closed. Even an apostrophe in a script's comment counts. Put the script under the cmd option, which Ansible does not split.",
  },
  {
    name: 'not a list of tasks', on: 'message', pattern: /must contain a list of tasks/,
    hint: 'A file of tasks is a plain list in which each task starts with a dash. It has no hosts or tasks key above that list.',
  },
  {
    name: 'not a list of plays', on: 'message', pattern: /A playbook must be a list of plays|playbooks must be a list of plays/,
    hint: 'Each play must start with a dash, as in - hosts: all. The file may also be an inventory or variables, given where the playbook belongs.',
  },
  {
    name: 'missing playbook', on: 'message', pattern: /the playbook: [^\n]{1,300} could not be found/,
    hint: 'The path is relative to the folder that the command ran in. A word after a flag that takes no value is also read as a playbook.',
  },
  {
    name: 'vault', on: 'message', pattern: /Attempting to decrypt but no vault secrets found/,
    hint: 'Give --ask-vault-pass or --vault-password-file. An encrypted file in group_vars is read even if no task uses it.',
  },
  {
    name: 'vault password', on: 'message', pattern: /Decryption failed \(no vault secrets/,
    hint: 'The vault password does not fit this file or value. Check the password file and the vault id; the project may use several passwords.',
  },
  {
    name: 'missing role', on: 'message', pattern: /[Tt]he role '[^'\n]{1,300}' was not found in/,
    hint: 'Install it with ansible-galaxy, or put it in a roles folder beside the playbook or on roles_path.',
  },
  {
    name: 'missing handler', on: 'message', pattern: /The requested handler '[^\n]{1,300}' was not found/,
    hint: "The text after notify must equal a handler's name or its listen, capitals included.",
  },
  {
    name: 'no hosts', on: 'message', pattern: /Could not match supplied host pattern|leaves us with no hosts to target|provided hosts list is empty/,
    hint: 'The inventory was not given, did not load, or lacks that name. Check -i, and list it with ansible-inventory --graph.',
  },
  {
    name: 'locale', on: 'message', pattern: /Ansible (?:could not initialize the preferred locale|requires the locale encoding to be UTF-8)/,
    hint: 'LANG or LC_ALL on the controller names a locale that is missing or is not UTF-8. Try LC_ALL=C.UTF-8.',
  },
  {
    name: 'dead worker', on: 'message', pattern: /A worker was found in a dead state/,
    hint: "One of Ansible's own processes died on the controller. It may have run out of memory, so try fewer forks; on macOS, forking itself can crash.",
  },
  {
    name: 'removed warn', on: 'message', pattern: /Unsupported parameters for \((?:ansible\.legacy\.)?command\) module: warn\b/,
    hint: 'ansible-core 2.14 removed the warn option of command and shell. Delete it from the task, or update the role.',
  },
  {
    name: 'module option', on: 'message', pattern: /Unsupported parameters for \(/,
    hint: "The option is misspelt, is newer than the installed module, or is a task's keyword that is indented too far.",
  },
  {
    name: 'missing option', on: 'message', pattern: /missing required arguments: |one of the following is required: |of the following are missing: |missing parameter\(s\) required by |parameters are required together: /,
    hint: 'A required option is absent, is indented at the wrong level, or was left out by `omit`. ansible-doc lists what the module needs.',
  },
  {
    name: 'clashing options', on: 'message', pattern: /parameters are mutually exclusive: /,
    hint: 'Only one of these options may be set. Look in module_defaults too, and give an optional one the filter default(omit), since an empty value counts as set.',
  },
  {
    name: 'option value', on: 'message', pattern: /value of \w{1,60} must be one (?:or more )?of: /,
    hint: 'Check the spelling, and whether the installed module is old enough to lack this choice. YAML turns an unquoted yes, no, on or off into a boolean.',
  },
  {
    name: 'option type', on: 'message', pattern: / and we were unable to convert to /,
    hint: 'The option got the wrong kind of value. Check its dashes and indentation, and print any variable in it with debug.',
  },
];
