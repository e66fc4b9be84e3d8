import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

const cwd = new URL('../python', import.meta.url);
// The system's own Python comes first, as it does for the keeper. That one is the likeliest to have PyYAML.
const env = {
  PATH: `/usr/bin:${process.env.PATH}`,
  PYTHONPATH: '../../source/recorder/python/lib:../../source/recorder/python/keeper',
};

for (const file of readdirSync(cwd).filter((name) => name.startsWith('test_'))) {
  test(`the Python tests in ${file} pass`, () => {
    const { status, stderr, error } = spawnSync('python3', ['-B', '-m', 'unittest', file], {
      cwd,
      env,
      encoding: 'utf8',
    });
    assert.equal(status, 0, error?.message ?? stderr);
    assert.match(stderr, /^Ran [1-9]/m);
  });
}
