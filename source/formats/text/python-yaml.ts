import type { ScalarTag, Tags } from 'yaml';

// Ansible writes YAML with PyYAML, which quotes a string only if PyYAML itself would misread it. The strings `1234e56`,
// `089` and `0o17` are therefore unquoted, and other parsers take them for numbers. These tags accept a number only in
// the forms that PyYAML writes.

const INTEGER = 'tag:yaml.org,2002:int';
const FLOAT = 'tag:yaml.org,2002:float';

/** JSON has no infinity or NaN, so these become strings with the words that Python's JSON uses. */
const NOT_FINITE: Record<string, string> = { '.inf': 'Infinity', '-.inf': '-Infinity', '.nan': 'NaN' };

const NUMBERS: ScalarTag[] = [
  {
    tag: INTEGER,
    default: true,
    test: /^-?(?:0|[1-9]\d*)$/,
    resolve: (digits) => (Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits)),
  },
  {
    tag: FLOAT,
    default: true,
    test: /^(?:-?\d+\.\d+(?:e[-+]\d+)?|-?\.inf|\.nan)$/,
    resolve: (text) => NOT_FINITE[text] ?? Number(text),
  },
];

export function withPythonNumbers(tags: Tags): Tags {
  return [...tags.filter((tag) => typeof tag === 'string' || (tag.tag !== INTEGER && tag.tag !== FLOAT)), ...NUMBERS];
}
