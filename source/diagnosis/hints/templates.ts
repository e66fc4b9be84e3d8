import type { HintRule } from './rule.ts';

// prettier-ignore
export const TEMPLATES: readonly HintRule[] = [
  {
    name: 'conditional', on: 'message', pattern: /Conditionals must have a boolean result/,
    hint: 'From ansible-core 2.19, a condition must give true or false. Compare or test the value, as in `count != 0`, `users | length > 0` or `answer | bool`.',
  },
  {
    name: 'recursive template', on: 'message', pattern: /[Rr]ecursive loop detected in (?:template|expression)/,
    hint: 'A variable is defined by itself, directly or through others, as in port: "{{ port }}". Give one of the two another name.',
  },
  {
    name: 'test as filter', on: 'message', pattern: /(?:[Nn]o filter named '|Could not load ")(?:failed|changed|succeeded|success|skipped|search|match|version_compare)['"]/,
    hint: 'From Ansible 2.9, a test cannot be used as a filter. Write it with `is`, as in `result is failed`. The test version_compare is now called version.',
  },
  {
    name: 'unknown filter', on: 'message', pattern: /[Nn]o (?:filter|test) named '|Could not load "[\w.]{1,100}"/,
    hint: 'The filter or test is misspelt, its collection is not installed, or Ansible or Jinja is too old for it. Try its full name, with the collection.',
  },
  {
    name: 'unknown lookup', on: 'message', pattern: /lookup plugin \([\w.]{1,100}\) not found|lookup plugin '[\w.]{1,100}' was not found/,
    hint: 'The lookup is misspelt, or its collection is not installed. A keyword that starts with "with" also names a lookup, so check its spelling too.',
  },
  {
    name: 'jinja syntax', on: 'message', pattern: /template error while templating string: (?:expected|unexpected|Unexpected|Encountered unknown tag|Missing end|chunk after)|Syntax error in (?:template|expression)/,
    hint: 'Jinja cannot parse this. Look for an unclosed brace or quote, or {{ }} inside {{ }}. Text that is meant for another program needs a raw block.',
  },
  {
    name: 'loop data', on: 'message', pattern: /Invalid data passed to 'loop'|`loop` value must resolve to a 'list'/,
    hint: '`loop` needs a list. A variable after it needs its {{ }}, a mapping needs the dict2items filter, and a lookup should be written as query, which always gives a list.',
  },
  {
    name: 'not a mapping', on: 'message', pattern: /with_dict expects a dict|lookup plugin expects a dictionary|dict2items requires a dictionary/,
    hint: 'The value is a list, a string or null. Check that the variable has its {{ }}, that its YAML has no dashes, and that an empty one is {}.',
  },
  {
    name: 'mixed types', on: 'message', pattern: /can only concatenate|not supported between instances of|unsupported operand type/,
    also: /Unexpected templating type error|Error rendering (?:template|expression)/,
    hint: 'The expression mixes types, often a number that arrived as a string. Convert it with the int or string filter, or print its type with type_debug.',
  },
  {
    name: 'null in a template', on: 'message', pattern: /'NoneType' (?:object )?is not iterable|'NoneType' has no len/,
    also: /Unexpected templating type error|Error rendering (?:template|expression)|filter plugin '/,
    hint: 'A value is null where a list or a string is needed. The default filter replaces null only if its second argument is true.',
  },
  {
    name: 'not json', on: 'message', pattern: /from_json[^\n]{0,200}(?:Expecting value: line 1 column 1|No JSON object could be decoded)/,
    hint: 'from_json got text that is empty or is not JSON, such as a warning or an error page. Print the value with debug.',
  },
  {
    name: 'lookup file', on: 'message', pattern: /could not locate file in lookup|Unable to access the file '|could not be found for the lookup/,
    hint: 'A lookup reads on the controller, relative to the role or the playbook. Check that the file is there and can be read. For a file on the host, use the slurp module.',
  },
  {
    name: 'first found', on: 'message', pattern: /No file was found when using (?:the )?(?:with_)?first_found/,
    hint: 'None of the listed files is on the controller. Where they are named after the system, the role probably does not support this one.',
  },
];
