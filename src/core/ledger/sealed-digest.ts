import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { hashOf } from '../objects/digest.js';

const PREFIX = 'sealed:';
const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;

export function isSealed(digest: string): boolean {
  return digest.startsWith(PREFIX);
}

/** Encrypts a digest, so that it takes all these keys to test a guess against it. */
export function sealDigest(digest: string, keys: readonly Buffer[]): string {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, combined(keys), iv);
  const encrypted = Buffer.concat([cipher.update(digest), cipher.final()]);
  return PREFIX + Buffer.concat([iv, cipher.getAuthTag(), encrypted]).toString('base64url');
}

/** With other keys than it was sealed with, the digest stays sealed, and so equals that of no object. */
export function unsealDigest(sealed: string, keys: readonly Buffer[]): string {
  const bytes = Buffer.from(sealed.slice(PREFIX.length), 'base64url');
  const decipher = createDecipheriv(CIPHER, combined(keys), bytes.subarray(0, IV_BYTES));
  decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
  const digest = decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES));
  try {
    return Buffer.concat([digest, decipher.final()]).toString();
  } catch {
    return sealed;
  }
}

function combined(keys: readonly Buffer[]): Buffer {
  return hashOf('sha256', Buffer.concat(keys));
}
