import { listAt, stringAt } from '../objects/data.js';
import { sha256 } from '../objects/digest.js';
import { UserError } from '../objects/errors.js';
import { readOneDocument } from '../objects/yaml/read.js';
import { readArchive } from './archive.js';
import { normalPath } from './layout.js';

/** Node has this global, but TypeScript declares it only for browsers. */
declare const WebAssembly: { validate(bytes: Uint8Array): boolean };

/** What `opa build --target wasm` writes. */
export interface Bundle {
  wasm: Buffer;
  entrypoints: string[];
  /** The SHA-256 digests that its revision lists: those of the sources that it was built from. */
  sources: string[];
}

export function isWasm(bytes: Uint8Array): boolean {
  return WebAssembly.validate(bytes);
}

export async function readBundle(bytes: Buffer, file: string): Promise<Bundle> {
  const entries = await readArchive(bytes, file);
  const contentOf = (name: string): Buffer | undefined =>
    entries.find(({ path }) => normalPath(path) === name)?.content;
  const wasm = contentOf('policy.wasm');
  if (!wasm || !isWasm(wasm)) {
    throw new UserError('This bundle holds no compiled policy.', {
      code: 'pack/bundle',
      at: { file },
      next: 'Build it with `opa build --target wasm`, or delete it.',
    });
  }
  const manifest = readOneDocument(String(contentOf('.manifest') ?? ''), file, 'core')?.value;
  return {
    wasm,
    entrypoints: listAt(manifest, ['wasm']).flatMap((module) => stringAt(module, ['entrypoint']) ?? []),
    sources: stringAt(manifest, ['revision'])?.match(/\b[0-9a-f]{64}\b/g) ?? [],
  };
}

/** A bundle that lists no sources, or comes without them, is assumed to be current. */
export function isOutdated({ sources }: Bundle, source: Buffer | undefined): boolean {
  return source !== undefined && sources.length > 0 && !sources.includes(sha256(source));
}
