import YAML from 'yaml';
import { parseDocument } from '../../devfile/flatten/documents.js';
import { DOWNLOAD_OPTIONS } from '../../devfile/flatten/download.js';
import { type RegistryOptions, registryRequest } from '../../devfile/flatten/registry.js';
import { DEVFILE_LIMITS } from '../../devfile/limits.js';
import { quote } from '../../devfile/report.js';
import { uniqueBy } from '../../objects/collections.js';
import { listAt, stringAt } from '../../objects/data.js';
import { sha256 } from '../../objects/digest.js';
import { downloadBytes } from '../../objects/download.js';
import { UserError } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import { decodeText } from '../../objects/text.js';
import { isHttp } from '../../objects/url.js';
import { readOneDocument } from '../../objects/yaml/read.js';
import type { StarterFile } from '../../synth/init.js';
import { filesOfTar, filesOfZip } from './archives.js';

export interface StackOptions extends Pick<RegistryOptions, 'registryToken'> {
  registry: string;
  /** `ID` or `ID:VERSION`. */
  stack: string;
  starterProject?: string;
}

export interface Stack {
  files: StarterFile[];
  /** The names of all its starter projects. */
  starterProjects: string[];
}

const DEVFILE = 'devfile.yaml';
const OCI_MANIFEST = 'application/vnd.oci.image.manifest.v1+json';
/** The layer of a stack's artifact that holds its Dockerfiles and manifests. */
const FILES_LAYER = 'application/x-tar';
const URI_PATHS = [
  ['kubernetes', 'uri'],
  ['openshift', 'uri'],
  ['image', 'dockerfile', 'uri'],
];

/** Downloads the files of a new project from a registry. Its devfile gets the name `name`. */
export async function fetchStack(name: string, options: StackOptions): Promise<Stack> {
  const [id = '', version] = options.stack.split(':');
  const route = version ? ['devfiles', id, version] : ['devfiles', id];
  const { bytes, url } = await get(route, options);
  const { value: devfile } = parseDocument({
    text: decodeText(bytes, url),
    name: url,
    location: { kind: 'registry' },
  });
  if (!('schemaVersion' in devfile)) throw notARegistry(`${url} is not a devfile.`);

  const starterProjects = listAt(devfile, ['starterProjects']).flatMap(
    (each) => stringAt(each, ['name']) ?? [],
  );
  const { starterProject } = options;
  if (starterProject !== undefined && !starterProjects.includes(starterProject)) {
    const choices =
      starterProjects.length > 0 ? `Use one of: ${starterProjects.join(', ')}.` : 'It has none.';
    throw new UserError(`The stack ${quote(id)} has no starter project ${quote(starterProject)}.`, {
      code: 'init/starter-project',
      next: didYouMean(starterProject, starterProjects) ?? choices,
    });
  }
  const starter = starterProject
    ? await get([...route, 'starter-projects', starterProject], options)
    : undefined;
  // A starter project's own files suit its code, so they win over the stack's.
  const files = [
    ...(starter ? await filesOfZip(starter.bytes, starter.url) : []),
    { path: DEVFILE, content: bytes },
    ...(namesOwnFiles(devfile)
      ? await fetchOwnFiles(id, stringAt(devfile, ['metadata', 'version']), options)
      : []),
  ];
  const named = uniqueBy(files, ({ path }) => path).map((file) =>
    file.path === DEVFILE ? withName(file, name) : file,
  );
  return { files: named, starterProjects };
}

function namesOwnFiles(devfile: unknown): boolean {
  const uris = listAt(devfile, ['components']).flatMap((each) =>
    URI_PATHS.flatMap((path) => stringAt(each, path) ?? []),
  );
  return uris.some((uri) => !isHttp(uri));
}

/** A registry serves these only in an OCI artifact, which its index points to. */
async function fetchOwnFiles(
  id: string,
  version: string | undefined,
  options: StackOptions,
): Promise<StarterFile[]> {
  const stack = listAt(await getJson(['v2index'], options), []).find(
    (each) => stringAt(each, ['name']) === id,
  );
  const entry = listAt(stack, ['versions']).find((each) => stringAt(each, ['version']) === version);
  const [repository, tag] = stringAt(entry, ['links', 'self'])?.split(':') ?? [];
  if (!repository || !tag)
    throw notARegistry(`The registry's index does not say where the files of ${quote(id)} are.`);
  const artifact = ['v2', ...repository.split('/')];
  const manifest = await getJson([...artifact, 'manifests', tag], options, OCI_MANIFEST);
  const layer = listAt(manifest, ['layers']).find((each) => stringAt(each, ['mediaType']) === FILES_LAYER);
  const digest = stringAt(layer, ['digest']);
  // Some stacks name a file that only their starter project, or the user, brings.
  if (!digest) return [];
  const { bytes, url } = await get([...artifact, 'blobs', digest], options);
  if (`sha256:${sha256(bytes)}` !== digest) throw notARegistry(`${url} does not match its digest.`);
  return filesOfTar(bytes, url);
}

/** The comments and the order of the keys stay. */
function withName(file: StarterFile, name: string): StarterFile {
  const text = decodeText(file.content, file.path);
  // This throws for faulty YAML, with its place.
  parseDocument({ text, name: file.path, location: { kind: 'registry' } });
  const document = YAML.parseDocument(text);
  document.setIn(['metadata', 'name'], name);
  return { ...file, content: Buffer.from(document.toString({ lineWidth: 0 })) };
}

async function get(
  route: string[],
  options: StackOptions,
  accept = '*/*',
): Promise<{ bytes: Buffer; url: string }> {
  const { registry, registryToken } = options;
  const { url, headers, loginAdvice } = registryRequest(registry, route, {
    registries: [registry],
    registryToken,
  });
  const limits = { ...DOWNLOAD_OPTIONS, maxBytes: DEVFILE_LIMITS.totalBytes };
  const { bytes } = await downloadBytes(url, { ...limits, loginAdvice, headers: { ...headers, accept } });
  return { bytes, url };
}

async function getJson(route: string[], options: StackOptions, accept?: string): Promise<unknown> {
  const { bytes, url } = await get(route, options, accept);
  return readOneDocument(decodeText(bytes, url), url)?.value;
}

function notARegistry(message: string): UserError {
  return new UserError(message, {
    code: 'init/registry',
    next: 'Check that --registry names a devfile registry.',
  });
}
