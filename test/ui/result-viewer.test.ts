import assert from 'node:assert/strict';
import { test } from 'node:test';
import { widthOf } from '../../source/util/width.ts';
import { openApp } from '../support/app.ts';
import { failure, fixturePath, inputOf, log, saved } from '../support/read.ts';

async function view(t, body) {
  const app = await openApp(
    t,
    inputOf(log([['T', `ok: [a] => ${typeof body === 'string' ? body : JSON.stringify(body)}`]])),
  );
  await app.press('4', 'z');
  return app;
}

async function find(app, text) {
  await app.press('/');
  await app.type(text);
  await app.press('Enter');
}

test('strings keep their line breaks, and their *_lines twins are folded away', async (t) => {
  const app = await view(t, { stdout: 'first\nsecond', stdout_lines: ['first', 'second'] });
  assert.match(app.screen, /▾ stdout 2 lines\n +first\n +second\n +▸ stdout_lines same as stdout\n/);
});

test('a long string is wrapped with nothing lost, unless wrapping is off', async (t) => {
  const word = Array.from({ length: 120 }, (_, index) => index).join('-');
  const app = await view(t, { msg: word });
  assert.ok(app.screen.replace(/\s/g, '').includes(word));
  await app.press('w');
  assert.doesNotMatch(app.screen, /-119/);
});

test('integers keep their digits, and a string that looks like one is quoted', async (t) => {
  const app = await view(t, '{"big": 18446744073709551615, "text": "7"}');
  assert.match(app.screen, /big: 18446744073709551615\n +text: "7"/);
});

test('nodes fold one by one and all at once', async (t) => {
  const app = await view(t, { outer: { inner: { leaf: 1 } } });
  await find(app, 'leaf');
  await app.press('h', 'Space');
  assert.equal(app.cursors[0], '▸ inner 1 key {leaf: 1}');
  await app.press('-');
  assert.equal(app.cursors[0], '▸ outer 1 key {inner: {…}}');
  await app.press('=');
  assert.match(app.screen, /▾ inner 1 key\n +leaf: 1/);
});

test('JSON inside a string opens as a tree, with a jq path that reaches into it', async (t) => {
  const app = await view(t, { stdout: '{"pods": [{"app name": "api"}]}' });
  await find(app, 'stdout');
  await app.press('Enter', 'j', 'j', 'j', 'y', 'p', 'y', 'y');
  assert.deepEqual(app.asked.copied, ['.stdout | fromjson | .pods[0]["app name"]', 'api']);
});

test('search unfolds what holds a match, and n goes on', async (t) => {
  const app = await view(t, { a: 'needle one', invocation: { args: { deep: 'Needle two' } } });
  assert.doesNotMatch(app.screen, /two/);
  await find(app, 'needle');
  assert.match(app.screen, /1 of 2 matches/);
  await app.press('n');
  assert.equal(app.cursors[0], 'deep: Needle two');
  await find(app, 'Needle');
  assert.match(app.screen, /1 of 1 match/);
});

test('a log made without -v says how to get bodies', async (t) => {
  assert.match((await openApp(t, inputOf(log([['T', 'ok: [a]']])))).pane('Result'), /Run it with -v/);
});

test("a traceback's last line comes first", async (t) => {
  const app = await openApp(t, fixturePath('recorded/kinds.log'), { width: 80, height: 24 });
  await app.press('e');
  assert.match(app.pane('Result'), /FAILED · module_stderr LookupError: no such volume/);
});

test('a diff is coloured, and lines that were not understood stay with their task', async (t) => {
  const app = await openApp(t, fixturePath('recorded/diff.log'));
  const marksOf = (colour) => app.styled(colour).flatMap((text) => /^[-+]/.exec(text) ?? []);
  assert.deepEqual([marksOf(31), marksOf(32)], [['-'], ['+', '+']]);
  const noisy = await openApp(t, inputOf(log([['T', 'a stray line', 'ok: [a]']])));
  assert.match(noisy.pane('Result'), /other output of this task a stray line/);
});

test("a file that is overwritten gives an error, not another run's body", async (t) => {
  const text = (word) => log([['T', failure('a', { msg: 'x' }), `ok: [b] => {"msg": "${word}"}`]]);
  const app = await openApp(t, saved('rerun.log', text('first')));
  saved('rerun.log', text('second'));
  await app.press('j');
  assert.match(app.pane('Result'), /the file has been overwritten/);
});

test('wide characters and emoji keep the borders in line', async (t) => {
  const text = '配置 🚀 👩‍👩‍👧 e\u0301 '.repeat(20);
  const app = await openApp(t, inputOf(log([[text, failure(`ホスト`, { msg: text })]])));
  assert.deepEqual(new Set(app.lines.slice(1, -1).map(widthOf)), new Set([100]));
});

test('a million items open in parts, and any of them can be found', async (t) => {
  const app = await view(t, { list: Array.from({ length: 1_000_000 }, (_, index) => index * 3) });
  assert.match(app.screen, /▾ list 1,000,000 items/);
  await find(app, '2999997');
  await app.press('y', 'p');
  assert.deepEqual(app.asked.copied, ['.list[999999]']);
});

test('a 10 MB line with no spaces opens in the result and in the raw log', async (t) => {
  const app = await view(t, { blob: `${'x'.repeat(10_000_000)}end` });
  await find(app, 'xend');
  assert.match(app.cursors[0], /x?end$|x$/);
  await app.press('r', 'G');
  assert.match(app.screen.replace(/[\s›]/g, ''), /xxend"\}/);
});

test('JSON nested past the limit is shown as text', async (t) => {
  const app = await view(t, `{"a": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`);
  assert.match(app.screen, /shown as text: nested more than 200 deep/);
});
