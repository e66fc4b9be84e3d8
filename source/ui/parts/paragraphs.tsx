import type { ReactNode } from 'react';
import type { Size } from '../../state/state.ts';
import type { TonedText } from '../../state/tone.ts';
import { printableLines } from '../../util/printable.ts';
import { wrap } from '../../util/width.ts';
import { StyledLine } from './styled-line.tsx';

const MOST_CHARACTERS = 4000;

interface Props {
  texts: TonedText[];
  size: Size;
  /** Takes the last line if they do not all fit. */
  more?: string;
}

/** Texts with their line breaks, wrapped to fit. */
export function Paragraphs({ texts, size: { width, height }, more }: Props): ReactNode {
  const lines = texts.flatMap(({ text, tone }) =>
    printableLines(text.slice(0, MOST_CHARACTERS))
      .flatMap((line) => wrap(line, Math.max(2, width - 2)))
      .map((line): TonedText => ({ text: ` ${line}`, tone })),
  );
  const shown = lines.slice(0, height);
  if (more && lines.length > height && height > 0) shown[height - 1] = { text: ` … ${more}`, tone: 'dim' };
  return shown.map((line, index) => <StyledLine key={index} pieces={[line]} width={width} />);
}
