// `npm run docs` writes docs/keys.md and the screens in docs/guide.md. With `-- --check`, the script writes nothing,
// and fails if either page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { createPatch } from 'diff';
import { withFreshScreens } from './guide.ts';
import { keysPage } from './keys-page.ts';

const PAGES: Record<string, (current: string) => string | Promise<string>> = {
  'docs/keys.md': keysPage,
  'docs/guide.md': withFreshScreens,
};

for (const [path, generate] of Object.entries(PAGES)) {
  const current = readFileSync(path, 'utf8');
  const fresh = await generate(current);
  if (fresh === current) continue;
  if (process.argv.includes('--check')) {
    console.error(`${createPatch(path, current, fresh)}\n${path} is stale; run npm run docs`);
    process.exitCode = 1;
  } else {
    writeFileSync(path, fresh);
    console.log(`Updated ${path}`);
  }
}
