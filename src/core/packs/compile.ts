import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { sha256 } from '../objects/digest.js';
import { type Problem, UserError } from '../objects/errors.js';
import { isWasm, readBundle } from './bundle.js';
import { BUNDLE_FILE, METADATA_FILE } from './layout.js';
import { runProgram } from './programs.js';

/** Changes when the same source would be compiled differently. */
const CACHE_FORMAT = 'v1';

/** Compiles one Rego file to WebAssembly, or takes the result of an earlier run. `file` is for messages. */
export async function compile(source: string, entrypoint: string, file: string): Promise<Buffer> {
  const key = sha256(`${entrypoint}\n${source}`);
  const cacheFile = join(cacheFolder(), `${key}.wasm`);
  const cached = await readFile(cacheFile).catch(() => undefined);
  if (cached && isWasm(cached)) return cached;
  const wasm = await build(source, entrypoint, file);
  // Where the home folder is read-only, every run compiles.
  await save(cacheFile, wasm).catch(() => {});
  return wasm;
}

function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keelson', 'packs', CACHE_FORMAT);
}

async function save(path: string, wasm: Buffer): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, wasm);
}

async function build(source: string, entrypoint: string, file: string): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'keelson-pack-'));
  try {
    await writeFile(join(folder, 'rule.rego'), source);
    const args = ['build', '--target=wasm', `--entrypoint=${entrypoint}`, `--output=${BUNDLE_FILE}`];
    await runProgram('opa', [...args, 'rule.rego'], {
      cwd: folder,
      explain: (output) => compileError(output, file),
    });
    return (await readBundle(await readFile(join(folder, BUNDLE_FILE)), file)).wasm;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function compileError(output: string, file: string): UserError {
  const code = 'pack/compile';
  const faults = output.matchAll(/rule\.rego:(\d+): (?:rego_\w+: )?(.*)/g);
  const problems = Array.from(faults, ([, line, fault]): Problem => {
    const message = `This rule does not compile: ${fault}.`;
    const next = 'Correct it; `opa check` on the file says more.';
    return { severity: 'error', code, message, at: { file, line: Number(line) }, next };
  });
  const [first] = problems;
  if (first) return new UserError(first.message, { ...first, problems });
  return new UserError(`This rule does not compile: ${output.replace(/^error: /, '')}.`, {
    code,
    at: { file },
    next: `Check that its entrypoint in ${METADATA_FILE} names the file's package and a rule in it.`,
  });
}
