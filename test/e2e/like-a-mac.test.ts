// We cannot run a Mac, so these tests give playbill the things in which a Mac differs: its name for the platform, Pythons
// that do not work or that lack `select.poll`, and a terminal that cannot receive copied text.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BUNDLE, PLAYBILL } from '../../scripts/pty.ts';
import { folderWith, playbill, saved } from '../support/read.ts';
import { CAUSE, DEMO, inTerminal, NEEDS_PTY } from '../support/shell.ts';

const AS_MAC = saved('mac.cjs', `Object.defineProperty(process, 'platform', { value: 'darwin' });`);
const PYTHON = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout.trim();

/** Records a command with these scripts as the first python3s on PATH. Returns which of them were tried. */
function recordWith(...scripts) {
  const cwd = folderWith(Object.fromEntries(scripts.map((script, index) => [`${index}/python3`, script])));
  for (const index of scripts.keys()) chmodSync(join(cwd, `${index}/python3`), 0o755);
  const PATH = [...[...scripts.keys()].map((index) => join(cwd, String(index))), process.env.PATH].join(':');
  // The pause gives the keeper time to look for closed pipes.
  const command = ['sh', '-c', `echo once >>ran; sleep 0.3; cat ${DEMO}; exit 4`];
  const words = ['--require', AS_MAC, BUNDLE, 'run', '--out', 'out', ...command];
  const { status, stdout } = spawnSync(process.execPath, words, {
    cwd,
    env: { ...process.env, PATH },
    encoding: 'utf8',
  });
  assert.deepEqual(
    [status, readFileSync(join(cwd, 'ran'), 'utf8'), readdirSync(join(cwd, 'out')).length],
    [4, 'once\n', 1],
  );
  assert.ok(stdout.includes(CAUSE));
  assert.ok(playbill([join(cwd, 'out')]).stdout.includes(CAUSE));
  return readFileSync(join(cwd, 'tried'), 'utf8');
}

test('a python3 that fails or cannot be started is passed over, and the command runs once', () => {
  const tried = recordWith(
    '#!/bin/sh\necho stub >>tried; exit 1',
    '#!/no/such/interpreter',
    `#!/bin/sh\necho good >>tried; exec ${PYTHON} "$@"`,
    '#!/bin/sh\necho needless >>tried',
  );
  assert.equal(tried, 'stub\ngood\n');
});

test('a Python without select.poll records the command', () => {
  const code =
    'import runpy, select, sys; del select.poll; del sys.argv[0]; runpy.run_path(sys.argv[0], run_name="__main__")';
  assert.equal(recordWith(`#!/bin/sh\necho old >>tried; shift 3; exec ${PYTHON} -B -c '${code}' "$@"`), 'old\n');
});

for (const [name, env] of Object.entries({
  "Apple's Terminal": { TERM_PROGRAM: 'Apple_Terminal' },
  'GNU screen': { STY: '1.pts-0.jump' },
  'the Linux console': { TERM: 'linux' },
})) {
  test(`${name} cannot receive a copy, so playbill says that and saves the text`, NEEDS_PTY, async (t) => {
    const TMPDIR = folderWith({});
    const pty = await inTerminal(t, `${PLAYBILL} ${DEMO}`, { env: { ...env, TMPDIR }, width: 300 });
    await pty.waitFor(CAUSE);
    pty.send('yr');
    await pty.waitFor(new RegExp(`Not copied: ${name} .*copied.txt.*--limit cache1`));
    assert.match(readFileSync(join(TMPDIR, readdirSync(TMPDIR)[0], 'copied.txt'), 'utf8'), /^--limit cache1\S+$/);
    assert.ok(!pty.output.includes('\x1b]52'));
  });
}
