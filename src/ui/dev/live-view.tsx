import { Box, render, Text, useStdout } from 'ink';
import { type ReactElement, useLayoutEffect } from 'react';
import type { DevEvent, DevState, ForwardedEndpoint } from '../../core/dev/events.js';
import { stderrTheme as theme } from '../theme.js';
import type { DevDisplay } from './display.js';
import { eventFormatter, formatEndpoint, formatState } from './lines.js';

/** Events are drawn together, so that a flood of output costs few frames. With no event, nothing runs. */
const FRAME_MS = 50;

interface Status {
  state: DevState;
  message: string;
  endpoints: readonly ForwardedEndpoint[];
}

/** The log scrolls as ordinary terminal output, and the state and the URLs stay below it. */
export function liveView(context: string): DevDisplay {
  const format = eventFormatter(context, theme);
  let status: Status = { state: 'shipping', message: 'Reading the devfile', endpoints: [] };
  let pending: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  const screen = render(<Screen newLines={[]} status={status} />, {
    stdout: process.stderr,
    patchConsole: false,
    exitOnCtrlC: false,
  });

  function draw(shown: Status | undefined): void {
    clearTimeout(timer);
    timer = undefined;
    screen.rerender(<Screen newLines={pending} status={shown} />);
    pending = [];
  }

  function report(event: DevEvent): void {
    if (event.type === 'state') status = { ...status, state: event.state, message: event.message };
    if (event.type === 'endpoints') status = { ...status, endpoints: event.endpoints };
    else pending.push(...format(event));
    timer ??= setTimeout(() => draw(status), FRAME_MS);
  }

  function close(): void {
    draw(undefined);
    screen.unmount();
  }

  return { report, close };
}

function Screen({ newLines, status }: { newLines: string[]; status?: Status }): ReactElement | null {
  const { write } = useStdout();
  // Ink would keep the whole log in memory if it were a <Static>.
  useLayoutEffect(() => {
    if (newLines.length > 0) write(`${newLines.join('\n')}\n`);
  }, [newLines, write]);
  if (!status) return null;
  const hint = status.state === 'stopping' ? 'Ctrl-C again exits at once.' : 'Ctrl-C stops.';
  return (
    <Box flexDirection="column" marginTop={1}>
      <Text wrap="truncate-end">{`● ${formatState(status, theme)}`}</Text>
      {status.endpoints.map((endpoint) => (
        <Text key={endpoint.name}>{`  ${formatEndpoint(endpoint, theme)}`}</Text>
      ))}
      <Text>{theme.faint(`  ${hint}`)}</Text>
    </Box>
  );
}
