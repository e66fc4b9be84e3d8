import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, fixturePath, inputOf, log, recorded, saved, storeOf } from '../support/read.ts';

const SMALL = { width: 80, height: 24 };

const ok = (host, data) => `ok: [${host}] => ${typeof data === 'string' ? data : JSON.stringify(data)}`;
const item = (host, label, data) => `ok: [${host}] => (item=${label}) => ${JSON.stringify({ item: label, ...data })}`;
const open = (t, ...lines) => openApp(t, inputOf(log([['T', ...lines]])), SMALL);

async function goToField(app, text) {
  await app.press('.');
  await app.type(text);
  await app.press('Enter');
}

const factsOf = (address) => ({
  ansible_facts: {
    ...Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`ansible_fact_${index}`, { value: index }])),
    ansible_default_ipv4: { interface: 'eth0', address },
  },
  changed: false,
});

test('a deep fact is read on three hosts, and stays on its row', async (t) => {
  const app = await open(t, ...[1, 2, 3].map((number) => ok(`web${number}`, factsOf(`10.0.0.${number}`))));
  await app.press('.');
  await app.type('ipv4addr');
  assert.equal(app.cursors[0], '.ansible_facts.ansible_default_ipv4.address 10.0.0.1');
  await app.press('Enter');
  const rows = [];
  for (const number of [1, 2, 3]) {
    assert.match(app.title, new RegExp(`^web${number} · \\.ansible_facts\\.ansible_default_ipv4\\.address`));
    assert.match(app.styled(7).at(-1), new RegExp(`address: 10\\.0\\.0\\.${number}`));
    rows.push(app.lines.findIndex((line) => line.includes('address: ')));
    await app.press(']');
  }
  assert.equal(new Set(rows).size, 1);
  assert.match(app.screen, /web3 is the last host/);
  await app.press('[');
  assert.equal(app.cursors.at(-1), 'address: 10.0.0.2');
});

test('folds carry over, and a host that lacks the field says so without losing it', async (t) => {
  const data = (deep) => ({ first: { x: 1 }, second: { deep } });
  const app = await open(t, ok('a', data(1)), ok('b', { second: {} }), 'ok: [c]', ok('d', data(4)));
  await app.press('4', 'j', 'Space');
  await goToField(app, '.second.deep');
  for (const host of ['b', 'c']) {
    await app.press(']');
    assert.match(app.title, new RegExp(`^${host} · \\.second\\.deep \\(not here\\)`));
  }
  await app.press(']');
  assert.match(app.pane('Result'), /▸ first 1 key \{x: 1\} ▾ second 1 key deep: 4/);
  assert.equal(app.cursors.at(-1), 'deep: 4');
});

test("a loop's item is followed by its label, whatever its place, and never gives way to another", async (t) => {
  const app = await open(
    t,
    item('a', 'x', { v: 'ax' }),
    item('a', 'y', { v: 'ay' }),
    item('b', 'y', { v: 'by' }),
    item('b', 'x', { v: 'bx' }),
    item('c', 'z', { v: 'cz' }),
    item('c', 'x', { v: 'cx' }),
    item('d', 'w', { v: 'dw' }),
    item('d', 'y', { v: 'dy' }),
  );
  await goToField(app, 'results[1].v');
  await app.press(']');
  assert.deepEqual([app.cursors.at(-1), app.title.startsWith('b · item y · .results[0].v')], ['v: by', true]);
  await app.press(']');
  assert.match(app.title, /^c · .*\(not here\)/);
  await app.press(']');
  assert.equal(app.cursors.at(-1), 'v: dy');
});

test('. takes the paths of --field, reaches any item, and goes into JSON in a string', async (t) => {
  const items = Array.from({ length: 60 }, (_, index) => item('a', `n${index}`, { stdout: `{"pid": ${index}}` }));
  const app = await open(t, ...items);
  await app.press('.');
  await app.type('.results[].item');
  assert.match(app.pane('Go to'), /\.results\[0\]\.item n0 \.results\[1\]\.item n1/);
  await app.press('Esc');
  await goToField(app, '.results[-1].stdout | fromjson | .pid');
  await app.press('y', 'p');
  assert.deepEqual([app.cursors.at(-1), app.asked.copied], ['pid: 59', ['.results[59].stdout | fromjson | .pid']]);
  assert.match(app.title, /^a · item n59 · /);
});

