import type { BinaryToTextEncoding } from 'node:crypto';

/** Loads `node:crypto` on first use, because most runs do not need it. */
export function hashOf(algorithm: string, data: string | Uint8Array): Buffer {
  return process.getBuiltinModule('node:crypto').createHash(algorithm).update(data).digest();
}

export function sha256(data: string | Uint8Array, encoding: BinaryToTextEncoding = 'hex'): string {
  return hashOf('sha256', data).toString(encoding);
}
