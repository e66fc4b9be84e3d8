import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pythons } from '../../source/recorder/pythons.ts';
import { folderWith } from '../support/read.ts';

test("the system's python3 is tried first on Linux and last on a Mac, and a relative folder never", () => {
  const root = folderWith({ 'system/python3': '', 'brew/python3': '', 'venv/python3': '', 'empty/other': '' });
  const [system, brew, venv, empty] = ['system', 'brew', 'venv', 'empty'].map((name) => join(root, name));
  const path = [venv, empty, `${system}/`, brew, venv, join('../'.repeat(30), brew)].join(':');
  const programsIn = (...folders) => folders.map((folder) => join(folder, 'python3'));
  assert.deepEqual(pythons(path, 'linux', system), programsIn(system, venv, brew));
  assert.deepEqual(pythons(path, 'darwin', system), programsIn(venv, brew, system));
});
