import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { YAML_QUOTE } from '../support/samples.ts';
import { banner, failure, fixturePath, inputOf } from '../support/read.ts';

const REVIEW = fixturePath('recorded/review.log');

test('batches are one row, a task holds the hosts of all, and a host tells its batch', async (t) => {
  const app = await openApp(t, REVIEW, { width: 80, height: 24 });
  assert.equal(app.pane('Plays'), 'changed Roll out 3 batches');
  await app.press('j');
  assert.match(app.screen, /2 Tasks 1\/6/);
  await app.press('j', '3', 'G');
  assert.match(app.screen, /3 Hosts 20\/20/);
  assert.equal(app.cursors[2], 'changed web20 batch 3');
  await app.press('4', 'z');
  assert.match(app.title, /^web20 · changed · Close the spool/);
});

test('timings, grouping and failures cover all batches', async (t) => {
  const at = (second, text) => `2026-01-05 09:00:${second},000 p=7 u=ops n=ansible | ${text.trim()}\n`;
  const batch = (host, start, end, stdout) =>
    at(start, banner('PLAY [Web]')) +
    at(start, banner('TASK [Build]')) +
    at(end, `ok: [${host}] => {"stdout": "${stdout}"}`) +
    at(end, banner('TASK [Check]')) +
    at(end + 1, failure(host, { msg: 'no reply' }));
  const app = await openApp(t, inputOf(batch('a', 10, 14, 'x') + batch('b', 20, 23, 'x') + batch('c', 30, 35, 'y')));
  await app.press('t');
  assert.match(app.screen, /Build +3 batches +12s/);
  await app.press('!');
  assert.match(app.cursors[0], /FAILED 3 hosts Check no reply/);
  await app.press('Esc', '2', 'g', 'c');
  assert.match(app.pane('Hosts'), /2 hosts/);
});

const NOT_JSON =
  'We were unable to read either as JSON nor YAML, these are the errors we got from each:\nJSON: Expecting value: line 1 column 1 (char 0)\n\n';

test('the failures view gives an error with no task its whole row, and labels the text below its lead', async (t) => {
  const error = [
    'ERROR! ' + NOT_JSON + 'Syntax Error while loading YAML.',
    '  did not find expected key',
    ...YAML_QUOTE,
  ];
  const app = await openApp(t, inputOf(`${error.join('\n')}\n`));
  await app.press('!');
  assert.match(app.screen, /ERROR +Syntax Error while loading YAML\. did not find expected key/);
  assert.match(app.screen, /expected key *\n The whole error: We were unable/);
});

test('the demo opens on a hint and its task, at 80x24', async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), {
    width: 80,
    height: 24,
    projectFolder: fixturePath('playbooks'),
  });
  assert.match(
    app.pane('Result'),
    /curl: \(7\).* ▾ Hint .* ▸ Source roles\/shop\/tasks\/main\.yml:17 · found by name ▾ Fields msg: .* rc: 7/,
  );
  await app.resize({ width: 120, height: 24 });
  assert.match(app.lines.at(-1), /v edit/);
});
