import { Chalk, type ChalkInstance, supportsColor, supportsColorStderr } from 'chalk';

type Meaning = 'error' | 'warning' | 'success' | 'changed' | 'name' | 'strong' | 'faint';

/** One colour per meaning. */
export type Theme = Readonly<Record<Meaning, ChalkInstance>>;

function themeFor(support: typeof supportsColor): Theme {
  const chalk = new Chalk({ level: support && !process.env.NO_COLOR ? support.level : 0 });
  return {
    error: chalk.red,
    warning: chalk.yellow,
    success: chalk.green,
    changed: chalk.yellow,
    name: chalk.cyan,
    strong: chalk.bold,
    faint: chalk.dim,
  };
}

/** For results. The two streams differ when only one of them is a terminal. */
export const theme: Theme = themeFor(supportsColor);
export const stderrTheme: Theme = themeFor(supportsColorStderr);
