/** Loads `node:crypto` on first use, which most runs are spared. */
export function digestOf(algorithm: string, data: string | Uint8Array): Buffer {
  return process.getBuiltinModule('node:crypto').createHash(algorithm).update(data).digest();
}
