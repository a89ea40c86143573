import { isMap } from '../objects/data.js';
import { constructs } from './kinds/constructs.js';
import { devfile } from './kinds/devfile.js';
import { helm } from './kinds/helm.js';
import { kustomize } from './kinds/kustomize.js';
import { manifests } from './kinds/manifests.js';
import { oam } from './kinds/oam.js';
import type { SourceKind } from './types.js';

/** Every kind of source. The first that recognises a path or a document has it. */
export const SOURCE_KINDS: readonly SourceKind[] = [constructs, kustomize, helm, devfile, oam, manifests];

export function kindOfPath(path: string, isFolder: boolean): SourceKind | undefined {
  return SOURCE_KINDS.find((kind) => kind.ownsPath?.(path, isFolder));
}

export function kindOfDocument(value: unknown, fileName: string): SourceKind | undefined {
  return isMap(value) ? SOURCE_KINDS.find((kind) => kind.ownsDocument?.(value, fileName)) : undefined;
}
