import { FACT, PLAIN_FACT } from './fact-names.ts';
import type { Failure, HintRule } from './rule.ts';

const NAMED_FACT = new RegExp(
  `'ansible_${FACT}' is undefined|(?: object'|of type '\\w{1,60}') has no attribute 'ansible_${FACT}'`,
);
const KEY_OF_FACT = new RegExp(`'dict(?: object)?' has no attribute '${FACT}'`);
const TELLING_KEY = new RegExp(`\\bansible_facts[.[]|has no attribute '${PLAIN_FACT}'`);

const hasFacts = (failure: Failure) => failure.hasFacts() === true;

/** The error seldom says which mapping lacked the key, and any mapping may have a `hostname`. */
const asksForFacts = ({ subjects }: Failure) => TELLING_KEY.test(subjects.message);

// prettier-ignore
export const VARIABLES: readonly HintRule[] = [
  {
    name: 'omit', on: 'anywhere', pattern: /__omit_place_holder__/,
    hint: "`omit` only works as the whole value of a module's argument. Here it was inside a list or a string, so Ansible passed its placeholder on as text.",
  },
  {
    name: 'loop variable', on: 'message', pattern: /'item' is undefined/,
    hint: "`item` exists only inside a loop. The task has no loop, its loop is indented under the module, the loop's own list uses `item`, or loop_var has renamed it.",
  },
  {
    name: 'loop details', on: 'message', pattern: /'ansible_loop' is undefined/,
    hint: 'ansible_loop exists only in a loop that has extended: true under loop_control.',
  },
  {
    name: 'rescue variable', on: 'message', pattern: /'ansible_failed_(?:task|result)' is undefined/,
    hint: 'Ansible sets this variable only after a task of a block has failed and its `rescue` has begun. Use it in the `rescue` section, or give it a default.',
  },
  {
    name: 'limit variable', on: 'message', pattern: /'ansible_limit' is undefined/,
    hint: 'ansible_limit is set only when the run has --limit. Test it with `is defined`, or give it a default.',
  },
  {
    name: 'role variable', on: 'message', pattern: /'(?:role_(?:name|path)|ansible_(?:role_name|collection_name|parent_role_(?:names|paths)))' is undefined/,
    hint: "Ansible sets this variable only inside a role, and sets a parent's name only in a role that another role brought in. Elsewhere, give it a default.",
  },
  {
    name: 'connection variable', on: 'message', pattern: /'ansible_(?:host|user|port|pass(?:word)?|connection|network_os|private_key_file|python_interpreter|(?:become|sudo)\w{0,12}|(?:ssh|winrm)_(?!host_key_\w{1,20}_public)\w{1,30})' is undefined/,
    hint: 'This is a connection setting, which may have no value as a variable until you set it. Set it in the inventory or with -e, or give it a default.',
  },
  {
    name: 'facts of a module', on: 'message', pattern: /has no attribute 'getent_|ansible_facts(?:\.|\[['"])(services|packages)\b[^]{0,2000}has no attribute '\1'/,
    hint: 'These facts come from a module of their own. Run service_facts, package_facts or getent on the host first.',
  },
  {
    name: 'fact of another host', on: 'message', pattern: new RegExp(`HostVars(?:Vars)?(?: object)?' has no attribute '(?:ansible_${FACT}|${PLAIN_FACT})'`),
    when: hasFacts,
    hint: 'This host has its facts, so hostvars probably names one that --limit or the plays left out, or one that lacks this fact. Run setup on that host first.',
  },
  {
    name: 'fact prefix', on: 'message', pattern: /ansible_facts(?:\.|\[['"])(ansible_(?!local)\w{1,60})\b[^]{0,2000}has no attribute '\1'/,
    hint: "Inside ansible_facts, a fact's name has no prefix. Write `ansible_facts.hostname`, for example, and not `ansible_facts.ansible_hostname`.",
  },
  {
    name: 'fact in a mapping', on: 'message', pattern: new RegExp(`'dict(?: object)?' has no attribute 'ansible_(?!local)${FACT}'`),
    hint: 'If the mapping is ansible_facts, leave out the prefix, as in `ansible_facts.hostname`. If it comes from hostvars, that host lacks the fact or needs its facts gathered first.',
  },
  {
    name: 'absent fact', on: 'message', pattern: NAMED_FACT,
    when: hasFacts,
    hint: 'Facts were gathered, but this one is not there. The host may lack it, gather_subset may leave it out, or inject_facts_as_vars may be off.',
  },
  {
    name: 'absent key of the facts', on: 'message', pattern: KEY_OF_FACT,
    also: /\bansible_facts[.[]/, when: hasFacts,
    hint: 'Facts were gathered, but this one is not among them. The host may lack it, or gather_subset leaves it out: list them with the setup module.',
  },
  {
    name: 'missing fact', on: 'message', pattern: NAMED_FACT,
    hint: 'Facts were probably not gathered for this host. Check gather_facts, and whether --tags or --limit left the gathering out.',
  },
  {
    name: 'missing key of the facts', on: 'message', pattern: KEY_OF_FACT,
    when: (failure) => !hasFacts(failure) && asksForFacts(failure),
    hint: 'If this is a key of ansible_facts, facts were probably not gathered for that host. Check gather_facts, --tags and --limit.',
  },
  {
    name: 'unknown host', on: 'message', pattern: /hostvars\['[^'\n]{0,200}'\](?:" is undefined|$)/,
    hint: "hostvars has no host of that name. It takes a name exactly as the inventory has it, and not a group's name or an address.",
  },
  {
    name: 'undefined variable', on: 'message', pattern: /'\w{1,200}' is undefined|Mandatory variable '\w{1,200}' {1,2}not defined/,
    hint: 'The name is misspelt, or whatever sets it did not run for this host. Check group_vars, host_vars and skipped tasks, or give it a default.',
  },
  {
    name: 'variable of another host', on: 'message', pattern: /HostVars(?:Vars)?(?: object)?' has no attribute '/,
    hint: "That host lacks the variable. hostvars holds inventory variables, facts and registered results, but not a play's vars or a role's defaults.",
  },
  {
    name: 'missing output', on: 'message', pattern: /'dict(?: object)?' has no attribute '(?:stdout|stderr|stdout_lines|rc|stat)'/,
    hint: 'The registered result lacks that key. Its task may have been skipped, as commands are under --check, or have had a loop, which puts each result under `results`.',
  },
  {
    name: 'key of a list', on: 'message', pattern: /(?:'list object'|object of type 'list') has no attribute '/,
    hint: 'The value is a list, which has no keys. Take one element first, loop over it, or use the map filter with attribute.',
  },
  {
    name: 'key of a string', on: 'message', pattern: /(?:(?:'str|'unicode|AnsibleUnicode|AnsibleUnsafeText) object'|object of type 'str') has no attribute '/,
    hint: 'The value is a string, not a mapping. Print it with debug: it may lack its {{ }}, or be JSON that still needs the from_json filter.',
  },
  {
    name: 'key of nothing', on: 'message', pattern: /(?:'None'|object of type 'NoneType') has no attribute '/,
    hint: 'The value is null, so it has no keys. A YAML key with nothing under it is null, and so is a regex_search that found nothing.',
  },
  {
    name: 'unknown group of hosts', on: 'message', pattern: /\bgroups(?:\.|\[['"])([\w-]{1,100})\b[^]{0,2000}has no attribute '\1'/,
    hint: 'The inventory has no group of that name. Check its spelling with ansible-inventory --graph, or give the group an empty list as its default.',
  },
  {
    name: 'missing attribute', on: 'message', pattern: /(?: object'|object of type '\w{1,60}') has no attribute '/,
    hint: "A mapping lacks the key that the message names. Check the key's spelling, and print the mapping with debug. If the mapping is `groups`, the inventory has no such group.",
  },
  {
    name: 'missing element', on: 'message', pattern: /[lL]ist object has no element -?\d|'list' has no attribute -?\d|No (?:first|last) item, sequence was empty/,
    hint: 'The list is empty or shorter than expected, often because a search or a group had no members. Print it with debug, and check its length first.',
  },
];
