import { Box, Text } from 'ink';
import type { ReactNode } from 'react';

/** One line of the screen. What is in it should fit; if it does not, it is cut and never wraps. A `<StyledLine>` can follow it as its chart. */
export function Line({ children, chart }: { children?: ReactNode; chart?: ReactNode }): ReactNode {
  return (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate">{children}</Text>
      {chart}
    </Box>
  );
}
