import assert from 'node:assert/strict';
import { appendFileSync, renameSync } from 'node:fs';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { banner, failure, log, row, saved } from '../support/read.ts';

const OPTIONS = { timeout: 60_000 };
const START = log([['First', 'ok: [a] => {"msg": "from the first file"}', 'ok: [b]', 'ok: [c]']]);

async function follow(t, name, text = START) {
  const path = saved(name, text);
  const app = await openApp(t, path, { follows: true });
  await app.waitFor(text ? /RUNNING/ : /Waiting for Ansible/);
  const write = (more, pattern) => (appendFileSync(path, more), app.waitFor(pattern));
  return { app, path, write };
}

test('the view follows the newest task, with its time, retries and pending hosts', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'pending.log');
  await write(`${banner('TASK [Second]')}ok: [a]\nFAILED - RETRYING: [c]: Second (9 retries left).\n`, /attempt 2/);
  assert.match(app.lines[1], /Following Second +\d+s · attempt 2 · waiting for b, c/);
  assert.equal(app.pane('Hosts'), 'pending b pending c 1 retry ok a');
  await app.waitFor(/Following Second +[1-9]\d*s/);
  await write(`${failure('b', { msg: 'full' })}\nok: [c]\n${banner('TASK [Third]')}`, /Following Third/);
  assert.equal(app.pane('Hosts'), 'pending a pending c');
});

test(
  'a key stops the following, a new failure is announced without moving the cursor, and F resumes',
  OPTIONS,
  async (t) => {
    const { app, write } = await follow(t, 'announce.log');
    await app.press('3', 'j');
    await write(
      `${banner('TASK [Second]')}${failure('c', { msg: 'disk full' })}\n${banner('TASK [Third]')}`,
      /Running Third/,
    );
    assert.match(app.screen, /New failure on c: Second/);
    assert.deepEqual(app.cursors.slice(1), ['ok First', 'ok b']);
    await app.press('e');
    assert.match(app.pane('Result'), /disk full/);
    assert.doesNotMatch(app.screen, /New failure/);
    await app.press('F');
    assert.equal(app.cursors[1], 'running Third');
  },
);

test('a loop is running, not ok, until it closes or the next task starts', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'loop.log');
  await write(`${banner('TASK [Loop]')}ok: [a] => (item=1)\nok: [b] => (item=1)\nok: [b]\n`, /waiting for c/);
  assert.match(app.pane('Hosts'), /running a 1 item ▸ ok b/);
  await app.press('F');
  await write(banner('TASK [Next]'), /Running Next/);
  assert.match(app.pane('Hosts'), /ok a 1 item/);
});

test('the result of an open loop takes in each new item, and keeps the cursor', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'loop-result.log');
  await write(`${banner('TASK [Loop]')}changed: [a] => (item=1) => {"rc": 1}\n`, /rc: 1/);
  await app.press('4', 'G');
  await write('changed: [a] => (item=2) => {"rc": 2}\n', /rc: 2/);
  assert.ok(app.cursors.includes('rc: 1'));
});

test('between two plays the cursor stays at the latest task, not at an old failure', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'plays.log', `${START}${failure('d', { msg: 'old' })}\n`);
  await write(`${banner('TASK [Second]')}ok: [a]\n${banner('PLAY [Later]')}`, /Later/);
  assert.match(app.cursors[1], /Second/);
});

test('a half-written line waits for its end', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'half.log', '');
  await write(`${banner('TASK [First]')}ok: [a]\nfatal: [b]: FAILED! => {"msg": "ha`, /First/);
  assert.doesNotMatch(app.screen, /FAILED/);
  await write('lf"}\n', /FAILED · msg[^]*half/);
});

test('at the recap the view goes to the failure, and the explorer stays open', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'end.log');
  const recap = ['a', 'b', 'c']
    .map((host) => `${host} : ok=1 changed=0 unreachable=0 failed=${Number(host === 'c')}\n`)
    .join('');
  await write(
    `${banner('TASK [Second]')}${failure('c', { msg: 'disk full' })}\n${banner('TASK [Third]')}${banner('PLAY RECAP')}${recap}\n`,
    /FAILED on 1 of 3/,
  );
  assert.match(app.pane('Result'), /disk full/);
  assert.equal(app.asked.quit, 0);
});

test('a warning that arrives by itself shows in an open W', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'warning.log');
  await app.press('W');
  await write('[WARNING]: the disk is nearly full\n', /Warnings: 1[^]*nearly full/);
});

test('the header of a followed run changes from FAILED to OK only with a run of its own', OPTIONS, async (t) => {
  const { app, write } = await follow(t, 'killed.log', log([['T', failure('a', { msg: 'full' })]]));
  await write(log([['T', 'ok: [a]']], row('a', { ok: 1 })), /run 2\/2 +OK on 1 host/);
  assert.doesNotMatch(app.screen, /FAILED/);
});

for (const how of ['truncated', 'rotated']) {
  test(`a ${how} file is noticed and said, and what was read stays readable`, OPTIONS, async (t) => {
    const { app, path } = await follow(t, `${how}.log`);
    if (how === 'rotated') renameSync(path, `${path}.1`);
    saved(
      `${how}.log`,
      log([
        ['A much longer name than any before it, to make the file grow', `ok: [z] => {"msg": "${'z'.repeat(200)}"}`],
      ]),
    );
    await app.waitFor(new RegExp(`run 2/2[^]*The file was ${how}`));
    await app.press('R', 'Up', 'Enter');
    assert.match(app.pane('Result'), /from the first file/);
  });
}
