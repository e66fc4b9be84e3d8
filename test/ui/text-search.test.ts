// Searching all output, the raw log and a result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, inputOf, play } from '../support/read.ts';

const said = (host, msg) => `ok: [${host}] => ${JSON.stringify({ msg })}`;

async function searchAll(t, lines, query) {
  const app = await openApp(t, inputOf(play('Site', ['Report', ...lines])));
  await app.press('/', 'Tab');
  await app.type(query);
  return app;
}

test('a search of all output finds a word at the end of a huge line, and on the line after it', async (t) => {
  const lines = [said('a', 'nothing'), said('b', `${'x '.repeat(400_000)}needle`), said('c', 'needle')];
  const app = await searchAll(t, lines, 'needle');
  assert.match(app.screen, /: 2 lines/);
  await app.press('Enter');
  assert.match(app.title, /^b\b/);
});

const ACCENTED = [
  said('a', 'échec 🔥'),
  String.raw`ok: [b] => {"msg": "\u00e9chec \ud83d\udd25"}`,
  said('c', 'Échec'),
  String.raw`ok: [d] => {"msg": "\u00c9chec"}`,
  said('e', 'echec'),
];

for (const [query, hosts] of Object.entries({ échec: 'abcd', Échec: 'cd', 'c 🔥': 'ab' })) {
  test(`a search of all output for "${query}" finds it whether or not JSON has escaped it`, async (t) => {
    const { screen } = await searchAll(t, ACCENTED, query);
    assert.equal([...screen.matchAll(/\d Report +(\w) /g)].map(([, host]) => host).join(''), hosts, screen);
  });
}

/** What `read` gives after each key. */
async function after(app, keys, read) {
  const seen = [];
  for (const key of keys) {
    await app.press(key);
    seen.push(read());
  }
  return seen;
}

test('n and N go through the matches in the raw log, and round its ends', async (t) => {
  const lines = [said('a', 'needle'), said('b', 'hay'), said('c', 'needle'), said('d', 'needle')];
  const app = await openApp(t, inputOf(play('Site', ['Report', ...lines])));
  await app.press('r', 'g', 'n');
  assert.match(app.screen, /no search yet/);
  await app.press('/');
  await app.type('needle');
  const place = () =>
    [/\[(\w)\]/.exec(app.cursors[0])[1], /again from the (\w+)/.exec(app.screen)?.[1]].join(' ').trim();
  assert.deepEqual(await after(app, ['Enter', 'n', 'n', 'n', 'N', 'N'], place), [
    'a',
    'c',
    'd',
    'a top',
    'd bottom',
    'c',
  ]);
});

test('w stops the raw log from wrapping, and l then scrolls to the end of a line', async (t) => {
  const app = await openApp(t, inputOf(play('Site', ['Report', said('a', `${'x'.repeat(100)} tail`)])));
  const showsTail = () => app.screen.includes('tail');
  assert.deepEqual(await after(app, ['r', 'w', 'l', 'h', 'w'], showsTail), [true, false, true, false, true]);
});

test('n and N go through the matches in a result, and round its ends', async (t) => {
  const data = { msg: 'no room', one: 'needle', other: 'hay', two: 'needle', three: 'needle' };
  const app = await openApp(t, inputOf(play('Site', ['Report', failure('a', data)])));
  await app.press('4', '/');
  await app.type('needle');
  const field = () => /· \.(\w+)/.exec(app.title)?.[1];
  const fields = await after(app, ['Enter', 'n', 'n', 'n', 'N', 'N'], field);
  assert.deepEqual(fields, ['one', 'two', 'three', 'one', 'three', 'two']);
});

test('w stops a result from wrapping', async (t) => {
  const app = await openApp(t, inputOf(play('Site', ['Report', said('a', `${'word '.repeat(30)}tail`)])));
  await app.press('2', 'G', '4');
  const showsTail = () => app.pane('Result').includes('tail');
  assert.deepEqual([showsTail(), ...(await after(app, ['w', 'w'], showsTail))], [true, false, true]);
});
