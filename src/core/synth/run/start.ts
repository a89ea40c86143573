import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import type { DataMap } from '../../objects/data.js';

/** `npx ts-node main.ts` and its like. With any option or shell syntax, the command is the user's own. */
const STOCK_COMMAND = /^(?:npx )?(ts-node|tsx) ([\w./][\w./-]*\.[cm]?ts)$/;
const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*")|\/\/.*|\/\*[\s\S]*?\*\//g;
const STRING_OR_LAST_COMMA = /("(?:\\.|[^"\\])*")|,(?=\s*[\]}])/g;

/** How to run an app: a shell command, or a script for this Node. */
export type Start =
  | { command: string }
  /** With `compilerOptions`, its TypeScript is to mean what it means under ts-node, not under tsx. */
  | { script: string; compilerOptions?: DataMap };

interface TsConfig {
  extends?: string | string[];
  compilerOptions?: DataMap;
  'ts-node'?: unknown;
}

/** A stock command takes the fast path, unless the project needs something that only ts-node does. */
export function startFor(command: string, folder: string): Start {
  const [, runner, script] = STOCK_COMMAND.exec(command.trim()) ?? [];
  if (!script) return { command };
  if (runner === 'tsx') return { script };
  try {
    const path = resolve(folder, script);
    if (isEsModule(path)) return { script };
    const compilerOptions = plainCompilerOptions(path);
    return compilerOptions ? { script, compilerOptions } : { command };
  } catch {
    // ts-node either reads the project's settings or says what is wrong with them.
    return { command };
  }
}

function isEsModule(script: string): boolean {
  if (!script.endsWith('.ts')) return script.endsWith('.mts');
  const manifest = findUp('package.json', dirname(script));
  return manifest !== undefined && readJson<{ type?: string }>(manifest).type === 'module';
}

/** None if ts-node itself is configured, or the output depends on types. */
function plainCompilerOptions(script: string): DataMap | undefined {
  if (Object.keys(process.env).some((name) => name.startsWith('TS_NODE_'))) return undefined;
  const path = findUp('tsconfig.json', dirname(script));
  const configs = path ? withBases(path) : [{ compilerOptions: { esModuleInterop: true } }];
  const options: DataMap = Object.assign({ target: 'es5' }, ...configs.map((each) => each.compilerOptions));
  if (options.emitDecoratorMetadata || configs.some((each) => 'ts-node' in each)) return undefined;
  return { esModuleInterop: /^(node|preserve)/i.test(`${options.module}`), ...options };
}

/** A tsconfig.json, after those that it extends. */
function withBases(path: string): TsConfig[] {
  const config = readJson<TsConfig>(path);
  const bases = [config.extends ?? []].flat().map((name) => findBase(name, path));
  return [...bases.flatMap(withBases), config];
}

function findBase(name: string, from: string): string {
  const isPackage = /^(@[^/]+\/)?[^./@][^/]*$/.test(name);
  return createRequire(from).resolve(isPackage ? `${name}/tsconfig.json` : name);
}

function readJson<T>(path: string): T {
  const text = readFileSync(path, 'utf8').trim();
  return JSON.parse(text.replace(STRING_OR_COMMENT, '$1').replace(STRING_OR_LAST_COMMA, '$1'));
}

function findUp(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return join(folder, name);
  return folder === dirname(folder) ? undefined : findUp(name, dirname(folder));
}
