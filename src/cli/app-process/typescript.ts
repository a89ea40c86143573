/**
 * Loads TypeScript as CommonJS with esbuild, and undoes the two ways in which esbuild's output behaves unlike
 * tsc's. Either would change an app's manifests without a word.
 */
import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import type { TsconfigRaw } from 'esbuild';
import { CacheEntry } from '../../core/sources/tools/cache.js';

export type CompilerOptions = TsconfigRaw['compilerOptions'] & { esModuleInterop?: boolean };

interface CommonJsModule {
  _compile(code: string, file: string): void;
}

const IMPORT_LINE = /^(var \S+ = |__reExport\(\S+ )(__toESM\()?require\(/;

export function loadTypeScript(compilerOptions: CompilerOptions): void {
  // Only tsx's resolver is used. The handlers below replace its own.
  if (compilerOptions.paths ?? compilerOptions.baseUrl) require('tsx/cjs');
  // A new Keelson may compile differently, so its own code is one of the cache's inputs.
  const compiler = [readFileSync(__filename), process.version, JSON.stringify(compilerOptions)];
  for (const extension of ['.ts', '.cts', '.tsx']) {
    require.extensions[extension] = (module, file) => {
      (module as unknown as CommonJsModule)._compile(compiledOrCached(file, compilerOptions, compiler), file);
    };
  }
}

/** Starting esbuild takes a quarter of a small app's run, so a file that has not changed comes from the cache. */
function compiledOrCached(
  file: string,
  compilerOptions: CompilerOptions,
  compiler: readonly (string | Buffer)[],
): string {
  const source = readFileSync(file);
  const entry = new CacheEntry([...compiler, file, source]);
  const cached = entry.read();
  if (cached !== undefined) return cached;
  const code = compile(source, file, compilerOptions);
  entry.write(code);
  return code;
}

function compile(source: Buffer, file: string, compilerOptions: CompilerOptions): string {
  const { transformSync }: typeof import('esbuild') = require('esbuild');
  const { code, map } = transformSync(source, {
    sourcefile: file,
    loader: file.endsWith('x') ? 'tsx' : 'ts',
    format: 'cjs',
    target: `node${process.versions.node}`,
    supported: { 'dynamic-import': false },
    logOverride: { 'empty-import-meta': 'error' },
    tsconfigRaw: { compilerOptions },
    legalComments: 'none',
    sourcemap: 'external',
    sourcesContent: false,
  });
  const ordered = withImportsInPlace(code, new SourceMap(JSON.parse(map)));
  const final = compilerOptions.esModuleInterop ? ordered : withoutInterop(ordered);
  return `${final}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`;
}

/** `import * as values from './values.json'` is then the module itself, with no added `default`. */
function withoutInterop(code: string): string {
  return code.replace(/^var __toESM = /m, 'var __toESM = (module) => module, __unused = ');
}

/**
 * esbuild lifts imports above all other statements, such as a `dotenv.config()` that they rely on. Each goes back
 * to the end of the line before the statement that followed it, which leaves the source map true.
 */
function withImportsInPlace(code: string, map: SourceMap): string {
  const lines = code.split('\n');
  const isImport = (line: number): boolean => IMPORT_LINE.test(lines[line] ?? '') && isCode(map, line);
  const first = lines.findIndex((_text, line) => isImport(line));
  if (first < 0) return code;
  let end = first;
  while (isImport(end)) end++;

  let next = end;
  for (let line = first; line < end; line++) {
    while (next < lines.length && !isWrittenAfter(map, next, line)) next++;
    if (next === end) continue;
    lines[next - 1] += ` ${lines[line]}`;
    lines[line] = '';
  }
  return lines.join('\n');
}

/** A line inside a template literal has no mapping beyond its start. */
function isCode(map: SourceMap, line: number): boolean {
  const entry = map.findEntry(line, Number.MAX_SAFE_INTEGER);
  return 'generatedLine' in entry && entry.generatedLine === line && entry.generatedColumn > 0;
}

function isWrittenAfter(map: SourceMap, line: number, importLine: number): boolean {
  const [start, imported] = [map.findEntry(line, 0), map.findEntry(importLine, Number.MAX_SAFE_INTEGER)];
  if (!('originalLine' in start && 'originalLine' in imported)) return false;
  return (start.originalLine - imported.originalLine || start.originalColumn - imported.originalColumn) > 0;
}
