// Archives and folders in which most files are no logs, and what reading a log asks of the system.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { failure, folderWith, inputOf, play, recap, recorded, storeOf } from '../support/read.ts';
import { tarOf, zipOf } from '../support/wrappings.ts';

const FAILED = play('Site', ['Try', failure('a', { msg: 'the disk is full' })]) + recap({ a: { failed: 1 } });
const ATTRIBUTES = Buffer.from('\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\x02\0\0\0\x09\0\0\0\x32', 'latin1');

const FORMS = {
  zip: (files) => inputOf(zipOf(files)),
  'tar.gz': (files) => inputOf(gzipSync(tarOf(files))),
  folder: folderWith,
};

const skippedIn = ({ skipped }) => skipped.map(({ path, reason }) => `${path.replace(/.*\//, '')}: ${reason}`);

/** An input that counts how often its bytes are asked for again. */
function counted(content, chunkSize?) {
  const input = inputOf(content, chunkSize);
  const counter = { reads: 0 };
  const read = (start, end) => (counter.reads++, input.bytes.read(start, end));
  return { input: { ...input, bytes: { read } }, counter };
}

for (const [form, pack] of Object.entries(FORMS)) {
  test(`a Mac's own files in a ${form} are not listed as skipped, and all others are`, async () => {
    const store = await storeOf(
      pack({
        'run.log': FAILED,
        '._run.log': ATTRIBUTES,
        '__MACOSX/._run.log': ATTRIBUTES,
        '__MACOSX/old/._notes': ATTRIBUTES,
        '.DS_Store': ATTRIBUTES,
        'empty.txt': '',
        'not._mine': ATTRIBUTES,
      }),
    );
    assert.equal(store.runs.length, 1);
    assert.deepEqual(skippedIn(store), ['empty.txt: is empty', 'not._mine: is binary, not a log']);
  });
}

test("GitHub's download is still read once after a Mac has packed it again", async () => {
  const files = { '0_deploy.txt': FAILED, 'deploy/2_Run.txt': FAILED, '__MACOSX/._0_deploy.txt': ATTRIBUTES };
  assert.equal((await storeOf(inputOf(zipOf(files)))).runs.length, 1);
});

test('a zip of many files is listed in a few reads, and its empty files are not opened', async () => {
  const empties = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`${at}.txt`, '']));
  const { input, counter } = counted(zipOf({ ...empties, 'run.log': FAILED }));
  const store = await storeOf(input);
  assert.deepEqual([store.runs.length, store.skipped.length], [1, 1000]);
  assert.ok(counter.reads < 20, `${counter.reads} reads`);
});

const GONE_BACK_FOR = {
  "another program's JSON": `${'{"level": "info", "path": "/a"}\n'.repeat(1000)}${FAILED}`,
  "ansible-runner's events": recorded('kinds.runner.log').repeat(3),
};

for (const [what, text] of Object.entries(GONE_BACK_FOR)) {
  test(`${what} in the chunk that is being read costs no second read`, async () => {
    const { input, counter } = counted(text, () => 50_000);
    assert.ok((await storeOf(input)).runs.length > 0);
    assert.ok(counter.reads <= 6 * Math.ceil(text.length / 50_000), `${counter.reads} reads`);
  });
}
