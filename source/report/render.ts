import { excerpt } from '../diagnosis/cause/excerpt.ts';
import { printable, printableLines, withoutColour } from '../util/printable.ts';
import { MASK_NOTICE, type Masker } from './masker.ts';
import type { LogWords, Outline, Words } from './outline.ts';

const MOST_QUOTED_CHARACTERS = 200_000;

type Part = Outline[number];

interface Form {
  inline(text: string): string;
  part(kind: Exclude<Part['kind'], 'quote'>, text: string): string;
  quote(lines: string[]): string;
}

const PLAIN: Form = {
  inline: (text) => text,
  part: (kind, text) => ({ title: `\n${text}`, heading: `\n${text}`, line: text, item: `  ${text}` })[kind],
  quote: (lines) => lines.map((line) => `    ${line}`.trimEnd()).join('\n'),
};

/** Longer than any run of backticks in the text, so that the text cannot close it. */
function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

const MARKDOWN: Form = {
  inline(text) {
    const fence = fenceFor(text, 1);
    const padding = /^[` ]|[` ]$|^$/.test(text) ? ' ' : '';
    return fence + padding + text + padding + fence;
  },
  part: (kind, text) =>
    ({ title: `\n## ${text}\n`, heading: `\n### ${text}\n`, line: `\n${text}\n`, item: `- ${text}` })[kind],
  quote(lines) {
    const fence = fenceFor(lines.join('\n'), 3);
    return `\n${fence}text\n${lines.join('\n')}\n${fence}\n`;
  },
};

/** With no `masker`, secrets are shown. */
export function render(outline: Outline, isMarkdown: boolean, masker: Masker | null): string {
  const form = isMarkdown ? MARKDOWN : PLAIN;
  // A secret may be known as one only from a place further down.
  for (const part of outline) if (part.kind === 'quote') masker?.learn(quoted(part));
  const textOf = (word: LogWords) => {
    if ('hosts' in word) return word.hosts;
    const text = withoutColour('name' in word ? word.name : word.log);
    return ('name' in word ? masker?.maskName(text) : masker?.mask(text)) ?? text;
  };
  const inline = (words: Words) =>
    words.map((word) => (typeof word === 'string' ? word : form.inline(printable(textOf(word))))).join('');
  const parts = outline.map((part) =>
    part.kind === 'quote'
      ? form.quote(excerpt(printableLines(textOf({ log: quoted(part) })), part.mostLines))
      : form.part(part.kind, inline(part.words)),
  );
  if (masker?.hasMasked)
    parts.push(form.part('line', (isMarkdown ? '' : '\n') + MASK_NOTICE.replaceAll('*', isMarkdown ? '\\*' : '*')));
  return `${parts
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()}\n`;
}

function quoted({ text, mostLines }: Extract<Part, { kind: 'quote' }>): string {
  return withoutColour(mostLines === Infinity ? text : bothEnds(text));
}

/** Cut at line breaks, so that no secret is left in half and unrecognised. */
function bothEnds(text: string): string {
  if (text.length <= MOST_QUOTED_CHARACTERS) return text;
  const half = MOST_QUOTED_CHARACTERS / 2;
  const tailAt = text.indexOf('\n', text.length - half);
  return `${text.slice(0, half)} [...]${tailAt < 0 ? '' : text.slice(tailAt)}`;
}
