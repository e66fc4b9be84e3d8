import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { editorCommand } from '../../source/terminal/editor.ts';
import { hasPty, PLAYBILL, Pty } from '../../scripts/pty.ts';
import { failure, folderWith, play } from '../support/read.ts';

test('each editor gets the line in its own form', () => {
  const command = (env) => editorCommand('/a b.yml', 7, env);
  assert.deepEqual(command({}), ['vi', '+7', '/a b.yml']);
  assert.deepEqual(command({ VISUAL: '', EDITOR: 'nano -w' }), ['nano', '-w', '+7', '/a b.yml']);
  assert.deepEqual(command({ VISUAL: '"/my tools/code" --wait', EDITOR: 'ed' }), [
    '/my tools/code',
    '--wait',
    '--goto',
    '/a b.yml:7',
  ]);
  assert.deepEqual(command({ EDITOR: 'hx' }), ['hx', '/a b.yml:7']);
});

const FILE = "-c $(touch ran) it's.yml";

/** After a Ctrl-C it is slow to read a line, which playbill must leave to it, and puts that into the task. */
const EDITOR = `printf '%s\\n' "$@" >arguments
trap 'echo interrupted' INT
echo editing
sleep 9
sleep 1
until read word; do :; done
echo "  tags: $word" >>"$2"`;

async function start(t, command, editor = 'sh editor') {
  const cwd = folderWith({
    [FILE]: '- name: First\n  ping:\n- name: Try\n  ping:\n',
    'run.log': play('Site', ['Try', `task path: /elsewhere/${FILE}:3`, failure('a', { msg: 'full' })]),
    editor: EDITOR,
  });
  const pty = await Pty.run(`trap : INT; ${command}; echo "status $?"; read never`, { cwd, env: { VISUAL: editor } });
  t.after(() => pty.close());
  await pty.waitFor('3 - name: Try');
  return { pty, cwd };
}

describe('in a terminal', { skip: !hasPty && "needs util-linux's script" }, () => {
  for (const [input, command] of Object.entries({
    file: `${PLAYBILL} --mouse run.log`,
    pipe: `cat run.log | ${PLAYBILL} --mouse`,
  })) {
    test(`with a ${input}, the editor gets the path and every key, and the explorer comes back`, async (t) => {
      const { pty, cwd } = await start(t, command);
      pty.send('v');
      await pty.waitFor('editing');
      assert.deepEqual([pty.terminal.buffer.active.type, pty.terminal.modes.mouseTrackingMode], ['normal', 'none']);
      pty.send('\x03');
      await pty.waitFor('interrupted');
      pty.send('mended\r');
      await pty.waitFor(/4 Result[^]*5 +tags: mended/);
      assert.equal(readFileSync(join(cwd, 'arguments'), 'utf8'), `+3\n${join(cwd, FILE)}\n`);
      assert.ok(!existsSync(join(cwd, 'ran')));
      pty.send('q');
      await pty.waitFor('status 0');
    });
  }

  test('an editor that is not there is named, and nothing is lost', async (t) => {
    const { pty } = await start(t, `${PLAYBILL} run.log`, 'no-such-editor');
    pty.send('v');
    await pty.waitFor(/3 - name: Try[^]*Could not run no-such-editor/);
  });
});
