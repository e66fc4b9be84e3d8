// Writes docs/keys.md from the key table. With --check, fails if the page is stale.
import { readFileSync, writeFileSync } from 'node:fs';
import { KEY_GROUPS } from '../source/state/keys.ts';

const PATH = 'docs/keys.md';

const sections = Object.entries(KEY_GROUPS).map(([title, bindings]) => {
  const rows = Object.values(bindings).map(
    ({ keys, help }) => `| ${keys.map((key) => `\`${key}\``).join(' ')} | ${help} |`,
  );
  return [`## ${title}`, '', '| Keys | Action |', '|---|---|', ...rows].join('\n');
});

const page = `# Keys

\`npm run docs\` makes this page from \`source/state/keys.ts\`. While you type a search or a host, letters are text:
the arrows move, \`Ctrl-w\` deletes a word and \`Ctrl-u\` the line.

${sections.join('\n\n')}
`;

if (!process.argv.includes('--check')) writeFileSync(PATH, page);
else if (readFileSync(PATH, 'utf8') !== page) throw new Error(`${PATH} is stale; run npm run docs`);
