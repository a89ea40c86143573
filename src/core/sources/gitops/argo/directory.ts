import { join } from 'node:path';
import { stringAt, valueAt } from '../../../objects/data.js';
import type { Problem } from '../../../objects/errors.js';
import { objectsIn } from '../../../objects/manifests.js';
import { decodeText } from '../../../objects/text.js';
import { readDocuments } from '../../../objects/yaml/read.js';
import { type Located, traced } from '../../located.js';
import { renderEach } from '../../merge.js';
import { entryAt, readWithin } from '../../paths.js';
import { isEncrypted, openEncrypted, withUnknownFields } from '../../sops.js';
import { isFetched } from '../../tools/fetch.js';
import type { RenderContext, Rendered } from '../../types.js';
import { NotAvailable } from '../../unseen.js';
import { filesBelow } from '../folders.js';
import type { Checkout } from '../repository.js';

const MANIFEST_FILE = /\.(ya?ml|json|jsonnet)$/;
const SKIP_MARK = '+argocd:skip-file-rendering';

/** The plain manifests of an Application's folder. `source` is the entry that names it. */
export async function renderDirectory(
  { root, folder }: Checkout,
  source: Located,
  context: RenderContext,
): Promise<Rendered> {
  const settings = valueAt(source.value, ['directory']);
  const [include, exclude] = ['include', 'exclude'].map((field) => stringAt(settings, [field]));
  const names = filesBelow(folder, valueAt(settings, ['recurse']) === true ? 'enter' : 'skip')
    .filter((name) => MANIFEST_FILE.test(name))
    .filter((name) => (!include || matchesGlob(name, include)) && !(exclude && matchesGlob(name, exclude)));
  if (names.some((name) => name.endsWith('.jsonnet'))) {
    throw new NotAvailable('Keelson does not run Jsonnet.', { code: 'gitops/unsupported' });
  }
  const at = source.locate(['path']);

  return renderEach(names, async (name) => {
    const file = entryAt(join(folder, name), context.cwd);
    const written = decodeText(readWithin(root, file, at), file.name);
    if (written.includes(SKIP_MARK)) return { objects: [] };
    const text = isEncrypted(written) ? await openEncrypted(written, file.name, context) : written;
    const warnings: Problem[] = [];
    // Argo CD passes over a file that is not meant as an object.
    const documents = text.includes('apiVersion') ? readDocuments(text, file.name, 'kubectl', warnings) : [];
    const objects = objectsIn(documents.filter(({ value }) => stringAt(value, ['kind'])));
    if (isFetched(file.path)) return withUnknownFields(objects.map(({ object }) => traced(object, () => at)));
    return { ...withUnknownFields(objects), warnings, inputs: [file.path] };
  });
}

/** In Argo CD's patterns for files, `*` matches a `/` too. In those for folders, only `**` does. */
export function matchesGlob(name: string, pattern: string, star: '.*' | '[^/]*' = '.*'): boolean {
  const symbols: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': star, '?': '.' };
  const source = pattern
    .replace(/\*\*\/?|[*?]|[.+^$()|\\[\]]/g, (symbol) => symbols[symbol] ?? `\\${symbol}`)
    .replace(/\{([^{}]*)\}/g, (_, choices: string) => `(${choices.replaceAll(',', '|')})`)
    .replace(/[{}]/g, '\\$&');
  return new RegExp(`^${source}$`).test(name);
}
