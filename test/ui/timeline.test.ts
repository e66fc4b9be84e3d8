import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostPattern } from '../../source/analysis/filter.ts';
import { openApp } from '../support/app.ts';
import { fixturePath, inputOf, log } from '../support/read.ts';
import { ROLLOUT } from '../support/recordings.ts';
import { queued, timedEvents, timedLog } from '../support/timed.ts';

const SMALL = { width: 80, height: 24 };

const THREE = [
  ['Fetch', { a: [0, 2], b: [0, 2], c: [0, 32] }],
  ['Unpack', { a: [32, 42, 'changed'], b: [32, 52, 'changed'], c: [32, 42, 'changed'] }],
  ['Check', { a: [52, 52.01, 'failed'], b: [52, 60], c: [52, 60] }],
];

async function timeline(t, text, options = {}) {
  const app = await openApp(t, inputOf(text), { ...SMALL, hasColour: false, ...options });
  await app.press('L');
  assert.match(app.screen, /Timings \[Timeline\]/);
  return app;
}

const laneOf = (app, host) => app.lines.find((line) => new RegExp(`^[›> ] ${host} `).test(line));

test('it says which hosts cost the run most, and opens on the task that the first held up', async (t) => {
  const app = await timeline(t, timedEvents(THREE));
  assert.match(app.screen, /Delayed the run most: c 30s \(50%\), b 10s \(16%\)\n/);
  assert.match(app.cursors[0], /^c 30s ◆+▒+ ░+$/);
  assert.match(laneOf(app, 'b'), /░+· +▒+█+░+$/);
  assert.match(app.screen, /Fetch\n.*ok on c, took 32s\n The median host took 2\.0s\. The task waited 30s for c\./);
  assert.match(laneOf(app, 'a'), /F$/, 'a failure shows however short it was');
});

test('with colour it draws bars, the selected one has no colour, and the ruler stays whole', async (t) => {
  const tasks = [THREE[0], ['Unpack', { a: [32, 60, 'failed'], b: [32, 60, 'changed'], c: [32, 60] }]];
  const app = await timeline(t, timedEvents(tasks), { hasColour: true });
  assert.match(laneOf(app, 'a'), /▄{25,}F$/);
  assert.ok(app.styled(31).some((piece) => /^▄{25,}F$/.test(piece)));
  assert.ok(app.styled(33).some((piece) => /^▄{25,}$/.test(piece)));
  assert.match(app.cursors[0], /^c 30s ▄+█+▄+$/);
  assert.ok(!app.styled(32).some((piece) => piece.includes('█')));
  assert.match(app.screen, /┬0─+┬10s─+┬20s─+┬30s─+┬40s─+┬50s/);
});

test('the timings and the timeline are tabs of one view', async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), SMALL);
  await app.press('t');
  assert.match(app.screen, /\[Timings\] Timeline/);
  await app.press('Tab');
  assert.match(app.screen, /Timings \[Timeline\]/);
  await app.press('Tab', 'L', 'Esc');
  assert.match(app.screen, /1 Plays/);
});

for (const [form, write] of Object.entries({ events: timedEvents, 'a log_path file': timedLog })) {
  test(`in ${form}, the time that a task took to fail is not drawn as a change`, async (t) => {
    const app = await timeline(t, write([['Fetch', { a: [0, 10, 'failed'], b: [0, 10, 'changed'] }]]));
    assert.match(laneOf(app, 'b'), /b +▒{30,}$/);
    await app.press('j');
    assert.match(laneOf(app, 'a'), /a +F{30,}$/);
  });
}

test('the cursor walks the tasks, keeps its task from host to host, and Enter goes to that result', async (t) => {
  const app = await timeline(t, timedEvents(THREE));
  await app.press('l');
  assert.match(app.screen, /Unpack\n 32s into the run: changed on c, took 10s\n.*waited 10s for b/);
  await app.press('j', 'j', 'Enter');
  assert.match(app.cursors.join('\n'), /Unpack.*\nchanged a/);
  await app.press('L', 'k', 'e');
  assert.match(app.screen, /Check\n.*failed on a[^]*no room/);
  await app.press('h', 'h', 'h');
  assert.match(app.screen, /Fetch\n.*ok on a/);
  await app.press(']');
  assert.match(app.screen, /Unpack\n.*changed on a/);
});

test('zooming halves the time that is shown, around the cursor', async (t) => {
  const app = await timeline(t, timedEvents(THREE));
  const whole = laneOf(app, 'b');
  await app.press('l', '+', '=');
  assert.match(app.screen, /zoomed 4x[^]*┬30s/);
  assert.ok(laneOf(app, 'c').match(/◆/g).length > 35);
  await app.press('-', '-', '-');
  assert.equal(laneOf(app, 'b'), whole);
});

