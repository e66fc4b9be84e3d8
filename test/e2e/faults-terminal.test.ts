// Terminals that close, lose bytes or can do little.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { Keyboard } from '../../source/terminal/keyboard.ts';
import { PLAYBILL } from '../../scripts/pty.ts';
import { CAUSE, DEMO, folderWithPipes, inTerminal, NEEDS_PTY } from '../support/shell.ts';

const [PASTE, PASTE_END, CTRL_C] = ['\x1b[200~', '\x1b[201~', '\x03'];
/** Longer than any wait of the keyboard's. */
const SILENCE = 700;

/** A number among the chunks is a silence of that many milliseconds. */
async function heardOf(...chunks) {
  const heard = [];
  const keyboard = new Keyboard();
  keyboard.listen({ key: (key) => heard.push(key), paste: (text) => heard.push({ text }) });
  for (const chunk of [...chunks, 50]) {
    if (typeof chunk === 'number') await delay(chunk);
    else keyboard.feed(Buffer.from(chunk));
  }
  return heard;
}

test('a paste with no end marker ends at the next key that is typed', async () => {
  assert.deepEqual(await heardOf(`${PASTE}web`, SILENCE, 'j', 'k'), [{ text: 'web' }, 'j', 'k']);
  assert.deepEqual(await heardOf(PASTE, SILENCE, '\x1b[B'), ['\x1b[B']);
});

test('Ctrl-C works at once in a paste or a sequence that was cut short', async () => {
  assert.deepEqual(await heardOf(`${PASTE}web`, CTRL_C), [{ text: 'web' }, CTRL_C]);
  assert.deepEqual(await heardOf(`${PASTE}web${CTRL_C}`), [{ text: 'web' }, CTRL_C]);
  for (const start of ['\x1b[', '\x1bO', '\x1b[<0;1']) assert.deepEqual(await heardOf(start, CTRL_C), [CTRL_C]);
});

test('a slow paste is still text, whatever it holds and wherever it is held up', async () => {
  assert.deepEqual(await heardOf(`${PASTE}a${CTRL_C}b`, SILENCE, `quit${PASTE_END}`), [{ text: `a${CTRL_C}bquit` }]);
  assert.deepEqual(await heardOf(`${PASTE}web\x1b`, SILENCE, '[201~j'), [{ text: 'web' }, 'j']);
});

describe('in a terminal', NEEDS_PTY, () => {
  for (const [what, command, shown] of [
    ['a file', `${PLAYBILL} ${DEMO}`, CAUSE],
    ['a followed file', `${PLAYBILL} -f ${DEMO}`, 'q quit'],
    ['a pipe', `cat ${DEMO} | ${PLAYBILL}`, CAUSE],
  ]) {
    test(`closing it over ${what} ends playbill as a hang-up does, with no abort`, async (t) => {
      const { folder, pathOf } = folderWithPipes('status');
      const pty = await inTerminal(t, `(trap : HUP; ${command} 2>errors; echo $? >status); :`, { cwd: folder });
      await pty.waitFor(shown);
      await pty.close();
      assert.equal(await readFile(pathOf('status'), 'utf8'), '129\n');
      assert.doesNotMatch(await readFile(pathOf('errors'), 'utf8'), /playbill|Assertion/);
    });
  }

  test('Ctrl-C quits after a paste with no end marker', async (t) => {
    const pty = await inTerminal(t, `${PLAYBILL} ${DEMO}; echo "status $?"; read never`);
    await pty.waitFor(CAUSE);
    pty.send(`${PASTE}web${CTRL_C}`);
    await pty.waitFor('status 0');
  });

  test('TERM=dumb gets the summary, with no control sequence', async (t) => {
    const pty = await inTerminal(t, `${PLAYBILL} ${DEMO}; echo "status $?"; read never`, { env: { TERM: 'dumb' } });
    await pty.waitFor(/status 0|q quit/);
    const output = pty.output.replace('\x1b[H\x1b[2J', '');
    assert.ok(output.includes(CAUSE));
    assert.ok(!output.includes('\x1b'));
  });

  test('alternate scroll is saved before it is set, and restored at the exit', async (t) => {
    const pty = await inTerminal(t, `${PLAYBILL} ${DEMO}`);
    await pty.waitFor(CAUSE);
    pty.send('q');
    await pty.exited;
    assert.deepEqual(pty.output.match(/\?1007./g), ['?1007s', '?1007h', '?1007r']);
  });
});
