import { extname } from 'node:path';
import { getOwn } from '../core/objects/data.js';
import { UserError } from '../core/objects/errors.js';

const FORMAT_OF_EXTENSION: Readonly<Record<string, string>> = {
  gv: 'dot',
  mmd: 'mermaid',
  htm: 'html',
  md: 'markdown',
};
const BINARY_FORMATS = ['png', 'jpg', 'jpeg', 'gif', 'webp', 'pdf'];

/** The one of `formats` that the name of an `--output` file asks for, if any. */
export function formatOfFile<Format extends string>(
  path: string | undefined,
  formats: readonly Format[],
): Format | undefined {
  const extension = extname(path ?? '')
    .slice(1)
    .toLowerCase();
  if (BINARY_FORMATS.includes(extension)) {
    throw new UserError(`Keelson does not write .${extension} files.`, {
      code: 'usage',
      next: `Choose one of these formats: ${formats.join(', ')}.`,
    });
  }
  const named = getOwn(FORMAT_OF_EXTENSION, extension) ?? extension;
  return formats.find((format) => format === named);
}
