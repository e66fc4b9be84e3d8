import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openApp } from '../support/app.ts';
import { failure, inputOf, log, play } from '../support/read.ts';

const SMALL = { width: 80, height: 24 };
const TALL = { width: 120, height: 60 };

const steps = (role, count, line = 'ok: [a]') =>
  Array.from({ length: count }, (_, index) => [`${role && `${role} : `}${role || 'Own'} step ${index}`, line]);

const LONG = [
  ['Gathering Facts', 'ok: [a]'],
  ...steps('base', 10),
  ...steps('nginx', 9),
  ['nginx : Write the site', 'changed: [a]'],
  ...steps('shop', 2),
  ['shop : Migrate', failure('a', { msg: 'locked' })],
];

const open = (t, tasks, options = TALL) => openApp(t, inputOf(log(tasks)), options);

test('a long play opens with only the selected role unfolded, and each role has its count and worst status', async (t) => {
  const app = await open(t, LONG);
  assert.equal(
    app.pane('Tasks'),
    'ok Gathering Facts ok ▸ base 10 tasks changed ▸ nginx 10 tasks FAILED ▾ shop 3 tasks ok shop step 0 ok shop step 1 FAILED Migrate',
  );
  assert.match(app.screen, /2 Tasks 24\/24 · shop/);
});

test('a short play opens unfolded, and a role that comes back has a second row', async (t) => {
  const app = await open(t, [...steps('base', 1), ...steps('', 1), ...steps('base', 1)]);
  assert.equal(app.pane('Tasks'), 'ok ▾ base 1 task ok base step 0 ok Own step 0 ok ▾ base 1 task ok base step 0');
});

test("a role's row shows its most telling task, and walking past roles leaves them as they are", async (t) => {
  const app = await open(t, LONG);
  const before = app.pane('Tasks');
  await app.press('2', 'k', 'k', 'k', 'k');
  assert.equal(app.cursors[1], 'changed ▸ nginx 10 tasks');
  assert.match(app.cursors[2], /^changed/);
  assert.equal(app.pane('Tasks'), before);
  await app.press('y', 'y');
  assert.deepEqual(app.asked.copied, ['nginx']);
});

test('Space, h, l, - and = fold as they do in the hosts pane', async (t) => {
  const app = await open(t, LONG);
  await app.press('2', 'Space');
  assert.equal(app.cursors[1], 'FAILED ▸ shop 3 tasks');
  assert.match(app.pane('Result'), /locked/);
  await app.press('k', 'l', 'j');
  assert.equal(app.cursors[1], 'ok nginx step 0');
  await app.press('h');
  assert.equal(app.cursors[1], 'changed ▾ nginx 10 tasks');
  await app.press('=');
  assert.match(app.pane('Tasks'), /base step 9.*nginx step 8.*Migrate/);
  await app.press('j', '-');
  assert.equal(app.cursors[1], 'changed ▸ nginx 10 tasks');
  assert.doesNotMatch(app.pane('Tasks'), /step/);
  await app.press('M');
  await app.mouse('▸ base');
  assert.match(app.pane('Tasks'), /base step 0/);
});

test('every jump unfolds what it needs, even a role that the user folded', async (t) => {
  const app = await open(t, LONG);
  await app.press('2', 'Space', 'e');
  assert.equal(app.cursors[1], 'FAILED Migrate');
  await app.press('2', '-', '/');
  await app.type('base step 7');
  await app.press('Enter');
  assert.equal(app.cursors[1], 'ok base step 7');
  await app.press('!', 'Enter');
  assert.equal(app.cursors[1], 'FAILED Migrate');
  assert.match(app.pane('Tasks'), /▸ base/);
});

test('four or more skipped tasks in a row fold, unless they are all of a role or what the filter asks for', async (t) => {
  const skipped = (role, count) => steps(role, count, 'skipping: [a]');
  const app = await open(t, [
    ['First', 'ok: [a]'],
    ...skipped('', 4),
    ['Then', 'ok: [a]'],
    ...skipped('', 3),
    ...skipped('rhel', 5),
  ]);
  assert.match(
    app.pane('Tasks'),
    /^ok First skipped ▸ 4 tasks: Own step 0, .*? ok Then (skipped Own step \d ){3}skipped ▾ rhel 5 tasks skipped rhel step 0/,
  );
  await app.press('g', 'j', 'Space', 'j');
  assert.equal(app.cursors[1], 'skipped Own step 0');
  await app.press('s', 'G', 'Enter');
  assert.match(app.pane('Tasks'), /^(skipped Own step \d ){7}/);
});

test('with task paths, included files nest, and a file that includes itself does not nest for ever', async (t) => {
  const at = (file, name, line = 'ok: [a]') => [`web : ${name}`, `task path: /p/roles/web/tasks/${file}.yml:1`, line];
  const include = (from, file) => at(from, 'include_tasks', `included: /p/roles/web/tasks/${file}.yml for a`);
  const app = await open(t, [
    include('main', 'install'),
    include('install', 'poll'),
    at('poll', 'Ask'),
    include('poll', 'poll'),
    at('poll', 'Ask'),
    at('install', 'Clean'),
    at('main', 'Start'),
  ]);
  const rows = app.lines.flatMap((line) => /^│[› ] ok {6}(.*?)(?: +\d tasks)? *││/.exec(line)?.[1] ?? []);
  assert.deepEqual(rows.slice(1, 11), [
    '▾ web',
    '  include_tasks',
    '  ▾ install.yml',
    '    include_tasks',
    '    ▾ poll.yml',
    '      Ask',
    '      include_tasks',
    '      Ask',
    '    Clean',
    '  Start',
  ]);
});

const titleRows = (app) => app.lines.flatMap((line, row) => (/─ \d [A-Z]/.test(line) ? row : []));
const MIXED =
  play('Few', ['Short', 'ok: [h0]']) +
  play(
    'Many',
    [
      'Wide',
      ...Array.from({ length: 11 }, (_, host) => `ok: [h${host}] => {"lines": ${JSON.stringify(Array(50).fill(1))}}`),
    ],
    ...steps('', 80, 'ok: [h0]'),
  );

for (const size of [SMALL, { width: 150, height: 42 }]) {
  test(`at ${size.width}x${size.height} a pane grows once at most, and then none moves as the cursor does`, async (t) => {
    const app = await openApp(t, inputOf(MIXED), size);
    for (const pane of ['1', '2']) {
      await app.press('1', 'g', pane);
      const layouts = [];
      for (const key of 'gjjjGkkkgjGg') {
        await app.press(key);
        if (layouts.at(-1) !== titleRows(app).join()) layouts.push(titleRows(app).join());
      }
      assert.ok(titleRows(app).length >= 3);
      assert.ok(layouts.length <= 3 && new Set(layouts).size === layouts.length, layouts.join(' / '));
    }
  });
}

test('the longest list of the run gets most of the room', async (t) => {
  const wide = await openApp(t, inputOf(MIXED), { width: 150, height: 42 });
  assert.ok(wide.pane('Tasks').match(/Own step/g).length >= 22);
  const narrow = await openApp(t, inputOf(MIXED), SMALL);
  assert.ok(narrow.pane('Tasks').match(/Own step/g).length >= 8);
});
