// Writes the README's animation: a tour of the built program on the demo log, drawn as an SVG from its real screens.
import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { IBufferLine } from '@xterm/headless';
import { PLAYBILL, Pty } from './pty.ts';

/** The frames in order: the keys to press, some text that shows that they have worked, and the caption. */
const TOUR = [
  { keys: '', shows: 'q quit', caption: 'playbill demo.log opens panes of plays, tasks and hosts, at the failure' },
  { keys: '2-', shows: '▸ postgres', caption: 'Roles, loops and whole panes can be collapsed' },
  { keys: '@web', shows: 'all 4 hosts', caption: '@ filters by host' },
  { keys: '2\r/instdock', shows: 'Docker version', caption: '/ finds a task from a few letters of its name' },
  { keys: '\r4J', shows: 'as JSON', caption: "Each host's result is a tree that you can fold, and J shows it as JSON" },
];
const FRAME_SECONDS = 4;

const [width, height] = [110, 26];
const CELL = { width: 8.4, height: 17 };
const MARGIN = 10;
const THEME = {
  paper: '#16181d',
  ink: '#d8dee9',
  colours: ['#000', '#f2777a', '#8fc974', '#e5c07b', '#6cb2f7', '#c68ae0', '#5cc4d0'],
};

const escape = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const xOf = (column: number) => (MARGIN + column * CELL.width).toFixed(1);

/** Neighbouring cells that look alike. */
interface Span {
  style: string;
  column: number;
  background: string | undefined;
  text: string;
}

function spansOf(line: IBufferLine | undefined) {
  const spans: Span[] = [];
  for (let column = 0; column < width; column++) {
    const cell = line?.getCell(column);
    if (!cell) break;
    const colour = cell.isFgDefault() ? THEME.ink : THEME.colours[cell.getFgColor()];
    const style = `fill="${cell.isInverse() ? THEME.paper : colour}"${cell.isBold() ? ' font-weight="bold"' : ''}${cell.isDim() ? ' opacity=".55"' : ''}${cell.isUnderline() ? ' text-decoration="underline"' : ''}`;
    const [last, text] = [spans.at(-1), cell.getChars() || ' '];
    if (last?.style === style) last.text += text;
    else spans.push({ style, column, background: cell.isInverse() ? colour : undefined, text });
  }
  return spans;
}

function draw({ style, column, background, text }: Span, row: number) {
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

const pty = await Pty.run(`${PLAYBILL} --project fixtures/playbooks fixtures/demo.log`, { width, height });
const frames: string[] = [];
for (const [index, { keys, shows, caption }] of TOUR.entries()) {
  pty.send(keys);
  await pty.waitFor(shows);
  // The task's source and the preview come a moment after the rest of a screen.
  await delay(1000);
  const rows = Array.from({ length: height }, (_, row) =>
    spansOf(pty.terminal.buffer.active.getLine(row))
      .map((span) => draw(span, row))
      .join(''),
  );
  const place = `x="50%" y="${MARGIN + (height + 1.6) * CELL.height}" text-anchor="middle"`;
  rows.push(`<text ${place} font-size="17" font-weight="bold" fill="#fff">${escape(caption)}</text>`);
  // A viewer that does not animate shows only the first frame.
  const style = `opacity="${index === 0 ? 1 : 0}" style="animation-delay: ${index * FRAME_SECONDS}s"`;
  frames.push(`<g class="frame" ${style}>\n${rows.join('\n')}\n</g>`);
}
await pty.close();

const size = `width="${Math.ceil(width * CELL.width + 2 * MARGIN)}" height="${(height + 2) * CELL.height + 2 * MARGIN}"`;
writeFileSync(
  'docs/tour.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="14">
<style>
@keyframes show { from { opacity: 1 } ${100 / TOUR.length}%, to { opacity: 0 } }
@media (prefers-reduced-motion: no-preference) {
  .frame { animation: show ${TOUR.length * FRAME_SECONDS}s step-end infinite }
}
</style>
<rect ${size} rx="6" fill="${THEME.paper}"/>
${frames.join('\n')}
</svg>
`,
);
