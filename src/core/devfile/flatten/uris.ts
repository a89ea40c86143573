import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UserError } from '../../objects/errors.js';
import { isHttp } from '../../objects/url.js';
import type { Devfile } from '../model/devfile.js';
import { type LocalFile, type Location, placeOf } from '../places.js';
import { quote } from '../report.js';

const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;

/** These locations have no folder, so a relative URI cannot be resolved in them. */
const FOLDERLESS = {
  stdin: { name: 'standard input', next: 'Name the devfile by its path.' },
  registry: {
    name: 'a registry',
    next: "A registry serves only the stack's devfile. Copy this file from the stack, and override the uri under parent.components.",
  },
  cluster: { name: 'a cluster', next: 'Use a URL, or override the uri under parent.components.' },
};

/** A key that is the same for all references to one file, however they are written. */
export function identityOf(location: Location): string {
  if (location.kind === 'url') return location.url;
  if (location.kind !== 'file') return location.kind;
  // A pipe such as /dev/fd/63 has no real path.
  return existsSync(location.path) ? realpathSync.native(location.path) : location.path;
}

/** Resolves a `uri` against the file that contains it. Only a local file may refer to another local file. */
export function resolveUri(collection: { uri?: string }): LocalFile | string {
  const { uri = '' } = collection;
  const from = placeOf(collection, 'uri')?.source.location;
  if (!from) throw new Error(`The uri ${uri} has lost its place.`);
  if (isHttp(uri)) return uri;
  if (from.kind === 'url') {
    const url = URL.canParse(uri, from.url) ? new URL(uri, from.url).href : '';
    if (isHttp(url)) return url;
    throw badUri(`${quote(uri)} is not on the web, and a remote devfile may not read local files.`);
  }
  if (SCHEME.test(uri)) throw badUri(`${quote(uri)} is neither a path nor an http(s) URL.`);
  if (isAbsolute(uri)) {
    if (from.kind === 'file' || from.kind === 'stdin') return { path: uri, name: uri };
    throw badUri(`${quote(uri)} is a local path, and a remote devfile may not read local files.`);
  }
  if (from.kind === 'file') {
    return { path: resolve(dirname(from.path), uri), name: join(dirname(from.name), uri) };
  }
  const { name, next } = FOLDERLESS[from.kind];
  throw badUri(`${quote(uri)} is relative, but a devfile from ${name} has no folder to start from.`, next);
}

export function badUri(message: string, next = 'Use an http:// or https:// URL.'): UserError {
  return new UserError(message, { code: 'devfile/invalid-uri', next });
}

/** Rewrites the URI of an inherited Dockerfile so that it is relative to the main devfile. */
export function rebaseDockerfiles(devfile: Devfile, main: Location): void {
  for (const component of devfile.components ?? []) {
    const dockerfile = component.image?.dockerfile;
    if (!dockerfile?.uri || isHttp(dockerfile.uri)) continue;
    const from = placeOf(dockerfile, 'uri')?.source.location;
    if (from === main) continue;
    if (from?.kind === 'url' && URL.canParse(dockerfile.uri, from.url)) {
      dockerfile.uri = new URL(dockerfile.uri, from.url).href;
    } else if (from?.kind === 'file' && !isAbsolute(dockerfile.uri)) {
      const path = resolve(dirname(from.path), dockerfile.uri);
      dockerfile.uri = main.kind === 'file' ? relative(dirname(main.path), path).replaceAll(sep, '/') : path;
    }
  }
}