test('. finds a key in a part of a large object, and says why a result has nothing to find', async (t) => {
  const packages = Object.fromEntries(Array.from({ length: 7000 }, (_, index) => [`lib-${index}`, [{ v: index }]]));
  const app = await open(t, ok('a', { packages }), 'ok: [b]');
  await app.press('.');
  assert.match(app.screen, /too large to list fully/);
  await app.type('packages["lib-6999"][0].v');
  await app.press('Enter');
  assert.equal(app.cursors.at(-1), 'v: 6999');
  await app.press(']', '.');
  assert.match(app.pane('Go to'), /Ansible printed no fields/);
});

const EXACT = String.raw`{"z": 1.0, "big": 18446744073709551615, "ports": {"443": [1e-05, -0.0], "80": "a\u001b\u009b\"b\n"}, "e": {}}`;

test('y j copies JSON with exact values, which a JSON parser takes, and says what it copied', async (t) => {
  const app = await open(t, ok('a', EXACT));
  await app.press('y', 'j');
  const [text] = app.asked.copied;
  assert.equal(text.replace(/\s/g, ''), EXACT.replace(/\s/g, ''));
  assert.deepEqual(JSON.parse(text), JSON.parse(EXACT));
  assert.match(app.screen, /Sent a's result as JSON/);
});

test('J shows the same JSON in colour, keeps the cursor at its field, and folds', async (t) => {
  const app = await open(t, ok('a', EXACT));
  await goToField(app, 'big');
  await app.press('J', 'z');
  assert.equal(app.pane('Result').replace(/[\s▾]/g, ''), EXACT.replace(/\s/g, ''));
  assert.equal(app.cursors[0], '"big": 18446744073709551615,');
  assert.ok(app.styled(35).includes('1.0') && app.styled(36).includes('"ports"'));
  await app.press('j', 'Space');
  assert.match(app.cursors[0], /^▸ "ports": \{…\}, 2 keys/);
  await app.press('J');
  assert.match(app.cursors[0], /^▸ ports 2 keys \{443: /);
});

test("y j gathers a loop's items, tells of those with no fields, and says when there is nothing", async (t) => {
  const app = await open(t, item('a', 'x', { v: 1 }), 'ok: [a] => (item=y)', 'ok: [b]');
  await app.press('y', 'j');
  assert.deepEqual(JSON.parse(app.asked.copied[0]), { results: [{ item: 'x', v: 1 }, null] });
  assert.match(app.screen, /no fields for 1 item/);
  await app.press(']', 'y', 'j');
  assert.match(app.screen, /Nothing was copied\. .*no\s+fields/s);
  assert.equal(app.asked.copied.length, 1);
});

test('answers come first and bookkeeping last, long output has line numbers, and facts open at their first level', async (t) => {
  const stdout = ['one', 'two', 'three', 'four', 'five'].join('\n');
  const app = await open(t, ok('a', { changed: false, cmd: 'x', rc: 0, stdout, msg: 'hi' }), ok('b', factsOf('::1')));
  await app.press('4', 'z');
  assert.equal(
    app.pane('Result'),
    '▾ Fields msg: hi rc: 0 ▾ stdout 5 lines 1 one 2 two 3 three 4 four 5 five cmd: x changed: false',
  );
  await app.press(']');
  assert.match(app.pane('Result'), /^▾ Fields ▾ ansible_facts 61 keys ▸ ansible_fact_0 1 key \{value: 0\} ▸/);
});

test('a long cause leaves room for some fields, says what it hides, and opens and folds', async (t) => {
  const app = await open(t, failure('a', { msg: `${'word '.repeat(140)}last`, rc: 3, code: 9 }));
  await app.resize({ width: 50, height: 24 });
  assert.match(app.pane('Result'), /^▾ Cause FAILED.* … \d+ more lines .*▾ Fields .*rc: 3/);
  await app.press('4', 'Enter');
  assert.doesNotMatch(app.pane('Result'), /more lines|Fields/);
  await app.press('Enter');
  assert.match(app.pane('Result'), /^▸ Cause FAILED · msg ▾ Fields/);
});

test('a diff that is also a field is shown once', async (t) => {
  const diff = { before: 'old value\n', after: 'new value\n', before_header: '/etc/x', after_header: '/etc/x' };
  const app = await open(t, `changed: [a] => ${JSON.stringify({ changed: true, diff })}`);
  await app.press('4', 'z', '=');
  assert.equal(app.screen.match(/new value/g).length, 1);
  assert.match(app.pane('Result'), /^▾ Diff \/etc\/x .*▸ diff same as the diff above/);
});

for (const [form, reformat] of [
  ['indented', (text) => text],
  ['on one line', (text) => `${JSON.stringify(JSON.parse(text.slice(text.indexOf('{\n'))))}\n`],
]) {
  test(`r opens a JSON document that is ${form} at the selected result`, async (t) => {
    const app = await openApp(t, saved('document.json', reformat(recorded('kinds.json.log'))), SMALL);
    await app.press('y', 'j');
    const { msg, results } = JSON.parse(app.asked.copied[0]);
    const host = /^\S+/.exec(app.title)[0];
    await app.press('r');
    const below = app.screen.slice(app.screen.indexOf('›')).replace(/\n */g, '');
    assert.match(below.slice(0, 170), results ? /\{/ : new RegExp(`"${host}": ?\\{`));
    assert.ok(below.includes(msg.split(' ')[0]), app.screen);
  });
}

test('a verbose log is never told to use -v', async (t) => {
  const logs = {
    'does not print the facts': log([['Gathering Facts', 'ok: [a]']]),
    'This log is verbose': `Using /etc/ansible/ansible.cfg as config file\n${log([['T', 'ok: [a]']])}`,
    'is verbose, but': log([
      ['U', ok('a', { changed: false })],
      ['T', 'ok: [a]'],
    ]),
    'verbose, but Ansible': log([['T', 'task path: /site.yml:3', 'ok: [a]']]),
  };
  for (const [reason, text] of Object.entries(logs)) {
    const app = await openApp(t, inputOf(text), { width: 99, height: 30 });
    assert.ok(app.pane('Result').includes(reason), app.screen);
    assert.doesNotMatch(app.screen, /-v\b/);
  }
  const debug = await openApp(
    t,
    inputOf(
      log([
        ['U', 'ok: [a] => {', '    "msg": "x"', '}'],
        ['T', 'ok: [a]'],
      ]),
    ),
  );
  assert.match(debug.pane('Result'), /Run it with -v/);
});

test('what a recording left out is told in the pane, as JSON, on copying, in the field view and in a diff', async (t) => {
  const leftOut = 'Some fields were not stored.';
  const [{ source }] = (await storeOf(fixturePath('demo.log'))).runs;
  const bodies = [
    { data: { rc: 0 }, leftOut },
    { data: {}, leftOut },
  ];
  t.mock.method(Object.getPrototypeOf(source), 'load', async (handle) => bodies[handle - 1]);
  const app = await open(t, ok('a', {}), ok('b', {}));
  assert.equal(app.pane('Result'), `▾ Fields rc: 0 ${leftOut}`);
  await goToField(app, 'rc');
  await app.press('f');
  assert.ok(app.screen.includes(`No value. ${leftOut}`), app.screen);
  await app.press('Esc', 'd', ']');
  assert.equal(app.pane('Result'), `▾ Fields ${leftOut}`);
  await app.press('J', 'y', 'j');
  assert.deepEqual([app.pane('Result'), app.lines.at(-1).trim()], [leftOut, `Nothing was copied. ${leftOut}`]);
  await app.press('d');
  assert.ok(app.pane('Two results').includes(leftOut));
  assert.doesNotMatch(app.screen, /-v\b/);
});

test('each field that . lists can be reached, in the tree and as JSON, whatever its key', async (t) => {
  const odd = { '': 1, 'a/b': { 'c d': [2] }, 'q"]': 3, '0': 4, é: 5, 'x | fromjson | .': 6 };
  const list = [...Array(600).fill(0), JSON.stringify({ inner: odd })];
  const app = await open(t, ok('a', { ...odd, list }));
  const paths = ['.[""]', '.["a/b"]["c d"][0]', String.raw`.["q\"]"]`, '.["0"]', '.["é"]', '.["x | fromjson | ."]'];
  const inString = paths.map((path) => `.list[600] | fromjson | .inner${path.slice(1)}`);
  for (const path of [...paths, ...inString]) {
    await goToField(app, path);
    await app.press('y', 'p', 'J', 'y', 'p', 'J');
    assert.deepEqual(app.asked.copied.splice(0), [path, path]);
  }
});

test('Enter that comes before the fields are listed still goes to the field', async (t) => {
  const app = await open(t, ok('a', factsOf('10.0.0.1')));
  await app.type('.ipv4addr\r');
  assert.equal(app.cursors.at(-1), 'address: 10.0.0.1');
});

test('an item that is followed is listed, however far into its loop it is', async (t) => {
  const others = Array.from({ length: 60 }, (_, index) => item('b', `n${index}`, { v: index }));
  const app = await open(t, item('a', 'x', { v: 'ax' }), ...others, item('b', 'x', { v: 'bx' }));
  await goToField(app, 'v');
  await app.press(']');
  assert.deepEqual([app.cursors.at(-1), app.title.startsWith('b · item x · .results[60].v')], ['v: bx', true]);
});
