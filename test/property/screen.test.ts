import assert from 'node:assert/strict';
import { test } from 'node:test';
import xterm from '@xterm/headless';
import chalk from 'chalk';
import { Keyboard } from '../../source/terminal/keyboard.ts';
import { Screen } from '../../source/terminal/screen.ts';
import { paint, styleOf } from '../../source/ui/theme.ts';
import { pad, widthOf } from '../../source/util/width.ts';
import { seeded } from '../../scripts/random.ts';

const SIZE = { width: 40, height: 14 };
const THEME = { hasColour: true, isAscii: false };

async function cellsAfter(terminal, bytes) {
  await new Promise((resolve) => terminal.write(bytes, resolve));
  return Array.from({ length: SIZE.height }, (_, row) =>
    Array.from({ length: SIZE.width }, (__, column) => {
      const cell = terminal.buffer.active.getLine(row).getCell(column);
      const char = cell.getChars().trim();
      return [
        char,
        cell.isInverse(),
        cell.isUnderline(),
        char && [cell.getFgColor(), cell.isBold(), cell.isDim()],
      ].join();
    }).join(' '),
  );
}

test('after any series of frames the terminal shows the last, as if it had been written whole', async () => {
  const { pick, below } = seeded(3);
  const newTerminal = () => new xterm.Terminal({ cols: SIZE.width, rows: SIZE.height, allowProposedApi: true });
  const newLine = () => {
    let line = '';
    let room = SIZE.width;
    for (let count = below(7); count > 0; count--) {
      const whole = pick(['ok', '配置', 'e\u0301', '│', ' '.repeat(14), 'a longer text']);
      const text = pad(whole, Math.min(room, widthOf(whole)));
      const painted = paint(text, styleOf(pick(['plain', 'dim', 'failed', 'match', 'key']), THEME));
      line += below(5) === 0 ? chalk.inverse(painted) : painted;
      room -= widthOf(text);
    }
    return line;
  };
  const [screen, terminal] = [new Screen(SIZE), newTerminal()];
  const lines = Array.from({ length: SIZE.height }, newLine);
  await cellsAfter(terminal, '\x1b[?7l');
  for (let round = 0; round < 300; round++) {
    lines.splice(below(lines.length), 1);
    lines.splice(below(lines.length + 1), 0, newLine());
    lines[below(lines.length)] = newLine();
    assert.deepEqual(
      await cellsAfter(terminal, screen.update(lines.join('\n'))),
      await cellsAfter(newTerminal(), lines.join('\r\n')),
      `round ${round}`,
    );
  }
});

test('only what changed is written, and a scroll moves rows without writing them', () => {
  const screen = new Screen(SIZE);
  const page = (first) =>
    Array.from({ length: SIZE.height }, (_, row) => String.fromCharCode(97 + first + row).repeat(30)).join('\n');
  screen.update(page(0));
  assert.equal(screen.update(page(0)), '');
  assert.ok(screen.update(page(1)).length < 70);
  assert.equal(screen.update(page(1).replace('ccc', 'cXc')), '\x1b[2;2HX');
});

test('a list scrolls with the terminal beside another pane, unless putting that pane back costs more', async () => {
  const size = { width: 140, height: 14 };
  const letters = (index, count) => String.fromCharCode(97 + index).repeat(count);
  const page = (first, right) =>
    Array.from({ length: size.height }, (_, row) => `${letters(first + row, 50)}|${letters(row, right)}`).join('\n');
  for (const [right, scrolls] of [
    [3, true],
    [85, false],
  ]) {
    const [screen, terminal] = [new Screen(size), new xterm.Terminal({ cols: 140, rows: 14, allowProposedApi: true })];
    const [first, second] = [screen.update(page(0, right)), screen.update(page(1, right))];
    assert.equal(second.includes('\x1b[r'), scrolls);
    await new Promise((resolve) => terminal.write(first + second, resolve));
    const shown = Array.from({ length: size.height }, (_, row) =>
      terminal.buffer.active.getLine(row).translateToString().trimEnd(),
    );
    assert.equal(shown.join('\n'), page(1, right));
  }
});

async function decode(chunks, count) {
  const keyboard = new Keyboard();
  const heard = [];
  await new Promise((resolve) => {
    const hear = (each) => heard.push(each) === count && resolve();
    keyboard.listen({ key: hear, paste: (text) => hear({ text }) });
    for (const chunk of chunks) keyboard.feed(Buffer.from(chunk, 'latin1'));
  });
  return heard;
}

test('batched and split keys all count, and a paste is not keys', async () => {
  assert.deepEqual(await decode(['jjj\x1b', '[', 'A\x1bOB\xc3', '\xa9'], 6), ['j', 'j', 'j', '\x1b[A', '\x1b[B', 'é']);
  assert.deepEqual(await decode(['\x1bq\x1b\x1b[B\x1b'], 5), ['\x1b', 'q', '\x1b', '\x1b[B', '\x1b']);
  assert.deepEqual(await decode(['\x1b[200~quit\x1b[201~\n'], 2), [{ text: 'quit' }, '\r']);
});

test('a report of the mouse is one key however it is cut, and a release is none', async () => {
  const chunks = ['\x1b[<0;1', '2;7M\x1b[<0;12;7mj\x1b[M !!', '\x1b[<65;3;4Mq'];
  assert.deepEqual(await decode(chunks, 4), ['\x1b[<0;12;7M', 'j', '\x1b[<65;3;4M', 'q']);
});
