// A command's output is stored once, and read back as Ansible gave it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { resultOf } from '../support/read.ts';
import { playOf, projectWith, yamlOf } from './run-support.ts';

test("a recording does not store an output's lines, and still gives those that Ansible made", () => {
  const tasks = [
    { name: 'Print', shell: String.raw`printf 'a\r\nb\rc\n\nd\fe\342\200\250f'; echo g >&2`, register: 'printed' },
    { name: 'Show', debug: { var: 'printed' } },
    { name: 'Each', command: 'echo {{ item.rc }}', loop: ['{{ printed }}'] },
    { name: 'Save', copy: { dest: '{{ playbook_dir }}/lines.json', content: '{{ printed.stdout_lines | to_json }}' } },
  ];
  const project = projectWith({ 'site.yml': yamlOf(playOf(tasks)) });
  assert.equal(project.run('ansible-playbook', 'site.yml').status, 0);
  assert.doesNotMatch(project.stored('events-1.jsonl'), /"std(?:out|err)_lines":\["/);

  const lines = JSON.parse(readFileSync(project.pathOf('lines.json'), 'utf8'));
  const [run] = project.report().runs;
  const [print, show, each] = ['Print', 'Show', 'Each'].map((name) => resultOf(run, name, 'web1'));
  assert.equal(lines.length, 7);
  assert.deepEqual([print.data.stdout_lines, print.data.stderr_lines], [lines, ['g']]);
  assert.deepEqual(show.data.printed.stdout_lines, lines);
  assert.deepEqual([each.items[0].data.stdout_lines, each.items[0].data.item.stdout_lines], [['0'], lines]);
  assert.doesNotMatch(JSON.stringify(run), /_ansible_std/);
});
