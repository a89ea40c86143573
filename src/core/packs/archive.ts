import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';
import { messageOf, systemCodeOf, UserError } from '../objects/errors.js';
import { describeBytes } from '../objects/limits.js';
import { MAX_PACK_BYTES } from './layout.js';

export interface ArchiveEntry {
  /** The path comes straight from the archive, so it must not be trusted. */
  path: string;
  content: Buffer;
  /** False for a link or a device. */
  isFile: boolean;
}

/** Reads a tar file, gzipped or not, into memory. Nothing is written, so no path in it can do harm. */
export async function readArchive(bytes: Buffer, file: string): Promise<ArchiveEntry[]> {
  try {
    return await entriesOf(isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: MAX_PACK_BYTES }) : bytes);
  } catch (cause) {
    const isTooLarge = systemCodeOf(cause) === 'ERR_BUFFER_TOO_LARGE';
    const reason = isTooLarge ? `it holds more than ${describeBytes(MAX_PACK_BYTES)}` : messageOf(cause);
    throw new UserError(`Cannot unpack this archive: ${reason}.`, {
      code: 'pack/archive',
      at: { file },
      next: 'Build it again, from the files of the pack alone.',
      cause,
    });
  }
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function entriesOf(tar: Buffer): Promise<ArchiveEntry[]> {
  // The parser would unpack a second layer of compression by itself, and without a limit.
  if (isGzip(tar)) throw new Error('it is compressed twice');
  return new Promise((resolve, reject) => {
    const entries: ArchiveEntry[] = [];
    const parser = new Parser({ strict: true, brotli: false, zstd: false });
    parser.on('entry', (entry) => {
      const chunks: Buffer[] = [];
      entry.on('end', () => {
        if (entry.type === 'Directory') return;
        entries.push({ path: entry.path, content: Buffer.concat(chunks), isFile: entry.type === 'File' });
      });
      entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    });
    parser.on('error', reject);
    parser.on('end', () => resolve(entries));
    parser.end(tar);
  });
}
