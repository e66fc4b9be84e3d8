// Under the free strategy, Ansible can report a missing role before it prints the include's banner.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { endingOf } from '../../source/diagnosis/ending/ending.ts';
import { consulted, logOf } from '../support/project.ts';

for (const [where, tasks] of [
  ['is still at other tasks', ['Ask | a:. b:.', 'Copy | a:c', 'Add', 'Look | b:c', 'Add']],
  ['has printed nothing yet', ['Ask | a:.', 'Copy | a:c', 'Add', 'Look | b:.', 'Add']],
])
  test(`a missing role printed before its banner may have stopped a host that ${where}`, async () => {
    const log = logOf(['PLAY One', ...tasks]).replace(/(?=\nTASK \[Add)/, "ERROR! the role 'extras' was not found\n");
    const { run } = await consulted({}, log);
    const states = endingOf(run)
      .hosts()
      .map(({ host, state }) => `${host} ${state}`);
    assert.deepEqual(states, ['a stopped', 'b unknown']);
  });
