// Installs the last commit in each way that the manual gives, except as a single executable. It needs git and the npm registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Pty, quote } from '../../scripts/pty.ts';
import { fixturePath, scratch } from '../support/read.ts';

// npm passes its own settings down to scripts, and they would point an install back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:config_(?:local_|global_)?prefix|package_|lifecycle_)/.test(name),
  ),
);
const run = (program, args, cwd = scratch) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
const HEAD = run('git', ['rev-parse', '--short', 'HEAD'], process.cwd()).trim();
const repository = `git+file://${process.cwd()}`;

async function assertOpensLog(program) {
  const pty = await Pty.run(`${quote(program)} ${quote(fixturePath('demo.log'))}`, { cwd: scratch });
  await pty.waitFor('curl: (7)');
  pty.send('q');
  assert.equal(await pty.exited, 0);
}

test('from npm pack, which holds only what runs, with its licences', async () => {
  const tarball = run('npm', ['pack', '--silent', '--pack-destination', scratch], process.cwd())
    .trim()
    .split('\n')
    .at(-1);
  const files = run('tar', ['-tzf', tarball])
    .trim()
    .split('\n')
    .map((path) => path.replace('package/', ''));
  assert.deepEqual(files.toSorted(), [
    'LICENSE',
    'README.md',
    'dist/NOTICES.txt',
    'dist/playbill.1',
    'dist/playbill.mjs',
    'package.json',
  ]);
  run('npm', ['install', '--global', '--prefix', 'packed', `./${tarball}`]);
  assert.match(
    readFileSync(join(scratch, 'packed/lib/node_modules/playbill/dist/NOTICES.txt'), 'utf8'),
    /^fuse\.js [^]*^ink [^]*^react /m,
  );
  await assertOpensLog(join(scratch, 'packed/bin/playbill'));
});

test('from a clone, with the man page', async () => {
  run('npm', ['install', '--global', '--install-links', '--prefix', join(scratch, 'from-clone'), '.'], process.cwd());
  assert.match(readFileSync(join(scratch, 'from-clone/share/man/man1/playbill.1'), 'utf8'), /^\.TH PLAYBILL/);
  await assertOpensLog(join(scratch, 'from-clone/bin/playbill'));
});

test('from a git address', async () => {
  run('npm', ['install', '--global', '--install-links', '--prefix', 'from-git', repository]);
  await assertOpensLog(join(scratch, 'from-git/bin/playbill'));
  assert.ok(run('from-git/bin/playbill', ['--version']).includes(`(${HEAD})`));
});

test('as the one file, copied to an empty folder', async () => {
  const folder = join(scratch, 'alone');
  mkdirSync(folder);
  copyFileSync('dist/playbill.mjs', join(folder, 'playbill'));
  await assertOpensLog(join(folder, 'playbill'));
  assert.deepEqual(readdirSync(folder), ['playbill']);
});

test('from an archive of the source, which knows its commit without git', () => {
  const folder = join(scratch, 'archive');
  mkdirSync(folder);
  run('sh', ['-c', `git archive HEAD | tar -xC ${quote(folder)}`], process.cwd());
  symlinkSync(join(process.cwd(), 'node_modules'), join(folder, 'node_modules'));
  run('npm', ['run', 'build'], folder);
  assert.ok(run(join(folder, 'dist/playbill.mjs'), ['--version']).includes(`(${HEAD})`));
});
