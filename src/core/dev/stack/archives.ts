import { constants } from 'node:fs';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fromBufferPromise } from 'yauzl';
import { DEVFILE_LIMITS } from '../../devfile/limits.js';
import { quote } from '../../devfile/report.js';
import { KeelsonError, messageOf, UserError } from '../../objects/errors.js';
import { describeBytes } from '../../objects/limits.js';
import { readArchive } from '../../packs/archive.js';
import type { StarterFile } from '../../synth/init.js';

/** A zip file keeps the Unix mode in the upper half of its attributes. */
const MODE_SHIFT = 16;

export async function filesOfZip(bytes: Buffer, url: string): Promise<StarterFile[]> {
  const files: StarterFile[] = [];
  let size = 0;
  try {
    const zip = await fromBufferPromise(bytes);
    for await (const entry of zip.eachEntry()) {
      if (entry.fileName.endsWith('/')) continue;
      // The library refuses an entry that turns out larger than it says.
      size += entry.uncompressedSize;
      if (size > DEVFILE_LIMITS.totalBytes)
        throw unusable(url, `it holds more than ${describeBytes(DEVFILE_LIMITS.totalBytes)}`);
      const mode = entry.externalFileAttributes >>> MODE_SHIFT;
      const path = checkedPath(entry.fileName, (mode & constants.S_IFMT) !== constants.S_IFLNK, url);
      const content = await buffer(await zip.openReadStreamPromise(entry));
      files.push({ path, content, isExecutable: (mode & constants.S_IXUSR) !== 0 });
    }
  } catch (error) {
    throw error instanceof KeelsonError ? error : unusable(url, messageOf(error));
  }
  return files;
}

export async function filesOfTar(bytes: Buffer, url: string): Promise<StarterFile[]> {
  const entries = await readArchive(bytes, url).catch((error: unknown) => {
    throw unusable(url, messageOf(error instanceof Error ? (error.cause ?? error) : error));
  });
  return entries.map(({ path, content, isFile }) => ({ path: checkedPath(path, isFile, url), content }));
}

/** A link or a `..` could lead out of the project, and a file in `.git` could make git run a program. */
function checkedPath(name: string, isFile: boolean, url: string): string {
  const path = posix.normalize(name.replaceAll('\\', '/'));
  if (!isFile) throw unusable(url, `${quote(name)} is not a plain file`);
  if (path.split('/').some((part) => ['', '..', '.git'].includes(part.toLowerCase()))) {
    throw unusable(url, `${quote(name)} would not be a file of the project`);
  }
  return path;
}

function unusable(url: string, reason: string): UserError {
  return new UserError(`Cannot unpack ${url}: ${reason}.`, {
    code: 'init/archive',
    next: "Tell the registry's maintainers. Nothing was written.",
  });
}
