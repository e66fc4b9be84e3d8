import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Size } from '../../state/state.ts';
import { Hints } from './footer.tsx';
import { describeProgress } from './labels.tsx';
import { Paragraphs } from './paragraphs.tsx';

/** The whole screen while there is no run to show, or no room for one. */
export function Placeholder({
  size,
  text,
  progress = null,
}: {
  size: Size;
  text: string;
  progress?: number | null;
}): ReactNode {
  return (
    <>
      <Box flexDirection="column" flexGrow={1}>
        <Paragraphs
          texts={[
            { text, tone: 'dim' },
            { text: describeProgress(progress), tone: 'key' },
          ]}
          size={{ width: size.width, height: size.height - 1 }}
        />
      </Box>
      <Hints hints={[]} trailing={[['close', 'quit']]} width={size.width} />
    </>
  );
}
