import { Box, Text } from 'ink';
import type { ReactNode } from 'react';

/**
 * One line of the screen. Content that does not fit is cut, and never wraps. `chart` is an optional `<StyledLine>` that
 * follows the text.
 */
export function Line({ children, chart }: { children?: ReactNode; chart?: ReactNode }): ReactNode {
  return (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate">{children}</Text>
      {chart}
    </Box>
  );
}
