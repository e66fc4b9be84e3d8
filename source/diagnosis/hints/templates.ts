import type { HintRule } from './rule.ts';

// prettier-ignore
export const TEMPLATES: readonly HintRule[] = [
  {
    name: 'conditional', on: 'message', pattern: /Conditionals must have a boolean result/,
    hint: 'From ansible-core 2.19, a condition must give true or false, and not a string, number or list. Write an explicit test, such as `count != 0`, `users | length > 0` or `answer | bool`.',
  },
  {
    name: 'recursive template', on: 'message', pattern: /[Rr]ecursive loop detected in (?:template|expression)/,
    hint: 'A variable refers to itself, directly or through other variables, as in `port: "{{ port }}"`. This often happens when a value is passed to a role under the same name. Rename one of the two.',
  },
  {
    name: 'test as filter', on: 'message', pattern: /(?:[Nn]o filter named '|Could not load ")(?:failed|changed|succeeded|success|skipped|search|match|version_compare)['"]/,
    hint: 'A test is being used as a filter, which Ansible has not allowed since 2.9. Write `result is failed` instead of `result | failed`. For `version_compare`, write `is version(...)`.',
  },
  {
    name: 'unknown filter', on: 'message', pattern: /[Nn]o (?:filter|test) named '|Could not load "[\w.]{1,100}"/,
    hint: 'Ansible cannot find this filter or test. Check its spelling and that its collection is installed, and use its full name, such as `ansible.utils.ipaddr`. It may also need a newer Ansible or Jinja.',
  },
  {
    name: 'unknown lookup', on: 'message', pattern: /lookup plugin \([\w.]{1,100}\) not found|lookup plugin '[\w.]{1,100}' was not found/,
    hint: 'Ansible cannot find this lookup plugin. Check its spelling, and use its full name, such as `community.general.dig`. Check with `ansible-galaxy collection list` that its collection is installed.',
  },
  {
    name: 'jinja syntax', on: 'message', pattern: /template error while templating string: (?:expected|unexpected|Unexpected|Encountered unknown tag|Missing end|chunk after)|Syntax error in (?:template|expression)/,
    hint: 'The Jinja syntax is invalid. Look for an unclosed brace or quote, or for `{{ }}` inside another `{{ }}`. If the braces are meant for another program, put them between `{% raw %}` and `{% endraw %}`.',
  },
  {
    name: 'loop data', on: 'message', pattern: /Invalid data passed to 'loop'|`loop` value must resolve to a 'list'/,
    hint: '`loop` needs a list, and got something else. Write a variable with braces, as in `loop: "{{ users }}"`. Convert a dictionary with `dict2items`, and use `query()` instead of `lookup()` to get a list.',
  },
  {
    name: 'not a mapping', on: 'message', pattern: /with_dict expects a dict|lookup plugin expects a dictionary|dict2items requires a dictionary/,
    hint: 'A dictionary is needed here, but the value is a list, a string or null. Check that the variable is inside `{{ }}`, and that its keys do not start with `-`. Write an empty dictionary as `{}`.',
  },
  {
    name: 'mixed types', on: 'message', pattern: /can only concatenate|not supported between instances of|unsupported operand type/,
    also: /Unexpected templating type error|Error rendering (?:template|expression)/,
    hint: 'The expression combines values of different types, often a number and a string. Convert one with `| int` or `| string`. To see the type of a value, print it with `| type_debug`.',
  },
  {
    name: 'null in a template', on: 'message', pattern: /'NoneType' (?:object )?is not iterable|'NoneType' has no len/,
    also: /Unexpected templating type error|Error rendering (?:template|expression)|filter plugin '/,
    hint: 'A value is null where a list or a string is needed, perhaps from a YAML key with nothing after it. A plain `default([])` does not replace null, so write `default([], true)`.',
  },
  {
    name: 'not json', on: 'message', pattern: /from_json[^\n]{0,200}(?:Expecting value: line 1 column 1|No JSON object could be decoded)/,
    hint: 'The `from_json` filter was given text that is empty or is not JSON, such as a warning or an error page. Print the value with `debug` to see what it holds.',
  },
  {
    name: 'lookup file', on: 'message', pattern: /could not locate file in lookup|Unable to access the file '|could not be found for the lookup/,
    hint: 'The lookup could not read this file. Lookups run on the controller, and search relative to the role or the playbook, so check the path there. To read a file on the host, use the `slurp` module.',
  },
  {
    name: 'first found', on: 'message', pattern: /No file was found when using (?:the )?(?:with_)?first_found/,
    hint: "None of the files listed for `first_found` exists on the controller. Check their names and paths. If they are named after operating systems, the role probably does not support this host's system.",
  },
];
