import { Box, type Instance, render, Static, Text } from 'ink';
import { type ReactElement, useEffect, useState } from 'react';
import type { HealthReport } from '../../core/health/report.js';
import type { Progress } from '../../core/ledger/progress.js';
import { count } from '../text.js';
import { stderrTheme as theme } from '../theme.js';
import { healthLine, linesOf, type ProgressDisplay } from './progress.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
/** Ink cannot redraw more lines than the terminal has. */
const WAITS_SHOWN = 8;

interface State {
  log: string[];
  queued: number;
  done: number;
  waiting: Map<string, HealthReport>;
}

/** A report only changes the state, and a timer draws it, so that thousands of reports cause only a few redraws. */
export function liveProgress(): ProgressDisplay {
  const state: State = { log: [], queued: 0, done: 0, waiting: new Map() };
  let screen: Instance | undefined;
  return {
    report(progress) {
      update(state, progress);
      screen ??= render(<Screen state={state} />, {
        stdout: process.stderr,
        patchConsole: false,
        exitOnCtrlC: false,
      });
    },
    clear() {
      screen?.rerender(<Screen state={state} isOver />);
      screen?.unmount();
      screen = undefined;
      state.log = [];
    },
  };
}

function update(state: State, progress: Progress): void {
  state.log.push(...linesOf(progress));
  if (progress.type === 'queued') state.queued += progress.count;
  if (progress.type === 'done') state.done++;
  if (progress.type !== 'health') return;
  for (const report of progress.reports) {
    if (report.state !== 'healthy') state.waiting.set(report.id, report);
    else if (state.waiting.delete(report.id)) state.log.push(theme.success(healthLine(report)));
  }
}

function Screen({ state, isOver = false }: { state: State; isOver?: boolean }): ReactElement {
  const [frame, setFrame] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setFrame((last) => last + 1), FRAME_MS);
    return () => clearInterval(timer);
  }, []);
  const waits = [...state.waiting.values()].slice(0, WAITS_SHOWN);
  return (
    <>
      <Static items={[...state.log]}>{(line, index) => <Text key={index}>{line}</Text>}</Static>
      {!isOver && (
        <Box flexDirection="column">
          <Text>{`${theme.name(SPINNER[frame % SPINNER.length])} ${headline(state)}`}</Text>
          {waits.map((report) => (
            <Text key={report.id} wrap="truncate-end">
              {theme.faint(`  ${healthLine(report)}`)}
            </Text>
          ))}
        </Box>
      )}
    </>
  );
}

function headline({ queued, done, waiting }: State): string {
  if (done < queued) return `${done} of ${count(queued, 'change')} made`;
  return waiting.size > 0 ? `Waiting for ${count(waiting.size, 'object')} to be healthy` : 'Working';
}
