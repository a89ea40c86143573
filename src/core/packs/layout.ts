import { posix } from 'node:path';

export const METADATA_FILE = 'metadata.yaml';
export const BUNDLE_FILE = 'bundle.tar.gz';
export const OCI_SCHEME = 'oci://';

/** For a pack's files together, and for what any archive among them unpacks to. */
export const MAX_PACK_BYTES = 32 * 1024 * 1024;

export function isRemote(source: string): boolean {
  return source.startsWith(OCI_SCHEME);
}

/** Whether a path that a pack gives points outside it, on any system. */
export function leavesFolder(path: string): boolean {
  return /^([\\/]|[a-z]:)/i.test(path) || path.split(/[\\/]/).includes('..');
}

export function normalPath(path: string): string {
  return posix.join('.', path);
}
