// The built program in a real pseudo-terminal.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { openApp } from '../support/app.ts';
import { BUNDLE, hasPty, PLAYBILL, Pty, quote } from '../../scripts/pty.ts';
import { fixturePath, log, noProject, saved, scratch } from '../support/read.ts';

const DEMO = quote(fixturePath('demo.log'));
const CAUSE = 'curl: (7)';

async function run(t, command, options?) {
  const pty = await Pty.run(command, options);
  t.after(() => pty.close());
  return pty;
}

/** playbill under a shell that outlives it, and that tells its process id and its exit status. */
async function watched(t, { before = '', node = '', after = DEMO, env = {} } = {}) {
  const inner = `echo "pid $$ ."; exec ${quote(process.execPath)} ${node} ${quote(BUNDLE)} ${after}`;
  const pty = await run(t, `trap : INT; ${before} sh -c ${quote(inner)}; echo "status $?"; read never`, { env });
  await pty.waitFor(CAUSE);
  return { pty, pid: Number(/pid (\d+)/.exec(pty.output)[1]) };
}

function assertRestored(pty) {
  assert.equal(pty.terminal.buffer.active.type, 'normal');
  assert.deepEqual([pty.terminal.modes.bracketedPasteMode, pty.terminal.modes.wraparoundMode], [false, true]);
  assert.equal(pty.terminal.modes.mouseTrackingMode, 'none');
  assert.ok(pty.output.lastIndexOf('\x1b[?25h') > pty.output.lastIndexOf('\x1b[?25l'));
  assert.match(pty.stty('-a'), / icanon .* echo /s);
}

