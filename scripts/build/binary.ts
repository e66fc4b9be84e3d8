// Makes dist/playbill: a copy of the Node that runs this script, with dist/playbill.mjs inside it. The steps are those
// of "Single executable applications" in Node's manual.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const POSTJECT = join(root, 'node_modules/postject/dist/cli.js');
const WHERE_NODE_LOOKS = [
  '--sentinel-fuse=NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
  '--macho-segment-name=NODE_SEA',
];
const isMac = process.platform === 'darwin';

const libraries = Object.entries(process.config.variables).filter(
  ([name, value]) => name.startsWith('node_shared') && value === true,
);
if (libraries.length > 0) {
  console.error(
    `${process.execPath} needs shared libraries that other machines lack, so a copy of it would not run there.\n` +
      'Build with a Node from nodejs.org, NodeSource or nvm.',
  );
  process.exit(1);
}

const work = mkdtempSync(join(root, 'dist/binary-'));
const run = (program: string, ...words: string[]) => execFileSync(program, words, { cwd: work, stdio: 'pipe' });
try {
  const settings = { main: '../playbill.mjs', output: 'blob', disableExperimentalSEAWarning: true };
  writeFileSync(join(work, 'settings.json'), JSON.stringify(settings));
  run(process.execPath, '--experimental-sea-config', 'settings.json');

  copyFileSync(process.execPath, join(work, 'playbill'));
  chmodSync(join(work, 'playbill'), 0o755);
  // A Mac refuses to run a signed program that has been changed, and also one that has no signature.
  if (isMac) run('codesign', '--remove-signature', 'playbill');
  run(process.execPath, POSTJECT, 'playbill', 'NODE_SEA_BLOB', 'blob', ...WHERE_NODE_LOOKS);
  if (isMac) run('codesign', '--sign', '-', 'playbill');

  const version = String(run(join(work, 'playbill'), '--version')).trim();
  renameSync(join(work, 'playbill'), join(root, 'dist/playbill'));
  console.log(`Wrote dist/playbill: version ${version}, for ${process.platform} on ${process.arch}.`);
} finally {
  rmSync(work, { recursive: true });
}
