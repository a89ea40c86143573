import type { RequestOptions } from '../../objects/download.js';
import { KeelsonError, UserError } from '../../objects/errors.js';
import { describeBytes } from '../../objects/limits.js';
import { describePath } from '../../objects/origin.js';
import { DEVFILE_LIMITS } from '../limits.js';
import type { Import } from '../model/devfile.js';
import type { LocalFile } from '../places.js';
import { quote } from '../report.js';
import { type Document, documentOf, findDevfile, parseDocument, readFile, type Text } from './documents.js';
import { downloadText } from './download.js';
import { type RegistryOptions, registryRequest } from './registry.js';
import { identityOf, resolveUri } from './uris.js';

/** Fetches a DevWorkspaceTemplate. Without a namespace, the caller's default applies. */
export type TemplateReader = (
  name: string,
  namespace?: string,
) => Promise<{ namespace: string; spec: unknown }>;

export interface ReaderOptions extends RegistryOptions {
  readTemplate?: TemplateReader;
  /** Refuse to download anything. */
  offline?: boolean;
}

export interface Imported extends Document {
  /** The reference as it is written in source attributes, such as `uri: ../base.yaml`. */
  label: string;
  identity: string;
}

/** Reads the files that one devfile refers to, and applies the limits to their total. */
export class Reader {
  /** Absolute paths of the local files that were asked for. */
  readonly inputs: string[] = [];
  #imports = 0;
  #size = 0;

  constructor(private readonly options: ReaderOptions) {}

  async import(reference: Import): Promise<Imported> {
    if (++this.#imports > DEVFILE_LIMITS.imports) {
      throw overLimit(`${DEVFILE_LIMITS.imports} parents and plugins`);
    }
    if (reference.kubernetes) return this.#fromCluster(reference.kubernetes);
    if (reference.id) return this.#fromRegistry(reference.id, reference);
    if (!reference.uri) {
      throw new UserError('This reference is empty.', {
        code: 'devfile/missing-field',
        next: 'Give it a uri, an id or a kubernetes name.',
      });
    }
    const target = resolveUri(reference);
    const text = await this.read(typeof target === 'string' ? target : findDevfile(target));
    return { ...parseDocument(text), label: `uri: ${reference.uri}`, identity: identityOf(text.location) };
  }

  async read(target: LocalFile | string, request?: RequestOptions): Promise<Text> {
    if (this.#size > DEVFILE_LIMITS.totalBytes) throw overLimit(describeBytes(DEVFILE_LIMITS.totalBytes));
    if (typeof target !== 'string') this.inputs.push(target.path);
    else if (this.options.offline) {
      const details = {
        code: 'source/offline',
        next: 'Run without --offline, or keep a copy of the file beside the devfile.',
      };
      throw new UserError('The devfile needs a download, and --offline forbids that.', details);
    }
    const text = await (typeof target === 'string' ? downloadText(target, request) : readFile(target));
    this.#size += text.text.length;
    return text;
  }

  async #fromRegistry(id: string, { registryUrl, version }: Import): Promise<Imported> {
    const registries = registryUrl ? [registryUrl] : (this.options.registries ?? []);
    if (registries.length === 0) {
      throw new UserError(`There is no registry to ask for the stack ${quote(id)}.`, {
        code: 'devfile/unreachable',
        next: 'Add a registryUrl, or pass --registry URL.',
      });
    }
    const route = version ? ['devfiles', id, version] : ['devfiles', id];
    const failures: string[] = [];
    for (const registry of registries) {
      const { url, ...request } = registryRequest(registry, route, this.options);
      const text = await this.read(url, request).catch((error: unknown) => {
        if (!(error instanceof KeelsonError) || error.code !== 'devfile/unreachable') throw error;
        failures.push(error.message);
      });
      if (!text) continue;
      const document = parseDocument({ ...text, location: { kind: 'registry' } });
      return { ...document, label: `id: ${id}, registryURL: ${registry}`, identity: url };
    }
    throw new UserError([`No registry gave the stack ${quote(id)}.`, ...failures].join('\n'), {
      code: 'devfile/unreachable',
      next: 'Check the address, the id and the version. A registry lists what it has at /v2index.',
    });
  }

  async #fromCluster({ name, namespace: given }: NonNullable<Import['kubernetes']>): Promise<Imported> {
    if (!this.options.readTemplate) {
      throw new UserError(`The DevWorkspaceTemplate ${quote(name)} is in a cluster, and none was given.`, {
        code: 'devfile/unreachable',
        next: 'Pass the readTemplate option.',
      });
    }
    const { namespace, spec } = await this.options.readTemplate(name, given || undefined);
    const identity = `${namespace}/DevWorkspaceTemplate/${name}`;
    const document = documentOf(spec ?? {}, {
      location: { kind: 'cluster' },
      locate: (path) => ({ file: identity, property: describePath(['spec', ...path]) }),
    });
    return { ...document, label: `name: ${name}, namespace: ${namespace}`, identity };
  }
}

function overLimit(limit: string): UserError {
  return new UserError(`This devfile refers to more than the limit of ${limit}.`, {
    code: 'devfile/limit',
    next: 'Refer to fewer files.',
  });
}
