import { Box, Text } from 'ink';
import type { ReactElement } from 'react';

/** Painted lines, which already fit. Ink would give an empty one no height. */
export function Lines({ lines }: { lines: readonly string[] }): ReactElement {
  return (
    <Box flexDirection="column" flexGrow={1}>
      {lines.map((line, row) => (
        <Text key={row} wrap="truncate-end">
          {line || ' '}
        </Text>
      ))}
    </Box>
  );
}
