// Finds the variables that a condition or an error mentions. Nothing is evaluated.

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\w+|[=!<>]=|\S/g;
const RESERVED = new Set('and or not in is if else true false none True False None'.split(' '));

/** Ansible's special variables, which no file sets. */
const BUILT_IN =
  /^(?:item|inventory_(?:hostname(?:_short)?|dir|file)|groups|group_names|hostvars|vars|omit|playbook_dir|role_(?:name|path)|play_hosts|ansible_(?:facts|check_mode|diff_mode|play_\w+|run_tags|skip_tags|loop\w*|version))$/;

/** The distinct variables in a Jinja expression, without attributes, filters, tests and functions. */
export function variablesIn(expression: string): string[] {
  const tokens = expression.match(TOKEN) ?? [];
  const isVariable = (token: string, at: number) => {
    const [earlier, before, after] = [tokens[at - 2], tokens[at - 1], tokens[at + 1]];
    const isTest = before === 'is' || (before === 'not' && earlier === 'is');
    return /^[A-Za-z_]/.test(token) && !isTest && before !== '.' && before !== '|' && after !== '(' && after !== '=';
  };
  return [...new Set(tokens.filter(isVariable))].filter((name) => !RESERVED.has(name) && !BUILT_IN.test(name));
}

/** The variable that an error calls undefined. A missing attribute, as for another host's variable, is not matched. */
export const undefinedIn = (cause: string): string | null =>
  /'([A-Za-z_]\w{0,200})' is undefined/.exec(cause)?.[1] ?? null;

/**
 * Whether one name is likely to be a typing error for the other. They may differ in capitals and underscores, in one
 * letter or a swapped pair, or by a shortened word, as `db_pass` and `db_password` do.
 */
export function isLikelyTypo(typed: string, name: string): boolean {
  const [a = '', b = ''] = [typed, name].map((each) => each.toLowerCase()).sort((x, y) => x.length - y.length);
  if (a.replaceAll('_', '') === b.replace(/[_-]/g, '')) return typed !== name;
  let [start, end] = [0, 0];
  while (start < a.length && a[start] === b[start]) start++;
  while (start + end < a.length && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [own, other] = [a.slice(start, a.length - end), b.slice(start, b.length - end)];
  const isOneEdit = other.length === 1 || (own.length === 2 && other === `${own[1]}${own[0]}`);
  return isOneEdit ? a.length >= 4 : own === '' && a.length >= 6 && /^[a-z]{2,5}$/.test(other);
}
