// Each runs under a cap on the heap, and `playbill` gives up on a run that hangs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { PLAYBILL, quote } from '../../scripts/pty.ts';
import { failure, log, playbill, saved } from '../support/read.ts';

const capped = (megabytes) => ({ env: { ...process.env, NODE_OPTIONS: `--max-old-space-size=${megabytes}` } });

test('a 50 MB result is read', () => {
  const path = saved(
    'big.log',
    log([['T', failure('a', { msg: 'too big', stdout: 'a line of output\n'.repeat(3_000_000) })]]),
  );
  assert.match(playbill([path], capped(512)).stdout, /FAILED on 1 host: T\n.*\n +too big/);
});

test('--json does not keep its output, though its reader is slow', () => {
  const result = `ok: [a] => ${JSON.stringify({ stdout: 'x'.repeat(20_000) })}`;
  const path = saved('wide.log', log(Array.from({ length: 6000 }, () => ['T', result])));
  const { stdout } = spawnSync('sh', ['-c', `${PLAYBILL} --json ${quote(path)} | { sleep 1; wc -c; }`], {
    encoding: 'utf8',
    ...capped(48),
  });
  assert.ok(Number(stdout) > 120_000_000, stdout);
});

test('a line past the limit is refused, also from a small gzip file', () => {
  const path = saved('bomb.gz', Buffer.concat(Array(300).fill(gzipSync(Buffer.alloc(1_000_000, 'x')))));
  const { status, stderr } = playbill([path], capped(64));
  assert.equal(status, 2);
  assert.match(stderr, /line 1 is longer than 128 MB/);
});

test('a file past the limit is refused unread', () => {
  const path = saved('sparse.log', 'PLAY [a] ***\n');
  truncateSync(path, 4_000_000_001);
  assert.match(playbill([path], capped(64)).stderr, /larger than 4000 MB/);
});

const BODIES = {
  'too many values': `{"a": [${'{},'.repeat(6_000_000)}{}]}`,
  'too deep JSON': `{"a": ${'['.repeat(500_000)}${']'.repeat(500_000)}}`,
  'too deep YAML': `\n    a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`,
  'YAML that refers to itself': '\n    a: &a [*a]',
};

for (const [name, body] of Object.entries(BODIES)) {
  test(`a body with ${name} stays text, and its failure a failure`, () => {
    const path = saved('body.log', log([['T', `fatal: [a]: FAILED! => ${body}`]]));
    const [run] = JSON.parse(playbill(['--json', path], capped(512)).stdout).runs;
    const [{ data, text }] = run.plays[0].tasks[0].results;
    assert.deepEqual([run.status, data, text.trim()], ['failed', null, body.trim()]);
  });
}

test('more structure than the heap has room for is refused', () => {
  const path = saved('plays.log', 'PLAY [a] ***\nTASK [b] ***\n'.repeat(2_000_000));
  const { status, stderr } = playbill([path], capped(400));
  assert.equal(status, 2);
  assert.match(stderr, /more than Node's heap has room for/);
});
