// Which template a failure is in. The messages are those of ansible-core 2.14 and 2.20.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findPlaces } from '../../source/project/places.ts';
import { findTemplate } from '../../source/project/variables/template.ts';
import { consulted } from '../support/project.ts';
import { failure, log } from '../support/read.ts';

const TEMPLATE = '# port is below\n{{ port | default(80) }}\nlisten {{ port }}\n';
const OLD = failure('a', { msg: "AnsibleUndefinedVariable: 'port' is undefined" });
const NEW = failure('a', { msg: "Task failed: 'port' is undefined" });
const IN_TASK = failure('a', { msg: "The task includes an option with an undefined variable. 'port' is undefined" });

async function templateOf(task, ...lines) {
  const files = { 'roles/web/tasks/main.yml': [{ name: 'Write', ...task }], 'roles/web/templates/a.j2': TEMPLATE };
  const { project, run } = await consulted(files, log([['web : Write', ...lines]]));
  const [location] = run.failures();
  const found = await findTemplate(project, location, await findPlaces(project, location));
  return found && `${project.nameOf(found.file)}:${found.line}`;
}

const WRITE = { template: { dest: '/etc/a', src: 'a.j2' } };
const LOOK_UP = { debug: { msg: "{{ lookup('template', 'a.j2') }}" } };

test('the template is found from the error or from the task, at the line that uses the variable', async () => {
  const block = "[ERROR]: Task failed: 'port' is undefined\nOrigin: /srv/roles/web/templates/a.j2\n";
  const item = `failed: [a] (item=a) => {"msg": "AnsibleUndefinedVariable: 'port' is undefined"}`;
  for (const [task, ...lines] of [
    [WRITE, OLD],
    [WRITE, NEW],
    [{ template: { src: '{{ chosen }}' } }, block, NEW],
    [{ 'ansible.builtin.template': 'src=a.j2 dest=/etc/a' }, OLD],
    [{ template: { src: '{{ item }}.j2' } }, item],
    [LOOK_UP, IN_TASK],
  ])
    assert.equal(await templateOf(task, ...lines), 'roles/web/templates/a.j2:3', JSON.stringify(task));
});

test("an error in the task's own lines, or in writing the file, is not the template's", async () => {
  assert.equal(await templateOf({ template: { src: 'a.j2', dest: '{{ port }}' } }, IN_TASK), null);
  assert.equal(await templateOf({ ...LOOK_UP, delegate_to: '{{ port }}' }, IN_TASK), null);
  assert.equal(await templateOf(WRITE, failure('a', { msg: 'Destination /etc not writable' })), null);
  assert.equal(await templateOf({ template: { src: '{{ chosen }}' } }, OLD), null);
});
