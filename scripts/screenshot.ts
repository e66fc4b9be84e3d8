// Draws what the built program puts on a terminal as an SVG.
// usage: npm run screenshot -- [--light] [--size 120x40] [--keys KEYS] [LOG [OUTPUT]]
import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { IBufferLine } from '@xterm/headless';
import { PLAYBILL, Pty, quote } from './pty.ts';

const options = {
  light: { type: 'boolean' },
  size: { type: 'string', default: '116x30' },
  keys: { type: 'string', default: '' },
} as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [log = 'fixtures/demo.log', output = 'docs/screenshot.svg'] = positionals;
const [width = 0, height = 0] = values.size.split('x').map(Number);

const CELL = { width: 8.4, height: 17 };
const MARGIN = 10;
const THEME = values.light
  ? {
      paper: '#ffffff',
      ink: '#202020',
      colours: ['#000', '#c01c28', '#1a7f37', '#9a6700', '#1c5fc9', '#9141ac', '#0a7d8c'],
    }
  : {
      paper: '#16181d',
      ink: '#d8dee9',
      colours: ['#000', '#f2777a', '#8fc974', '#e5c07b', '#6cb2f7', '#c68ae0', '#5cc4d0'],
    };

const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const xOf = (column: number) => (MARGIN + column * CELL.width).toFixed(1);

/** Neighbouring cells that look alike. */
interface Stretch {
  style: string;
  column: number;
  background: string | undefined;
  text: string;
}

function stretchesOf(line: IBufferLine | undefined) {
  const stretches: Stretch[] = [];
  for (let column = 0; column < width; column++) {
    const cell = line?.getCell(column);
    if (!cell) break;
    const colour = cell.isFgDefault() ? THEME.ink : THEME.colours[cell.getFgColor()];
    const style = `fill="${cell.isInverse() ? THEME.paper : colour}"${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".55"' : ''}${cell.isUnderline() ? ' text-decoration="underline"' : ''}`;
    const [last, text] = [stretches.at(-1), cell.getChars() || ' '];
    if (last?.style === style) last.text += text;
    else stretches.push({ style, column, background: cell.isInverse() ? colour : undefined, text });
  }
  return stretches;
}

function draw({ style, column, background, text }: Stretch, row: number) {
  const y = MARGIN + row * CELL.height;
  const box = background
    ? `<rect x="${xOf(column)}" y="${y}" width="${(text.length * CELL.width).toFixed(1)}" height="${CELL.height}" fill="${background}"/>`
    : '';
  // Each word has its own place, so that the columns hold in any font.
  const words = [...text.matchAll(/\S+/g)].map(
    ({ 0: word, index }) =>
      `<text x="${xOf(column + index)}" y="${y + 13}" textLength="${(word.length * CELL.width).toFixed(1)}">${escape(word)}</text>`,
  );
  return box + (words.length > 0 ? `<g ${style}>${words.join('')}</g>` : '');
}

const pty = await Pty.run(`${PLAYBILL} --project fixtures/playbooks ${quote(log)}`, { width, height });
await pty.waitFor('q quit');
pty.send(values.keys);
await delay(1000);
const rows = Array.from({ length: height }, (_, row) =>
  stretchesOf(pty.terminal.buffer.active.getLine(row))
    .map((stretch) => draw(stretch, row))
    .join(''),
);
await pty.close();

const size = `width="${Math.ceil(width * CELL.width + 2 * MARGIN)}" height="${height * CELL.height + 2 * MARGIN}"`;
const font = `font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="14"`;
writeFileSync(
  output,
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>\n<rect ${size} rx="6" fill="${THEME.paper}"/>\n${rows.join('\n')}\n</svg>\n`,
);