test('it reads in ASCII', async (t) => {
  const app = await timeline(t, timedEvents(THREE), { isAscii: true });
  assert.match(app.screen, /^[\n -~]+$/);
  assert.match(laneOf(app, 'c'), /\*+c+ +\.+$/);
  assert.match(app.screen, /\. ok {2}c changed {2}# delay {2}F failed/);
});

test('hosts that are slow together share the delay, and a filter changes no share', async (t) => {
  const text = timedEvents([['Fetch', { a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 11], e: [0, 11] }]]);
  assert.match((await timeline(t, text)).screen, /most: d 5\.0s \(45%\), e 5\.0s/);
  const narrowed = await timeline(t, text, { filter: { hosts: hostPattern('e', null) } });
  assert.match(narrowed.screen, /Timeline\] · 1 host, 11s[^]*most: e 5\.0s \(45%\)\n/);
});

test('a host holds up a task that the others skip, but not if no other is left to wait', async (t) => {
  const skipped = [['Back up', { db: [0, 9], web: [0, 0.01, 'skipped'] }]];
  const app = await timeline(t, timedEvents(skipped));
  assert.match(app.screen, /most: db 9\.0s \(100%\)[^]*Only one host ran it\. The task waited 9\.0s for db/);
  const survivor = [
    ['Reach', { db: [0, 1], web: [0, 1, 'failed'] }],
    ['Back up', { db: [1, 10] }],
  ];
  assert.match((await timeline(t, timedEvents(survivor))).screen, /No host here delayed/);
});

test('a host that is alone in its batch is compared with the other batches', async (t) => {
  const batches = [['Drain', { a: [0, 2] }], null, ['Drain', { b: [2, 22] }], null, ['Drain', { c: [22, 24] }]];
  assert.match((await timeline(t, timedEvents(batches))).screen, /most: b 18s \(75%\)\n/);
});

for (const [form, write] of Object.entries({ events: timedEvents, 'a log_path file': timedLog })) {
  test(`in ${form}, waiting for a fork is not slowness, and one slow host of 1,000 comes first`, async (t) => {
    const even = await timeline(t, write([['Fetch', queued(1000, 50)]]));
    assert.match(even.screen, /1,000 hosts[^]*No host here delayed the run/);
    const slow = await timeline(t, write([['Fetch', { ...queued(1000, 50), n617: [12, 60] }]]));
    assert.match(slow.screen, /most: n617 (40|39)s \(6\d%\)\n/);
    assert.match(slow.cursors[0], /^n617 .*◆$/);
  });
}

test("a log_path file gives each host's answer, unless it hides some of them", async (t) => {
  const counts = { a: { ok: 2, changed: 1, failed: 1 }, b: { ok: 3, changed: 1 }, c: { ok: 3, changed: 1 } };
  const whole = await timeline(t, timedLog(THREE, counts));
  assert.match(whole.screen, /most: c 28s[^]*answered after 32s[^]*includes any wait for a fork/);
  const hidden = await timeline(t, timedLog(THREE, counts).replace(/^.*ok: \[c\]\n/m, ''));
  assert.match(hidden.screen, /Timeline\] · 1 play[^]*cannot tell which hosts were slow/);
});

for (const [form, bubble] of Object.entries({
  'one line': '< $1 $2 >',
  'two lines': '/ $1 \\\n\\ $2 /',
})) {
  test(`a log_path file gives the same timeline with cowsay's banners of ${form}`, async (t) => {
    const plain = timedLog(THREE);
    const drawn = plain.replace(/(TASK) (\[.*\]) \*+/g, ` ____________\n${bubble}\n ------------\n  \\  ^__^\n`);
    assert.notEqual(drawn, plain);
    const { screen } = await timeline(t, drawn);
    assert.match(screen, /Timeline\] · 3 hosts[^]*most: c 28s/);
    assert.equal(screen, (await timeline(t, plain)).screen);
  });
}

test('a host that has not answered is named before those that were slow', async (t) => {
  const app = await timeline(t, timedLog([THREE[0], ['Unpack', { a: [32, 33], c: [32, 33] }]]));
  assert.match(app.screen, /No answer yet from b\. Delayed the run most: c/);
});

test('a recording has a lane for each host', async (t) => {
  const app = await openApp(t, ROLLOUT, SMALL);
  await app.press('L', 'e');
  assert.match(app.screen, /Timeline\] · \d hosts/);
  assert.match(app.cursors[0], /^shop4 .*F/);
});

test('with only task times it has a lane for each play, and names the last host to answer', async (t) => {
  const app = await openApp(t, fixturePath('demo.log'), SMALL);
  await app.press('L');
  assert.match(app.screen, /Timeline\] · 4 plays[^]*Prepare[^]*Set up[^]*Deploy the shop .*F/);
  await app.press('e');
  assert.match(
    app.screen,
    /become healthy \(shop\)\n.*failed, took .*4 attempts\n The last of its 4 hosts to answer was web\d/,
  );
  await app.press('Enter');
  assert.match(app.pane('Result'), /curl: \(7\)/);
});

test('with no times it says how to get them', async (t) => {
  const app = await timeline(t, log([['T', 'ok: [a]']]));
  assert.match(app.pane('Timeline'), /no timings.*playbill run.*log_path.*profile_tasks/);
});
