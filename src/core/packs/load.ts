import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { sha256 } from '../objects/digest.js';
import { collectProblems, type Problem, systemCodeOf, throwIfErrors, UserError } from '../objects/errors.js';
import { describeBytes } from '../objects/limits.js';
import { decodeText, unreadable } from '../objects/text.js';
import { type Bundle, isOutdated, readBundle } from './bundle.js';
import { compile } from './compile.js';
import { BUNDLE_FILE, isRemote, MAX_PACK_BYTES, METADATA_FILE } from './layout.js';
import { type Metadata, readMetadata } from './metadata.js';
import { pullPack } from './pull.js';
import type { Pack, PackFiles, Rule, Trust } from './types.js';

type Module = Metadata['modules'][number];

/** Reads the pack in a folder or a registry, and compiles its rules. Throws all its faults at once. */
export async function loadPack(source: string, cwd: string, trust: Trust = {}): Promise<Pack> {
  const files = isRemote(source) ? await pullPack(source, cwd, trust) : folderFiles(source, cwd);
  const { name, modules, warnings } = await metadataOf(files);
  const shipped = await files.read(BUNDLE_FILE);
  const bundle = shipped && (await readBundle(shipped, files.nameOf(BUNDLE_FILE)));

  const problems: Problem[] = [...warnings];
  const rules: Rule[] = [];
  for (const module of modules) {
    const wasm = await collectProblems(problems, () => codeOf(module, files, bundle, problems));
    // Every other module would only repeat this problem.
    if (problems.at(-1)?.code === 'pack/program-missing') break;
    if (!wasm) continue;
    const { entrypoint, match: { group = '', kind = '' } = {} } = module;
    rules.push({
      name: `${name}/${module.name}`,
      file: files.nameOf(module.file),
      match: { group, kind },
      entrypoint,
      wasm,
      digest: sha256(sha256(wasm) + entrypoint),
    });
  }
  throwIfErrors(problems);

  const read = isRemote(source) ? [] : [METADATA_FILE, BUNDLE_FILE, ...modules.map(({ file }) => file)];
  return { source, rules, warnings: problems, paths: read.map((file) => resolve(cwd, source, file)) };
}

async function metadataOf(files: PackFiles): Promise<Metadata> {
  const file = files.nameOf(METADATA_FILE);
  const bytes = await files.read(METADATA_FILE);
  if (bytes) return readMetadata(decodeText(bytes, file), file);
  throw new UserError(`This is no rule pack: it has no ${METADATA_FILE}.`, {
    code: 'pack/metadata',
    at: { file },
    next: 'Check the address.',
  });
}

async function codeOf(
  { file, entrypoint, at }: Module,
  files: PackFiles,
  bundle: Bundle | undefined,
  problems: Problem[],
): Promise<Buffer> {
  const shownAs = files.nameOf(file);
  const source = await files.read(file);
  if (bundle?.entrypoints.includes(entrypoint) && !isOutdated(bundle, source)) return bundle.wasm;
  if (!source) {
    throw new UserError(`The pack has no file ${file}.`, {
      code: 'pack/metadata',
      at,
      next: 'Add the file, or correct its name.',
    });
  }
  if (bundle) {
    problems.push({
      severity: 'warning',
      code: 'pack/bundle-outdated',
      message: `${BUNDLE_FILE} was not built from this rule as it is now, so the rule has to be compiled.`,
      at: { file: shownAs },
      next: 'Build the bundle again.',
    });
  }
  return compile(decodeText(source, shownAs), entrypoint, shownAs);
}

function folderFiles(folder: string, cwd: string): PackFiles {
  const nameOf = (file: string): string => join(folder, file);
  async function read(file: string): Promise<Buffer | undefined> {
    const path = resolve(cwd, folder, file);
    try {
      if ((await stat(path)).size <= MAX_PACK_BYTES) return await readFile(path);
      throw new Error(`it is larger than the limit of ${describeBytes(MAX_PACK_BYTES)}`);
    } catch (error) {
      if (systemCodeOf(error) === 'ENOENT') return undefined;
      throw unreadable(nameOf(file), error);
    }
  }
  return { nameOf, read };
}
