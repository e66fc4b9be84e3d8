import type { ReactNode } from 'react';
import type { Size } from '../../state/state.ts';
import type { Paragraph, TonedText } from '../../state/tone.ts';
import { printableLines } from '../../util/printable.ts';
import { wrap } from '../../util/width.ts';
import { StyledLine } from './styled-line.tsx';

const MOST_CHARACTERS = 4000;
const FEWEST_TEXT_LINES = 4;

interface Props {
  texts: Paragraph[];
  /** Paragraphs that follow `texts`. They get their rows first, but leave a few for `texts`. */
  notes?: Paragraph[];
  /** Paragraphs that come last, and only if all of them fit. */
  extras?: Paragraph[];
  size: Size;
  /** The text of the last line if the paragraphs do not all fit. */
  more?: string;
}

/** Paragraphs that keep their line breaks, and are wrapped and cut to fit `size`. */
export function Paragraphs({ texts, notes = [], extras = [], size: { width, height }, more }: Props): ReactNode {
  const noteLines = fitted(notes, { width, height: Math.max(0, height - FEWEST_TEXT_LINES) }, more);
  const textLines = fitted(texts, { width, height: height - noteLines.length }, more);
  const extraLines = fitted(extras, { width, height: Infinity });
  const hasRoom = textLines.length + extraLines.length + noteLines.length <= height;
  const lines = [...textLines, ...noteLines, ...(hasRoom ? extraLines : [])];
  return lines.map((pieces, index) => <StyledLine key={index} pieces={pieces} width={width} />);
}

function linesOf({ label, text, tone }: Paragraph, width: number): TonedText[][] {
  const lead = label?.text ?? '';
  return printableLines(lead + text.slice(0, MOST_CHARACTERS))
    .flatMap((line) => wrap(line, Math.max(2, width - 2)))
    .map((line, index) =>
      label && index === 0
        ? [
            { ...label, text: ` ${line.slice(0, lead.length)}` },
            { text: line.slice(lead.length), tone },
          ]
        : [{ text: ` ${line}`, tone }],
    );
}

function fitted(texts: Paragraph[], { width, height }: Size, more?: string): TonedText[][] {
  const lines = texts.flatMap((paragraph) => linesOf(paragraph, width));
  const shown = lines.slice(0, height);
  // In a single row, the start of the text says more than an ellipsis would.
  if (lines.length > height && height > 1) shown[height - 1] = [{ text: ` … ${more ?? ''}`, tone: 'dim' }];
  return shown;
}
