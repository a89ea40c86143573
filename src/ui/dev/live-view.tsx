import { Box, render, Static, Text } from 'ink';
import type { ReactElement } from 'react';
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
  let printed = 0;
  let timer: NodeJS.Timeout | undefined;
  const screen = render(<Screen log={[]} status={status} />, {
    stdout: process.stderr,
    patchConsole: false,
    exitOnCtrlC: false,
  });

  function draw(shown: Status | undefined): void {
    clearTimeout(timer);
    timer = undefined;
    // Static prints the items past those that it has printed. Leaving holes for those keeps no old output in memory.
    const log: string[] = [];
    log.length = printed;
    if (pending.length > 0) printed = log.push(pending.join('\n'));
    pending = [];
    screen.rerender(<Screen log={log} status={shown} />);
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

function Screen({ log, status }: { log: string[]; status?: Status }): ReactElement {
  return (
    <>
      <Static items={log}>{(lines, index) => <Text key={index}>{lines}</Text>}</Static>
      {status && (
        <Box flexDirection="column" marginTop={1}>
          <Text wrap="truncate-end">{`● ${formatState(status, theme)}`}</Text>
          {status.endpoints.map((endpoint) => (
            <Text key={endpoint.name}>{`  ${formatEndpoint(endpoint, theme)}`}</Text>
          ))}
          <Text>
            {theme.faint(status.state === 'stopping' ? '  Ctrl-C again exits at once.' : '  Ctrl-C stops.')}
          </Text>
        </Box>
      )}
    </>
  );
}
