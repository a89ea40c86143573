import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { findTsconfig, getTsconfig } from 'get-tsconfig';
import { type DataMap, stringAt } from '../../objects/data.js';
import { decodeText } from '../../objects/text.js';

/** Matches commands such as `npx ts-node main.ts`. A command with options or shell syntax is run as written. */
const STANDARD_COMMAND = /^(?:npx )?(ts-node|tsx) ([\w./][\w./-]*\.[cm]?ts)$/;

/** How to run an app: a shell command, or a script for this Node. */
export type Start =
  | { command: string }
  /** With `compilerOptions`, the script is compiled to behave as under ts-node. Without them, tsx runs it. */
  | { script: string; compilerOptions?: DataMap };

/** Keelson runs a standard command's script itself, which is faster, unless the project needs ts-node. */
export function startFor(command: string, folder: string): Start {
  const [, runner, script] = STANDARD_COMMAND.exec(command.trim()) ?? [];
  if (!script) return { command };
  if (runner === 'tsx') return { script };
  try {
    const path = resolve(folder, script);
    if (isEsModule(path)) return { script };
    const compilerOptions = plainCompilerOptions(path);
    return compilerOptions ? { script, compilerOptions } : { command };
  } catch {
    // The project's settings cannot be read. ts-node will read them or say what is wrong.
    return { command };
  }
}

function isEsModule(script: string): boolean {
  if (!script.endsWith('.ts')) return script.endsWith('.mts');
  // Despite its name, this finds the nearest file of any name.
  const manifest = findTsconfig(dirname(script), 'package.json');
  if (!manifest) return false;
  return stringAt(JSON.parse(decodeText(readFileSync(manifest), manifest)), ['type']) === 'module';
}

/** The options that ts-node would use. Undefined if ts-node has settings of its own, or the output depends on types. */
function plainCompilerOptions(script: string): DataMap | undefined {
  if (Object.keys(process.env).some((name) => name.startsWith('TS_NODE_'))) return undefined;
  const config = getTsconfig(dirname(script))?.config ?? { compilerOptions: { esModuleInterop: true } };
  if ('ts-node' in config || config.compilerOptions?.emitDecoratorMetadata) return undefined;
  return { target: 'es5', ...config.compilerOptions };
}
