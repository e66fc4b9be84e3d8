import { COMMAND_GROUPS, TYPING_KEYS, VIEW_KEYS, type KeyHelp } from '../../source/state/keys.ts';

const OPENING = `# Keys

<!-- npm run docs makes this page from source/state/keys.ts. -->

This page lists every key of [the explorer](explorer.md). You can also press \`?\` in the explorer to see them.

Keys with a comma between them are alternatives, or a pair for two directions. Keys with a space between them are
pressed one after the other, so \`y j\` means \`y\` and then \`j\`. While you are typing a search or a filter, \`j\` and
\`k\` are ordinary letters, so move with the arrow keys.`;

const rowOf = ({ keys, help }: KeyHelp) => `| ${keys.map((key) => `\`${key}\``).join(', ')} | ${help} |`;

/** Returns the text of docs/keys.md, made from the same table of keys as the explorer's help. */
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
