import { FACT, DISTINCTIVE_FACT } from './fact-names.ts';
import type { Failure, HintRule } from './rule.ts';

const UNDEFINED_FACT = new RegExp(
  `'ansible_${FACT}' is undefined|(?: object'|of type '\\w{1,60}') has no attribute 'ansible_${FACT}'`,
);
const MISSING_FACT_KEY = new RegExp(`'dict(?: object)?' has no attribute '${FACT}'`);
const SIGN_OF_FACTS = new RegExp(`\\bansible_facts[.[]|has no attribute '${DISTINCTIVE_FACT}'`);

const hasFacts = (failure: Failure) => failure.hasFacts() === true;

/**
 * Whether a missing key was probably read from `ansible_facts`. The error seldom names the dictionary, and any
 * dictionary may have a key such as `hostname`, so the message must name `ansible_facts` or a distinctive fact.
 */
const asksForFacts = ({ subjects }: Failure) => SIGN_OF_FACTS.test(subjects.message);

// prettier-ignore
export const VARIABLES: readonly HintRule[] = [
  {
    name: 'omit', on: 'anywhere', pattern: /__omit_place_holder__/,
    hint: "`omit` only works as the whole value of a module's argument. Here it was inside a list or a string, so Ansible passed its placeholder on as text. Build the list or string without that part instead.",
  },
  {
    name: 'loop variable', on: 'message', pattern: /'item' is undefined/,
    hint: "`item` exists only in a task that has a loop. Check that `loop` is there and is not indented under the module, that the loop's own list does not use `item`, and that `loop_var` has not renamed it.",
  },
  {
    name: 'loop details', on: 'message', pattern: /'ansible_loop' is undefined/,
    hint: "`ansible_loop` is defined only in a loop that asks for it. Add `extended: true` under the task's `loop_control`.",
  },
  {
    name: 'rescue variable', on: 'message', pattern: /'ansible_failed_(?:task|result)' is undefined/,
    hint: 'Ansible sets this variable only when a task in a `block` has failed and its `rescue` section starts. Use it inside `rescue`, or test it first with `is defined`.',
  },
  {
    name: 'limit variable', on: 'message', pattern: /'ansible_limit' is undefined/,
    hint: "`ansible_limit` is defined only when the playbook is run with `--limit`. Test it with `is defined`, or write `ansible_limit | default('')`.",
  },
  {
    name: 'role variable', on: 'message', pattern: /'(?:role_(?:name|path)|ansible_(?:role_name|collection_name|parent_role_(?:names|paths)))' is undefined/,
    hint: 'Ansible sets this variable only inside a role, and the `ansible_parent_role_*` variables only in a role that another role includes or imports. To use it anywhere else, add a `default` filter.',
  },
  {
    name: 'connection variable', on: 'message', pattern: /'ansible_(?:host|user|port|pass(?:word)?|connection|network_os|private_key_file|python_interpreter|(?:become|sudo)\w{0,12}|(?:ssh|winrm)_(?!host_key_\w{1,20}_public)\w{1,30})' is undefined/,
    hint: 'This variable is a connection setting, which Ansible may leave undefined unless you set it. Set it in the inventory, or add a `default` filter where you use it.',
  },
  {
    name: 'facts of a module', on: 'message', pattern: /has no attribute 'getent_|ansible_facts(?:\.|\[['"])(services|packages)\b[^]{0,2000}has no attribute '\1'/,
    hint: 'Normal fact gathering does not collect these facts. Run the module that provides them in an earlier task: `service_facts` for services, `package_facts` for packages, or `getent`.',
  },
  {
    name: 'fact of another host', on: 'message', pattern: new RegExp(`HostVars(?:Vars)?(?: object)?' has no attribute '(?:ansible_${FACT}|${DISTINCTIVE_FACT})'`),
    when: hasFacts,
    hint: 'The host that you look up in `hostvars` does not have this fact, often because `--limit` or the play left that host out. To gather its facts, run `setup` with `delegate_to` and `delegate_facts: true`.',
  },
  {
    name: 'fact prefix', on: 'message', pattern: /ansible_facts(?:\.|\[['"])(ansible_(?!local)\w{1,60})\b[^]{0,2000}has no attribute '\1'/,
    hint: 'Inside `ansible_facts`, names do not have the `ansible_` prefix. For example, write `ansible_facts.hostname` instead of `ansible_facts.ansible_hostname`.',
  },
  {
    name: 'fact in a mapping', on: 'message', pattern: new RegExp(`'dict(?: object)?' has no attribute 'ansible_(?!local)${FACT}'`),
    hint: 'If you read this from `ansible_facts`, drop the `ansible_` prefix, as in `ansible_facts.hostname`. If you read it from `hostvars`, that host lacks the fact, or needs its facts gathered first.',
  },
  {
    name: 'absent fact', on: 'message', pattern: UNDEFINED_FACT,
    when: hasFacts,
    hint: 'Facts were gathered for this host, but this one is not defined. The host may not have it, `gather_subset` may exclude it, or `inject_facts_as_vars` may be off. Run `setup` to list its facts.',
  },
  {
    name: 'absent key of the facts', on: 'message', pattern: MISSING_FACT_KEY,
    also: /\bansible_facts[.[]/, when: hasFacts,
    hint: "Facts were gathered for this host, but this one is not among them. The host may not have it, or `gather_subset` may exclude it. The `setup` module lists the host's facts.",
  },
  {
    name: 'missing fact', on: 'message', pattern: UNDEFINED_FACT,
    hint: 'This variable is a fact, and facts were probably not gathered for this host. Check that the play does not have `gather_facts: false`, and that `--tags` or `--limit` did not skip the gathering.',
  },
  {
    name: 'missing key of the facts', on: 'message', pattern: MISSING_FACT_KEY,
    when: (failure) => !hasFacts(failure) && asksForFacts(failure),
    hint: 'If this key is read from `ansible_facts`, facts were probably not gathered for that host. Look for `gather_facts: false`, and check that `--tags` or `--limit` did not skip the gathering.',
  },
  {
    name: 'unknown host', on: 'message', pattern: /hostvars\['[^'\n]{0,200}'\](?:" is undefined|$)/,
    hint: "`hostvars` has no host of that name. Use the name exactly as the inventory has it, not a group's name or the `ansible_host` address. For the first host of a group, write `hostvars[groups['db'][0]]`.",
  },
  {
    name: 'undefined variable', on: 'message', pattern: /'\w{1,200}' is undefined|Mandatory variable '\w{1,200}' {1,2}not defined/,
    hint: 'The variable is not defined for this host. Check its spelling, `group_vars` and `host_vars`, and whether the task that sets it was skipped. If it is optional, add a `default` filter.',
  },
  {
    name: 'variable of another host', on: 'message', pattern: /HostVars(?:Vars)?(?: object)?' has no attribute '/,
    hint: "The host that you look up in `hostvars` does not have this variable. `hostvars` holds inventory variables, facts and registered results, but not a play's `vars` or a role's defaults.",
  },
  {
    name: 'missing output', on: 'message', pattern: /'dict(?: object)?' has no attribute '(?:stdout|stderr|stdout_lines|rc|stat)'/,
    hint: "The registered result does not have that key. Its task may have been skipped, or may have a loop, which puts each item's result in a `results` list. Print the variable with `debug`.",
  },
  {
    name: 'key of a list', on: 'message', pattern: /(?:'list object'|object of type 'list') has no attribute '/,
    hint: "The value is a list, but it is used as a dictionary. Take one element, as in `users[0].name`, or loop over the list. To get one key from every element, write `users | map(attribute='name')`.",
  },
  {
    name: 'key of a string', on: 'message', pattern: /(?:(?:'str|'unicode|AnsibleUnicode|AnsibleUnsafeText) object'|object of type 'str') has no attribute '/,
    hint: "The value is a string, but it is used as a dictionary. Print it with `debug`. It may be a variable's name that was written without `{{ }}`, or JSON text that needs the `from_json` filter.",
  },
  {
    name: 'key of nothing', on: 'message', pattern: /(?:'None'|object of type 'NoneType') has no attribute '/,
    hint: 'The value is null, but it is used as a dictionary. Check where it is set. A YAML key with nothing under it is null, and so is the result of a `regex_search` that found no match.',
  },
  {
    name: 'unknown group of hosts', on: 'message', pattern: /\bgroups(?:\.|\[['"])([\w-]{1,100})\b[^]{0,2000}has no attribute '\1'/,
    hint: "The inventory has no group of that name. Check the spelling against `ansible-inventory --graph`. If the group is optional, give it a default, as in `groups['db'] | default([])`.",
  },
  {
    name: 'missing attribute', on: 'message', pattern: /(?: object'|object of type '\w{1,60}') has no attribute '/,
    hint: "A dictionary does not have the key that the message names. Check the key's spelling, and print the dictionary with `debug`. If the dictionary is `groups`, the inventory has no group of that name.",
  },
  {
    name: 'missing element', on: 'message', pattern: /[lL]ist object has no element -?\d|'list' has no attribute -?\d|No (?:first|last) item, sequence was empty/,
    hint: 'The list is empty or shorter than expected, often because a search found nothing or a group has no hosts. Print it with `debug`. If it can be empty, test it first, as in `when: users | length > 0`.',
  },
];