describe('in a terminal', { skip: !hasPty && "needs util-linux's script" }, () => {
  test('it shows the very frames that Ink draws for the other tests', async (t) => {
    const app = await openApp(t, fixturePath('demo.log'));
    const pty = await run(t, `${PLAYBILL} ${DEMO}`, { width: 100, height: 30, env: { CI: 'true' }, cwd: noProject });
    for (const key of ['', '2', 'k', '4', 'H', 'r', 'j', 'q', 's', 'j', '\r']) {
      if (key) await app.press(key);
      pty.send(key);
      await pty.waitFor(() => pty.lines.every((line, row) => line.trimEnd() === app.lines[row].trimEnd()));
    }
    assert.match(pty.screen, /Filter: status failed/);
  });

  test('a batch of keys all count, also through a menu, and nothing is written while idle', async (t) => {
    const pty = await run(t, `${PLAYBILL} ${DEMO}`);
    await pty.waitFor(CAUSE);
    pty.send('sjjjj\r3jjj');
    await pty.waitFor(/Filter: status ignored[^]*3 Hosts 4\/4/);
    await delay(500);
    pty.output = '';
    await delay(1200);
    assert.equal(pty.output, '');
  });

  test('a held key makes few frames, in the panes and in a table, and every press counts', async (t) => {
    const tasks = Array.from({ length: 400 }, (_, index) => [`Task ${index}`, `[WARNING]: number ${index}`, 'ok: [a]']);
    const pty = await run(t, `${PLAYBILL} ${quote(saved('long.log', log(tasks)))}`);
    await pty.waitFor('2 Tasks 400/400');
    for (const [keys, wanted] of [
      ['k'.repeat(300), '2 Tasks 100/400'],
      [`W${'j'.repeat(300)}\r`, '2 Tasks 301/400'],
    ]) {
      pty.output = '';
      pty.send(keys);
      await pty.waitFor(wanted);
      assert.ok(pty.output.length < 40_000, `${pty.output.length} bytes`);
    }
  });

  test('the mouse is off until M, and off again after a signal', async (t) => {
    const { pty, pid } = await watched(t);
    assert.equal(pty.terminal.modes.mouseTrackingMode, 'none');
    pty.send('M');
    await pty.waitFor(() => pty.terminal.modes.mouseTrackingMode === 'vt200');
    const row = pty.lines.findIndex((line) => line.includes('Warm')) + 1;
    pty.send(`\x1b[<0;15;${row}M\x1b[<0;15;${row}m`);
    await pty.waitFor('1 Plays 4/4');
    process.kill(pid, 'SIGTERM');
    await pty.waitFor('status 143');
    assertRestored(pty);
  });

  test('it follows a resize', async (t) => {
    const pty = await run(t, `${PLAYBILL} ${DEMO}`);
    await pty.waitFor(CAUSE);
    pty.resize(80, 24);
    await pty.waitFor(() => pty.lines[23].includes('q quit') && !pty.screen.includes('│'));
    assert.ok(pty.screen.includes(CAUSE));
  });

  for (const [name, key] of [
    ['q', 'q'],
    ['Ctrl-C', '\x03'],
  ]) {
    test(`${name} restores the terminal`, async (t) => {
      const { pty } = await watched(t, { after: `--exit-code --mouse ${DEMO}` });
      pty.send(key);
      await pty.waitFor('status 1');
      assertRestored(pty);
    });
  }

  for (const [signal, status] of [
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGINT', 130],
  ]) {
    test(`${signal} restores the terminal, and is what the shell sees`, async (t) => {
      const { pty, pid } = await watched(t);
      process.kill(pid, signal);
      await pty.waitFor(`status ${status}`);
      assertRestored(pty);
    });
  }

  test('a crash restores the terminal before it is reported', async (t) => {
    const fault = saved('fault.mjs', "process.on('SIGUSR2', () => { throw new Error('a planted fault'); });");
    const { pty, pid } = await watched(t, { node: `--import ${quote(fault)}` });
    process.kill(pid, 'SIGUSR2');
    await pty.waitFor(/internal error.*a planted fault[^]*status 70/);
    assertRestored(pty);
  });

  test('Ctrl-Z gives the shell back, and fg the screen', async (t) => {
    const pty = await run(t, 'PS1=ready: exec sh -i');
    pty.send(`${PLAYBILL} ${DEMO}\n`);
    await pty.waitFor(CAUSE);
    pty.send('\x1a');
    await pty.waitFor('Stopped');
    assert.equal(pty.terminal.buffer.active.type, 'normal');
    pty.send('fg\n');
    await pty.waitFor(CAUSE);
    pty.send('!');
    await pty.waitFor('4 causes');
  });

  test('a piped log takes keys from the terminal, and its spool is private and has no name', async (t) => {
    const folder = join(scratch, 'spool');
    mkdirSync(folder);
    const { pty, pid } = await watched(t, { before: `gzip -c ${DEMO} |`, after: '', env: { TMPDIR: folder } });
    const spool = readdirSync(`/proc/${pid}/fd`)
      .map((fd) => `/proc/${pid}/fd/${fd}`)
      .find((path) => readlinkSync(path).startsWith(folder));
    assert.deepEqual([statSync(spool).mode & 0o777, readdirSync(folder)], [0o600, []]);
    pty.send('q');
    await pty.waitFor('status 0');
  });

  test('after q the rest of a pipe is passed through, and its writer is not killed', async (t) => {
    const gate = join(scratch, 'gate');
    execFileSync('mkfifo', [gate]);
    const writer = `{ head -n 230 ${DEMO}; cat ${quote(gate)}; seq 20000; echo 'the writer finished'; }`;
    const pty = await run(t, `${writer} | ${PLAYBILL}; echo "status $?"; read never`);
    await pty.waitFor('RUNNING');
    pty.send('\x1a');
    await pty.waitFor('Ctrl-z is off');
    pty.send('\x03');
    await pty.waitFor('the pipe is still open');
    saved('gate', '');
    await pty.waitFor(/the writer finished\nstatus 0/);
    assertRestored(pty);
  });

  for (const [what, text, size] of [
    ['a hidden prompt', 'Vault password: \n', { width: 80, height: 24 }],
    ['several warnings', '[WARNING]: stray\n'.repeat(5), { width: 120, height: 40 }],
  ]) {
    test(`the next play mends the screen after ${what} bypassed the pipe`, async (t) => {
      const [stray, next, end] = ['stray', 'next', 'end'].map((name) => `${name}-${size.width}`);
      execFileSync('mkfifo', [stray, next, end], { cwd: scratch });
      const play = (name) => `printf 'PLAY [${name}] ***\\n\\nTASK [In ${name}] ***\\nok: [web1]\\n\\n'`;
      const writer = `{ ${play('one')}; cat ${stray} >/dev/tty; cat ${next}; ${play('two')}; cat ${end}; }`;
      const pty = await run(t, `${writer} | ${PLAYBILL}`, { ...size, cwd: scratch });
      await pty.waitFor(/Following In one[^]*q quit/);
      saved(stray, text);
      const firstLine = text.split('\n')[0].trim();
      await pty.waitFor(() => pty.lines.some((line) => line.startsWith(firstLine)));
      // A prompt keeps the pipe silent while it waits.
      await delay(500);
      saved(next, '');
      await pty.waitFor(/^.*\n Following In two[^]*q quit/);
      assert.ok(!pty.screen.includes(firstLine));
      assert.match(pty.lines[0], /standard input +RUNNING/);
      assert.equal(pty.screen.match(/q quit/g).length, 1);
      assert.match(pty.lines.at(-1), /q quit$/);
    });
  }

  test('NO_COLOR leaves no colour, and a locale that is not UTF-8 no other marks than ASCII', async (t) => {
    const pty = await run(t, `${PLAYBILL} ${DEMO}`, { env: { NO_COLOR: '1', LC_ALL: 'C' } });
    await pty.waitFor(CAUSE);
    assert.doesNotMatch(pty.output, /[[;]3\d(?:;\d+)*m|[^\0-\x7f]/);
  });

  test('y y sends OSC 52, and does not claim that the text arrived', async (t) => {
    const pty = await run(t, `${PLAYBILL} ${DEMO}`);
    await pty.waitFor(CAUSE);
    pty.send('yy');
    await pty.waitFor('Asked the terminal to copy the cause. Not every terminal allows this.');
    assert.match(atob(/\x1b\]52;c;(.*?)\x07/.exec(pty.output)[1]), /^curl: \(7\)/m);
  });

  test('a result that is too large for the clipboard is saved whole, for the user alone', async (t) => {
    const data = { stdout: 'x'.repeat(100_000) };
    const path = saved('large-result.log', log([['T', `ok: [a] => ${JSON.stringify(data)}`]]));
    const pty = await run(t, `env TMPDIR=${quote(scratch)} ${PLAYBILL} ${quote(path)}`);
    await pty.waitFor('Fields');
    pty.send('yj');
    await pty.waitFor(/Not copied: .* more than the terminal takes[^]*copied\.txt/);
    const folder = join(
      scratch,
      readdirSync(scratch).find((name) => name.startsWith('playbill-copy-')),
    );
    assert.deepEqual(JSON.parse(readFileSync(join(folder, 'copied.txt'), 'utf8')), data);
    assert.equal(statSync(folder).mode & 0o777, 0o700);
  });

  test('a wrong file gets its one line with no flash of the screen', async (t) => {
    const pty = await run(t, `${PLAYBILL} ${quote(saved('notes', 'milk\n'))}`);
    assert.equal(await pty.exited, 2);
    assert.match(pty.screen, /^playbill: .*holds no Ansible output/);
    assert.doesNotMatch(pty.output, /1049h/);
  });
});
