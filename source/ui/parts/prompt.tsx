import { Text } from 'ink';
import type { ReactNode } from 'react';
import { cutStart } from '../../util/width.ts';
import { Line } from './line.tsx';
import { Span } from './span.tsx';

/** One line of typed text. If it is too long, its end stays in sight. */
export function Prompt({ label, text, width }: { label: string; text: string; width: number }): ReactNode {
  return (
    <Line>
      <Span tone="accent">{` ${label} `}</Span>
      <Span tone="strong">{cutStart(text, Math.max(2, width - label.length - 3))}</Span>
      <Text inverse> </Text>
    </Line>
  );
}
