import assert from 'node:assert/strict';
import { test } from 'node:test';
import { consulted, logOf, say } from '../support/project.ts';
import { runOf } from '../support/read.ts';

for (const [kind, more, shown] of [
  ['a role that is not in the project', { roles: ['base'] }, 'base : Copy'],
  ['a file whose name is a template', { pre_tasks: [{ import_tasks: '{{ system }}.yml' }] }, 'Copy'],
]) {
  test(`with -vv, the tasks of ${kind} do not make the playbook look changed`, async () => {
    const text = logOf(['PLAY One', `${shown} | a:.`, 'Ask | a:F']).replace(
      /(Copy\] \*+\n)/,
      '$1task path: /srv/elsewhere/tasks/main.yml:40\n',
    );
    const { run } = await consulted(
      { 'site.yml': [{ name: 'One', hosts: 'all', ...more, tasks: [say('Ask')] }] },
      text,
    );
    assert.deepEqual(
      [run.tasks()[0].path, run.plan?.playbooks, run.mismatches],
      ['/srv/elsewhere/tasks/main.yml:40', ['site.yml'], []],
    );
  });
}

for (const [order, metas] of [
  ['first', ['Leave', 'Leave | b:-']],
  ['last', ['Leave | b:-', 'Leave']],
]) {
  test(`a host that may have left by end_host, with its banner ${order}, is not blamed on a missing role`, async () => {
    const text = logOf(['PLAY One', 'Ask | a:. b:.', ...metas, 'include_role : absent']).replace(
      /(absent\] \*+\n)/,
      "$1ERROR! the role 'absent' was not found in /srv/roles\n",
    );
    const run = await runOf(text);
    assert.deepEqual([run.status, run.retry_hosts], ['failed', ['b']]);
  });
}
