import { Box, Text } from 'ink';
import type { ReactNode } from 'react';

/** One line of the screen. What is in it should fit; if it does not, it is cut and never wraps. */
export function Line({ children }: { children?: ReactNode }): ReactNode {
  return (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate">{children}</Text>
    </Box>
  );
}
