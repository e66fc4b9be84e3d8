// Which variables a condition or an error speaks of. Nothing is evaluated.

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\w+|[=!<>]=|\S/g;
const RESERVED = new Set('and or not in is if else true false none True False None'.split(' '));

/** Ansible gives these a value itself, so no file does. */
const BUILT_IN =
  /^(?:item|inventory_(?:hostname(?:_short)?|dir|file)|groups|group_names|hostvars|vars|omit|playbook_dir|role_(?:name|path)|play_hosts|ansible_(?:facts|check_mode|diff_mode|play_\w+|run_tags|skip_tags|loop\w*|version))$/;

/** Each once, and without attributes, filters, tests and functions. */
export function variablesIn(expression: string): string[] {
  const tokens = expression.match(TOKEN) ?? [];
  const isVariable = (token: string, at: number) => {
    const [earlier, before, after] = [tokens[at - 2], tokens[at - 1], tokens[at + 1]];
    const isTest = before === 'is' || (before === 'not' && earlier === 'is');
    return /^[A-Za-z_]/.test(token) && !isTest && before !== '.' && before !== '|' && after !== '(' && after !== '=';
  };
  return [...new Set(tokens.filter(isVariable))].filter((name) => !RESERVED.has(name) && !BUILT_IN.test(name));
}

/** Another host's variable shows as a missing attribute, which is not looked for. */
export const undefinedIn = (cause: string): string | null =>
  /'([A-Za-z_]\w{0,200})' is undefined/.exec(cause)?.[1] ?? null;
