import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { logOf, projectWith, say } from '../support/project.ts';
import { inputOf } from '../support/read.ts';

test('y r copies no limit for a log if add_host created a failed host', async (t) => {
  const projectFolder = projectWith({
    hosts: 'builder\n',
    'site.yml': [
      { name: 'Create', hosts: 'builder', tasks: [{ name: 'Add', add_host: { name: 'vm1', groups: 'new' } }] },
      { name: 'Set up', hosts: 'new', tasks: [say('Check')] },
    ],
  });
  const log = inputOf(logOf(['PLAY Create', 'Add | builder:c', 'PLAY Set up', 'Check | vm1:F']));
  const app = await openApp(t, log, { projectFolder, inventory: [join(projectFolder, 'hosts')], width: 160 });
  await app.press('y', 'r');
  assert.deepEqual(app.asked.copied, []);
  assert.match(app.screen, /Nothing was copied\. .*add_host.*vm1/);
});
