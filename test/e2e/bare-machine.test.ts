// `playbill run` on a machine that has no working python3, or no /proc.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE, quote } from '../../scripts/pty.ts';
import { folderWith, saved } from '../support/read.ts';

/** The command that starts playbill so that it does not see the files whose paths match. */
function playbillWithout(name, pattern) {
  const preload = saved(
    `${name}.cjs`,
    `const fs = require('node:fs');
    for (const name of ['existsSync', 'readFileSync', 'readdirSync', 'readlinkSync']) {
      const real = fs[name];
      fs[name] = (path, ...rest) => real(${pattern}.test(path) ? ${JSON.stringify(join(folderWith({}), 'gone'))} : path, ...rest);
    }
    require('node:module').syncBuiltinESMExports();`,
  );
  return [process.execPath, '--require', preload, BUNDLE].map(quote).join(' ');
}

const NO_PYTHON = playbillWithout('no-python', /\/python3$/);
const ONLY_OWN_PYTHON = playbillWithout('own-python', /(?<!\/broken)\/python3$/);
const NO_PROC = playbillWithout('no-proc', /^\/proc\//);

/** Runs a script in a new folder. `left` lists the recordings and the temporary files that remain. */
function bash(script) {
  const cwd = folderWith({ 'broken/python3': '#!/bin/sh\nexit 1\n', 'not-executable': '#!/bin/sh\n' });
  chmodSync(join(cwd, 'broken/python3'), 0o755);
  const env = { ...process.env, TMPDIR: folderWith({}), XDG_STATE_HOME: folderWith({}) };
  const result = spawnSync('bash', ['-c', script], { cwd, env, encoding: 'utf8', timeout: 90_000 });
  const left = [join(cwd, 'out'), env.TMPDIR].filter(existsSync).flatMap((folder) => readdirSync(folder));
  return { ...result, left, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

for (const [what, start, reason] of [
  ['no python3', NO_PYTHON, /not recorded: there is no python3/],
  ['a python3 that fails', `PATH="$PWD/broken:$PATH" ${ONLY_OWN_PYTHON}`, /not recorded: .*broken\/python3/],
]) {
  test(`with ${what}, the command runs once, unrecorded, with its own input and status`, () => {
    const command = `sh -c 'echo once >>ran; cat - "$0"; exit 4' <(echo piped)`;
    const { status, stdout, stderr, left, read } = bash(`echo typed | ${start} run --resume --out out ${command}`);
    assert.deepEqual([status, stdout, read('ran'), left], [4, 'typed\npiped\n', 'once\n', []]);
    assert.match(stderr, reason);
    assert.match(stderr, /nothing was resumed/);
  });
}

for (const [how, start] of [
  ['without python3', NO_PYTHON],
  ['without /proc', NO_PROC],
]) {
  test(`${how}, a command that is missing, cannot start or is killed gets the status that a shell gives`, () => {
    const run = (command) => bash(`${start} run --out out ${command}`);
    const [missing, refused] = [run('./missing'), run('./not-executable')];
    assert.deepEqual([missing.status, refused.status, run(`sh -c 'kill -KILL $$'`).status], [127, 126, 137]);
    assert.match(missing.stderr, /\.\/missing.*no such file/i);
    assert.match(refused.stderr, /\.\/not-executable.*permission denied/i);
  });
}

test('without /proc, the command gets its arguments, its variables and the descriptors that it names', () => {
  const script = 'printf "%s|" "$NAME" "$@"; cat "$0"; exit 4';
  const { status, stdout, stderr } = bash(
    `NAME='café=1' ${NO_PROC} run --out out sh -c '${script}' <(echo piped) 'é 日' '' /dev/fd/900`,
  );
  assert.deepEqual([status, stdout], [4, 'café=1|é 日||/dev/fd/900|piped\n']);
  assert.doesNotMatch(stderr, /not recorded/);
});
