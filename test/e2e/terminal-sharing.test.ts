// The explorer beside the other programs of a terminal: tmux, the shell and the editor.
import assert from 'node:assert/strict';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { PLAYBILL, quote } from '../../scripts/pty.ts';
import { logOf, projectWith, say } from '../support/project.ts';
import { failure, folderWith, play, saved } from '../support/read.ts';
import { CAUSE, DEMO, inTerminal, NEEDS_PTY } from '../support/shell.ts';

const FAILED = quote(saved('failed.log', logOf(['PLAY Site', 'Check | web1:F web2:F'])));
const OSC_52 = '\x1b]52;';

/** The explorer, with this script in place of tmux. */
async function insideTmux(t, script, log = FAILED) {
  const cwd = folderWith({ tmux: `#!/bin/sh\n${script}\n` });
  chmodSync(join(cwd, 'tmux'), 0o755);
  const env = { TMUX: 'stand-in', PATH: `${cwd}:${process.env.PATH}` };
  const pty = await inTerminal(t, `${PLAYBILL} ${log}`, { cwd, env, width: 200 });
  await pty.waitFor('no space left');
  return { pty, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

const TAKES_ALL = 'echo "$@" >words; cat >buffer';
/** A failure whose result is too long for a terminal's clipboard, but not for tmux. */
const LONG_RESULT = { msg: 'no space left', stdout_lines: Array.from({ length: 9000 }, (_, at) => `line ${at}`) };
const LONG = quote(saved('long.log', play('Site', ['Check', failure('web1', LONG_RESULT)])));

describe('in a terminal', NEEDS_PTY, () => {
  test("inside tmux, a copy goes to tmux's buffer, and tmux is asked to pass it on", async (t) => {
    const { pty, read } = await insideTmux(t, TAKES_ALL, LONG);
    pty.send('yj');
    await pty.waitFor("to tmux's buffer, and asked the terminal");
    assert.deepEqual([read('words'), JSON.parse(read('buffer'))], ['load-buffer -w -\n', LONG_RESULT]);
    assert.ok(!pty.output.includes(OSC_52));
  });

  test('a tmux that has no -w still gets the copy', async (t) => {
    const { pty, read } = await insideTmux(t, `[ "$2" = -w ] && exit 1; ${TAKES_ALL}`);
    pty.send('yr');
    await pty.waitFor("to tmux's buffer only");
    assert.equal(read('buffer'), '--limit web1,web2');
  });

  test('if tmux fails, the terminal is asked to copy', async (t) => {
    const { pty } = await insideTmux(t, 'exit 1');
    pty.send('yr');
    await pty.waitFor('Asked the terminal to copy');
    assert.ok(pty.output.includes(`${OSC_52}c;${btoa('--limit web1,web2')}\x07`));
  });

  test('outside tmux, a text of more than 74 kB is saved in a private folder instead', async (t) => {
    const TMPDIR = folderWith({});
    const pty = await inTerminal(t, `${PLAYBILL} ${LONG}`, { env: { TMPDIR }, width: 300 });
    await pty.waitFor('no space left');
    pty.send('yj');
    await pty.waitFor('Not copied');
    const path = join(TMPDIR, readdirSync(TMPDIR)[0], 'copied.txt');
    await pty.waitFor(path);
    assert.deepEqual([JSON.parse(readFileSync(path, 'utf8')), statSync(dirname(path)).mode & 0o077], [LONG_RESULT, 0]);
    assert.ok(!pty.output.includes(OSC_52));
  });

  test('after a resize, Ctrl-z and a SIGSTOP, the explorer fits the window and takes keys', async (t) => {
    const cwd = folderWith({});
    const pty = await inTerminal(t, "PS1='ready $?> ' bash --norc", { cwd });
    const isExploring = () => pty.terminal.buffer.active.type === 'alternate' && pty.lines.at(-1).includes('q quit');
    pty.send(`sh -c 'echo $$ >pid; exec "$@"' sh ${PLAYBILL} ${DEMO}\r`);
    await pty.waitFor(isExploring);
    pty.resize(130, 50);
    await pty.waitFor(isExploring);

    pty.send('\x1a');
    await pty.waitFor('ready 148>');
    pty.send('clear; fg\r');
    await pty.waitFor(isExploring);

    // playbill cannot catch SIGSTOP, so the shell writes on the explorer's screen and changes the terminal's mode.
    process.kill(Number(readFileSync(join(cwd, 'pid'), 'utf8')), 'SIGSTOP');
    await pty.waitFor('ready 147>');
    pty.send('clear; echo "wiped $?"\r');
    await pty.waitFor('wiped 0');
    pty.send('fg\r');
    await pty.waitFor(isExploring);
    pty.send('q');
    await pty.waitFor(() => pty.terminal.buffer.active.type === 'normal' && pty.screen.includes('ready 0>'));
  });

  test('the explorer fits a window that was resized while playbill was stopped', async (t) => {
    const pty = await inTerminal(t, "PS1='ready $?> ' bash --norc");
    pty.send(`${PLAYBILL} ${DEMO}\r`);
    await pty.waitFor(CAUSE);
    pty.send('\x1a');
    await pty.waitFor('ready 148>');
    pty.resize(130, 50);
    pty.send('clear; fg\r');
    await pty.waitFor(() => pty.lines[49].includes('q quit'));
    pty.send('q');
    await pty.waitFor('ready 0>');
  });

  test('Ctrl-l draws the screen again', async (t) => {
    const pty = await inTerminal(t, `${PLAYBILL} ${DEMO}`);
    await pty.waitFor(CAUSE);
    await new Promise((resolve) => pty.terminal.write('\x1b[2J', resolve));
    pty.send('\x0c');
    await pty.waitFor(CAUSE);
    pty.send('q');
    assert.equal(await pty.exited, 0);
  });

  test('an editor that cannot be started is reported, and the explorer comes back', async (t) => {
    const cwd = projectWith({ 'site.yml': [{ name: 'Site', hosts: 'all', tasks: [say('Check')] }] });
    const pty = await inTerminal(t, `${PLAYBILL} ${FAILED}`, { cwd, env: { VISUAL: './missing-editor' } });
    await pty.waitFor('no space left');
    pty.send('v');
    await pty.waitFor(/no space left[^]*Could not run \.\/missing-editor/);
    pty.send('q');
    assert.equal(await pty.exited, 0);
  });
});
