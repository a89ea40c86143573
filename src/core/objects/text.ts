import { createReadStream, readFileSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { messageOf, systemCodeOf, UserError } from './errors.js';
import { describeBytes, LIMITS } from './limits.js';

const FILE_FAULTS: Readonly<Record<string, { reason: string; next: string }>> = {
  ENOENT: { reason: 'there is no such file', next: 'Check the path.' },
  ENOTDIR: { reason: 'there is no such file', next: 'Check the path.' },
  EISDIR: { reason: 'it is a folder', next: 'Name a file inside it.' },
  EACCES: { reason: 'permission is denied', next: 'Make it readable for your user.' },
};

export function unreadable(file: string, cause: unknown): UserError {
  const fault = FILE_FAULTS[systemCodeOf(cause) ?? ''];
  return new UserError(`Cannot read ${file}: ${fault?.reason ?? messageOf(cause)}.`, {
    code: 'file/unreadable',
    at: { file },
    next: fault?.next,
    cause,
  });
}

/** Text from UTF-8, or from UTF-16 with a byte order mark, as PowerShell saves it. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new UserError('This is not UTF-8 text.', {
      code: 'file/encoding',
      at: { file },
      next: 'Save the file as UTF-8.',
      cause,
    });
  }
}

/** As `decodeText`, but with bad bytes replaced. It is for files that another program will accept or refuse. */
export function decodeLoosely(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
}

export async function readTextStream(
  stream: AsyncIterable<Uint8Array>,
  file: string,
  maxBytes?: number,
): Promise<string> {
  return decodeText(await readBytes(stream, file, maxBytes), file);
}

/** Reads a stream to its end, and stops as soon as it passes `maxBytes`. */
export async function readBytes(
  stream: AsyncIterable<Uint8Array>,
  file: string,
  maxBytes: number = LIMITS.fileBytes,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new UserError(`This input is larger than the limit of ${describeBytes(maxBytes)}.`, {
        code: 'file/too-large',
        at: { file },
        next: 'Split it into smaller files.',
      });
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `shownAs` is the name that messages use, where it differs from the path that is opened. */
export async function readTextFile(
  path: string,
  shownAs: string = path,
  maxBytes: number = LIMITS.fileBytes,
): Promise<string> {
  try {
    // A stream is slow for a small file, so it is used only for pipes and for files above the limit.
    const stats = statSync(path);
    if (stats.isFile() && stats.size <= maxBytes) return decodeText(readFileSync(path), shownAs);
    return await readTextStream(createReadStream(path), shownAs, maxBytes);
  } catch (error) {
    throw error instanceof UserError ? error : unreadable(shownAs, error);
  }
}
