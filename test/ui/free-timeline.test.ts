import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { copyOfRollout } from '../support/recordings.ts';

/** The timeline of a play under the free strategy. Each host has the seconds that its two tasks took. */
async function timelineOf(t, lengths) {
  const hosts = Object.keys(lengths);
  const work = hosts.flatMap((host) =>
    lengths[host].flatMap((length, at) => {
      const [task, time] = [at + 1, at === 0 ? 0 : lengths[host][0]];
      return [
        { event: 'task', time, task, name: `Step ${task}` },
        { event: 'start', time, task, host },
        { event: 'result', time: time + length, task, host, status: 'ok', result: {} },
      ];
    }),
  );
  const batch = { event: 'batch', time: 0, play: 1, name: 'Site', strategy: 'free', hosts, play_hosts: hosts };
  const events = [batch, ...work].toSorted((a, b) => a.time - b.time);
  const path = copyOfRollout(([process, playbook]) => [
    process,
    playbook,
    ...events.map((event) => ({ ...event, time: playbook.time + event.time })),
  ]);
  const app = await openApp(t, path);
  await app.press('L');
  assert.match(app.screen, /Under the free strategy/);
  return app.screen;
}

test('under the free strategy, a host delays the run by how late it ends the play', async (t) => {
  const screen = await timelineOf(t, { a: [10, 10], b: [10, 10], c: [25, 25] });
  assert.match(screen, /Delayed the run most: c 30s \(\d+%\)\n/);
});

test('a host that is slow in one task and catches up in the next delays nothing', async (t) => {
  assert.doesNotMatch(await timelineOf(t, { a: [10, 30], b: [10, 30], c: [30, 10] }), /Delayed the run most/);
});
