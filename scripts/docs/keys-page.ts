import { COMMAND_GROUPS, TYPING_KEYS, VIEW_KEYS, type KeyHelp } from '../../source/state/keys.ts';

const OPENING = `# Keys

<!-- npm run docs makes this page from source/state/keys.ts. -->

Press \`?\` in the explorer to see the essential keys, and then those of the view that you are in. \`y y\` means \`y\` followed by \`y\`. While you type into a search or a filter,
letters are text, so move with the arrow keys.`;

const rowOf = ({ keys, help }: KeyHelp) => `| ${keys.map((key) => `\`${key}\``).join(', ')} | ${help} |`;

/** The text of docs/keys.md. */
export function keysPage(): string {
  const groups = [
    ...Object.entries(COMMAND_GROUPS).map(([title, keys]) => ({ title, keys: Object.values<KeyHelp>(keys) })),
    ...VIEW_KEYS,
    { title: 'While typing', keys: TYPING_KEYS },
  ];
  const sections = groups.map(({ title, keys }) =>
    [`## ${title}`, '', '| Keys | Action |', '|---|---|', ...keys.map(rowOf)].join('\n'),
  );
  return `${[OPENING, ...sections].join('\n\n')}\n`;
}
