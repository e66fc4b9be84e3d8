import { valueText } from '../analysis/field/words.ts';
import { excerpt } from '../diagnosis/cause/excerpt.ts';
import { printable, printableLines, withoutColour } from '../util/printable.ts';
import { plural } from '../util/words.ts';
import { MARKDOWN, PLAIN, type Form } from './forms.ts';
import { MASK_NOTICE, type Masker } from './masking/masker.ts';
import type { Redactor } from './masking/redactor.ts';
import type { LogWords, ReportContent, Words } from './content.ts';

const MOST_QUOTED_CHARACTERS = 200_000;
/** Room for a private key of 8,192 bits. */
const LONGEST_SECRET = 10_000;
const MOST_LINE_CHARACTERS = 500;

type Part = ReportContent[number];

/** Renders a report as plain text or Markdown. With no `masker`, secrets are shown. */
export function render(content: ReportContent, isMarkdown: boolean, masker: Masker | null): string {
  const form = isMarkdown ? MARKDOWN : PLAIN;
  if (masker) renderParts(content, form, masker.learner);
  const parts = renderParts(content, form, masker);
  if (masker?.count)
    parts.push(form.part('line', (isMarkdown ? '' : '\n') + MASK_NOTICE.replaceAll('*', isMarkdown ? '\\*' : '*')));
  // One empty line between two parts is enough.
  const spaced = parts.map((part, index) => (parts[index - 1]?.endsWith('\n') ? part.replace(/^\n+/, '') : part));
  return `${spaced.join('\n').trim()}\n`;
}

function renderParts(content: ReportContent, form: Form, masker: Redactor | null): string[] {
  const textOf = (word: LogWords) => {
    if ('hosts' in word) return word.hosts;
    const text = withoutColour('name' in word ? word.name : word.log);
    return ('name' in word ? masker?.name(text) : masker?.text(text)) ?? text;
  };
  const inline = (words: Words) =>
    words.map((word) => (typeof word === 'string' ? word : form.inline(printable(textOf(word))))).join('');

  const write = (part: Part): string => {
    switch (part.kind) {
      case 'quote': {
        const mask = (log: string) => textOf({ log });
        const text = part.mostLines === Infinity ? mask(part.text) : bothEnds(part.text, mask);
        return form.block(excerpt(printableLines(text), part.mostLines), 'text');
      }
      case 'value':
        return form.block(
          startOf(withoutColour(valueText(masker?.data(part.value, part.keys) ?? part.value, 2)), part),
          'text',
        );
      case 'diff': {
        const text = withoutColour(part.text);
        return form.block(startOf(masker?.diff(text, part.file) ?? text, part), 'diff');
      }
      case 'table':
        return form.table(
          part.columns,
          part.rows.map((cells) => cells.map(inline)),
        );
      default:
        return form.part(part.kind, inline(part.words));
    }
  };
  return content.map(write);
}

/**
 * Masks a text, and keeps only its start and its end if it is huge, since masking all of it would be slow. A secret that
 * lies across a cut is not recognised, so the text next to each cut is masked with the rest and then dropped.
 */
function bothEnds(text: string, mask: (text: string) => string): string {
  if (text.length <= MOST_QUOTED_CHARACTERS) return mask(text);
  const half = MOST_QUOTED_CHARACTERS / 2;
  const [head, tail] = [mask(text.slice(0, half)), mask(text.slice(-half))];
  const tailAt = tail.indexOf('\n', LONGEST_SECRET);
  return `${head.slice(0, -LONGEST_SECRET)} [...]${tailAt < 0 ? '' : tail.slice(tailAt)}`;
}

function startOf(text: string, { mostLines }: { mostLines: number }): string[] {
  const lines = printableLines(text);
  if (mostLines === Infinity) return lines;
  const shown = lines
    .slice(0, mostLines)
    .map((line) => (line.length > MOST_LINE_CHARACTERS ? `${line.slice(0, MOST_LINE_CHARACTERS)} [...]` : line));
  const rest = lines.length - shown.length;
  return rest > 0 ? [...shown, `[${plural(rest, 'more line')}; --all shows every one]`] : shown;
}
