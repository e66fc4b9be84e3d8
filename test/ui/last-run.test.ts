import assert from 'node:assert/strict';
import { appendFileSync, openSync } from 'node:fs';
import { test } from 'node:test';
import { fileInput } from '../../source/sources/disk/log-file.ts';
import { openApp } from '../support/app.ts';
import { bulky, logged } from '../support/long-logs.ts';
import { failure, play, recap, saved } from '../support/read.ts';

const old = play('Old', ['Work', bulky('a', 20_000)]) + recap({ a: { ok: 1 } });
const earlier = old.repeat(50);
const failing =
  play(
    'New',
    ['Prepare', '[WARNING]: mind the gap', 'ok: [a] => (item=one)', 'ok: [a] => (item=two)', 'ok: [b]', 'ok: [c]'],
    ['Install', 'ok: [a]', 'ok: [b]', 'ok: [c]'],
    ['Check', ...['a', 'b', 'c'].map((host) => failure(host, { msg: 'the disk is full', free: `none on ${host}` }))],
  ) + recap({ a: { ok: 2, failed: 1 }, b: { ok: 2, failed: 1 }, c: { ok: 2, failed: 1 } });

/** The app on the last run of a log. The reading in order stands still after its first chunk, until `readRest`. */
async function openAtEnd(t, text, options = {}) {
  const path = saved('huge.log', text);
  const input = fileInput(path, { fd: openSync(path, 'r') });
  let release;
  const released = new Promise((resolve) => (release = resolve));
  async function* chunks() {
    for await (const chunk of input.chunks) {
      yield chunk;
      await released;
    }
  }
  const app = await openApp(t, { ...input, chunks: chunks() }, { hugeBytes: 1, width: 140, ...options });
  await app.waitFor(/Still reading the earlier runs/);
  await app.press('Ctrl-l');
  const readRest = async () => {
    release();
    await app.waitFor(/^.* run \d+\/\d+ /);
    await app.press('Ctrl-l');
  };
  return { app, readRest, path };
}

test('the cause of the last run is shown first, with no run number and no line number', async (t) => {
  const { app, readRest } = await openAtEnd(t, earlier + failing);
  assert.match(app.lines[0], /huge\.log {2}last run FAILED on 3 of 3 hosts .*\d+%/);
  assert.match(app.pane('Result'), /the disk is full/);
  const visit = async () => {
    const screens = [app.screen];
    for (const keys of [['!', 'l'], ['W']]) {
      await app.press(...keys);
      screens.push(app.screen);
    }
    await app.press('q');
    return screens;
  };
  for (const screen of await visit()) assert.doesNotMatch(screen, /log line|To run again/);
  await readRest();
  assert.match(app.lines[0], /run 51\/51 {2}FAILED on 3 of 3 hosts/);
  assert.doesNotMatch(app.screen, /Still reading/);
  for (const screen of await visit()) assert.match(screen, /log line 4\d\d/);
});

test("an error's line is given only once it is known", async (t) => {
  const { app, readRest } = await openAtEnd(t, `${earlier + play('New', ['Work', 'ok: [a]'])}ERROR! no such role\n`);
  assert.match(app.pane('Result'), /stopped with an error no such role/);
  await readRest();
  assert.match(app.pane('Result'), /stopped with an error at log line 4\d\d/);
});

test('what needs the whole log says so, and a search of all output waits for it', async (t) => {
  const { app, readRest } = await openAtEnd(t, earlier + failing);
  for (const keys of [['r'], ['R'], ['C'], ['i'], ['y', 'r']]) {
    await app.press(...keys);
    assert.match(app.lines.at(-1), /still reading the log\. Try this key again/, keys.join(' '));
  }
  assert.deepEqual(app.asked.copied, []);
  await app.press('/', 'Tab');
  await app.type('none on b');
  assert.match(app.screen, /The search starts once the whole log has been read/);
  await readRest();
  assert.match(app.screen, /Search all output: 1 line/);
});

// The second list of keys is pressed once the earlier runs are there.
const VISITS = {
  'another host and a field of its result': [['j', '4', 'G'], [']']],
  'an item of a loop': [['2', 'g', '3', 'l', 'j', 'j'], ['k']],
  'a jump that Esc undoes': [['2', 'g', '3', 'j', 'e'], ['Esc']],
  'an unfolded cause': [['!', 'l', 'j', 'j'], ['Enter']],
  'a table that was closed': [['!', 'l', 'j', 'q'], ['!']],
  'a marked result': [
    ['d', 'j'],
    ['k', 'd'],
  ],
  'two results side by side': [['d', 'j', 'd'], ['j']],
  'a name that is being typed': [['/', 'I', 'n'], ['Enter']],
  'the matches of a name': [['/', 'P', 'r', 'e', 'p', 'Enter', 'G'], ['n']],
  'a field that is being typed': [['j', '.', 'f', 'r'], ['Enter']],
  'a field on every host': [['f'], ['Enter']],
  'grouped hosts': [['2', 'k', 'c', 'l', 'j'], ['j']],
};

for (const [name, [before, after]] of Object.entries(VISITS)) {
  test(`the user's place is kept: ${name}`, async (t) => {
    const { app, readRest, path } = await openAtEnd(t, earlier + failing);
    const inOrder = await openApp(t, path, { width: 140 });
    await app.press(...before);
    await readRest();
    await inOrder.press(...before, 'Ctrl-l');
    assert.equal(app.screen, inOrder.screen);
    for (const each of [app, inOrder]) await each.press(...after);
    assert.equal(app.screen, inOrder.screen);
  });
}

test('a last run that passed stays on the screen, and the header tells that the job did not', async (t) => {
  const { app, readRest } = await openAtEnd(t, failing + earlier);
  assert.match(app.lines[0], /last run OK on 1 host/);
  assert.match(app.lines[1], /no verdict on the whole job yet/);
  await readRest();
  assert.match(app.lines[0], /run 51\/51 {2}OK on 1 host.*the job did not pass: see run 1/);
});

test('a run that turns out to have begun far earlier is shown afresh', async (t) => {
  const under = (prefix, text) => text.replace(/^(?=.)/gm, prefix);
  const start = under('one | ', play('First', ['Check', failure('b', { msg: 'broke early' })]));
  const { app, readRest } = await openAtEnd(
    t,
    start + under('two | ', earlier) + under('one | ', play('Second', ['Go on', 'ok: [a]'])),
  );
  assert.match(app.lines[0], /READING/);
  await app.press('H');
  await readRest();
  assert.match(app.pane('Result'), /broke early/);
});

test('a followed file shows its last run first, and is then followed', async (t) => {
  const text = earlier.repeat(20) + play('New', ['First step', 'ok: [a]']);
  const path = saved('followed.log', text.replace(/^(.+)\n+/gm, (_, line) => logged(1, line)).trimStart());
  const app = await openApp(t, path, { follows: true, hugeBytes: 1 });
  await app.waitFor(/Still reading the earlier runs[^]*First step/);
  await app.waitFor(/run 1001\/1001 {2}RUNNING/);
  appendFileSync(path, logged(1, 'TASK [Second step] *****') + logged(1, 'ok: [a]'));
  await app.waitFor(/›.*Second step/);
});
