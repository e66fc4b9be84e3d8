import { KEY_GROUPS, type Binding } from '../../source/state/keys.ts';

const OPENING = `# Keys

<!-- npm run docs makes this page from source/state/keys.ts. -->

Press \`?\` in the explorer to see this list. \`y y\` means \`y\` followed by \`y\`. While you type into a search or a filter,
letters are text, so move with the arrow keys.`;

const rowOf = ({ keys, help }: Binding) => `| ${keys.map((key) => `\`${key}\``).join(', ')} | ${help} |`;

/** The text of docs/keys.md. */
export function keysPage(): string {
  const sections = Object.entries(KEY_GROUPS).map(([title, bindings]) =>
    [`## ${title}`, '', '| Keys | Action |', '|---|---|', ...Object.values<Binding>(bindings).map(rowOf)].join('\n'),
  );
  return `${[OPENING, ...sections].join('\n\n')}\n`;
}
