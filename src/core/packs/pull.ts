import { posix } from 'node:path';
import { listAt, stringAt, valueAt } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import { describeBytes } from '../objects/limits.js';
import { readOneDocument } from '../objects/yaml/read.js';
import { type ArchiveEntry, readArchive } from './archive.js';
import { BUNDLE_FILE, leavesFolder, MAX_PACK_BYTES, METADATA_FILE, normalPath } from './layout.js';
import { Artifact } from './registry.js';
import type { PackFiles, Trust } from './types.js';

const MAX_LAYERS = 256;

interface Layer {
  digest: string;
  size: number;
  /** The name of the file or folder that was pushed. */
  title?: string;
  isArchive: boolean;
}

/** Pulls a pack into memory. Only its manifest is fetched before the signature is verified. */
export async function pullPack(address: string, cwd: string, trust: Trust): Promise<PackFiles> {
  const artifact = new Artifact(address);
  if (trust.key === undefined && !trust.allowUnsigned) {
    throw new UserError(`There is no key to verify ${address} with.`, {
      code: 'pack/no-key',
      next: "Name its publisher's public key with --rules-key, or take it unverified with --allow-unsigned-rules.",
    });
  }
  const manifest = await artifact.manifest();
  if (trust.key !== undefined) await artifact.verify(manifest.digest, trust.key, cwd);

  const files = await filesOf(artifact, layersIn(manifest.bytes, address));
  // `oras push` keeps the name of a folder that it is given.
  const [metadata = METADATA_FILE] = [...files.keys()]
    .filter((path) => posix.basename(path) === METADATA_FILE)
    .sort((a, b) => a.length - b.length);
  return {
    nameOf: (file) => `${address}/${file}`,
    read: async (file) => files.get(posix.join(posix.dirname(metadata), file)),
  };
}

function layersIn(manifest: Buffer, address: string): Layer[] {
  const listed = listAt(readOneDocument(String(manifest), address, 'core')?.value, ['layers']);
  const layers = listed.map((layer): Layer => {
    const title = stringAt(layer, ['annotations', 'org.opencontainers.image.title']);
    const isFolder = stringAt(layer, ['annotations', 'io.deis.oras.content.unpack']) === 'true';
    const isTarFile = title === undefined || /\.(tar|tgz|tar\.gz)$/.test(title);
    const isArchive = isFolder || (isTarFile && posix.basename(title ?? '') !== BUNDLE_FILE);
    const size = Number(valueAt(layer, ['size']));
    return { digest: stringAt(layer, ['digest']) ?? 'none', size, title, isArchive };
  });
  if (layers.length > MAX_LAYERS) throw refusal(address, `has more than ${MAX_LAYERS} layers`);
  const declaredSize = layers.reduce((total, { size }) => total + size, 0);
  checkSize(address, declaredSize);
  return layers;
}

async function filesOf(artifact: Artifact, layers: readonly Layer[]): Promise<Map<string, Buffer>> {
  const { address } = artifact;
  const files = new Map<string, Buffer>();
  let size = 0;
  for (const layer of layers) {
    for (const { path, content, isFile } of await entriesOf(artifact, layer)) {
      if (leavesFolder(path)) throw refusal(address, `holds "${path}", a path that leaves its folder`);
      if (!isFile) throw refusal(address, `holds "${path}", which is a link or a device`);
      size += content.length;
      checkSize(address, size);
      files.set(normalPath(path), content);
    }
  }
  return files;
}

async function entriesOf(
  artifact: Artifact,
  { digest, title = '', isArchive }: Layer,
): Promise<ArchiveEntry[]> {
  const content = await artifact.blob(digest);
  return isArchive ? readArchive(content, artifact.address) : [{ path: title, content, isFile: true }];
}

function checkSize(address: string, size: number): void {
  if (size > MAX_PACK_BYTES) throw refusal(address, `is larger than ${describeBytes(MAX_PACK_BYTES)}`);
}

function refusal(address: string, fault: string): UserError {
  return new UserError(`${address} ${fault}.`, {
    code: 'pack/refused',
    next: `Check the address. A pack is pushed as its own files alone: \`oras push ADDRESS ${METADATA_FILE} *.rego\`.`,
  });
}
