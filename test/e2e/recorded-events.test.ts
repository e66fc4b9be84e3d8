// Kinds of event that the kept recording does not have.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { playbill, taskNamed } from '../support/read.ts';
import { copyOfRollout } from '../support/recordings.ts';

test('each retry event counts for its own host', () => {
  const path = copyOfRollout((events) => {
    const at = events.findIndex(({ event, host }) => event === 'start' && host === 'shop1');
    const retry = { ...events[at], event: 'retry' };
    return events.toSpliced(at + 1, 0, retry, retry);
  });
  const { results } = taskNamed(JSON.parse(playbill(['--json', path]).stdout).runs[0], 'Make room for the state');
  assert.deepEqual(
    results.filter(({ retries }) => retries > 0).map(({ host, retries }) => [host, retries]),
    [['shop1', 2]],
  );
});

test('a recording of a play that matched no host says so', () => {
  const path = copyOfRollout(
    ([process, playbook]) => [
      process,
      ...[
        playbook,
        { event: 'batch', play: 1, name: 'Web', hosts: [], play_hosts: [] },
        { event: 'no_hosts' },
        { event: 'recap', hosts: {}, retry: [] },
        { event: 'end', status: 0 },
      ].map((event) => ({ ...event, time: playbook.time })),
    ],
    { status: 0 },
  );
  assert.match(playbill(['--summary', path]).stdout.split('\n')[0], /no hosts? matched/i);
});
