import assert from 'node:assert/strict';
import { test } from 'node:test';
import { caveatsOf } from '../../source/diagnosis/verdict.ts';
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

for (const [what, rescue, lines, isInDoubt] of [
  ['is only end_play', [{ meta: 'end_play' }], [], true],
  ['ends with end_host', [say('Tell'), { meta: 'end_host' }], ['Tell | a:.', 'Next | b:.'], true],
  ['has no meta task', [say('Tell')], ['Tell | a:.'], false],
  ['skipped its end_play', [{ meta: 'end_play', when: 'late' }], ['Next | a:. b:.'], false],
]) {
  test(`under the free strategy, a rescue that ${what} ${isInDoubt ? 'has a' : 'has no'} caveat`, async () => {
    const tasks = [{ block: [say('Try')], rescue }, say('Next')];
    const { run } = await consulted({ 'site.yml': [{ name: 'One', hosts: 'all', strategy: 'free', tasks }] }, [
      'PLAY One',
      'Try | a:r b:.',
      ...lines,
    ]);
    assert.ok(run.plan);
    assert.equal(caveatsOf(run).join().includes('meta: end_play'), isInDoubt);
  });
}
