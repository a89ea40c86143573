import { Box, Text } from 'ink';
import type { ReactElement } from 'react';

/** Painted lines, each of which is already `width` columns wide. */
export function Lines({ lines, width }: { lines: readonly string[]; width: number }): ReactElement {
  return (
    <Box flexDirection="column" flexShrink={0} width={width}>
      {lines.map((line, row) => (
        <Text key={row} wrap="truncate-end">
          {line}
        </Text>
      ))}
    </Box>
  );
}
