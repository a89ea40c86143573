import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { type DataMap, isMap, listAt, stringAt, valueAt } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import type { Origin } from '../objects/origin.js';
import { DEFAULT_NAMESPACE } from '../objects/scope.js';
import { didYouMean } from '../objects/suggest.js';
import { readTextFile } from '../objects/text.js';
import { readOneDocument } from '../objects/yaml/read.js';
import { proxyFromEnvironment } from './proxy.js';
import type { ConnectOptions } from './types.js';

/** A cluster, user or context of a kubeconfig. */
export interface Entry {
  readonly fields: DataMap;
  /** What its relative paths start from. */
  readonly folder: string;
  readonly origin?: Origin;
}

export interface SelectedContext {
  readonly context: string;
  readonly namespace: string;
  readonly server: string;
  readonly proxyUrl?: string;
  readonly cluster: Entry;
  readonly user: Entry;
}

const SECTIONS = ['cluster', 'user', 'context'] as const;
type Section = (typeof SECTIONS)[number];
type Kubeconfig = Record<Section, Map<string, Entry>> & { current?: string };

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const IN_CLUSTER = 'in-cluster';
const ANONYMOUS: Entry = { fields: {}, folder: '.' };

/** Finds a context as kubectl does. The client library's own loader merges files by other rules. */
export async function selectContext(options: ConnectOptions): Promise<SelectedContext> {
  return select(await load(options), options.context);
}

export async function readContexts(kubeconfig?: string): Promise<ReadonlyMap<string, Entry>> {
  return (await load({ kubeconfig })).context;
}

async function load({ kubeconfig, serviceAccount = SERVICE_ACCOUNT }: ConnectOptions): Promise<Kubeconfig> {
  const candidates = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (candidates.length === 0) candidates.push(join(homedir(), '.kube', 'config'));
  const files = kubeconfig ? [kubeconfig] : candidates.filter((file) => existsSync(file));
  if (files.length > 0) return merge(files);
  if (process.env.KUBERNETES_SERVICE_HOST && existsSync(join(serviceAccount, 'token'))) {
    return ownServiceAccount(serviceAccount);
  }
  throw new UserError(`There is no kubeconfig at ${candidates.join(' or ')}.`, {
    code: 'cluster/no-kubeconfig',
    next: 'Name one with --kubeconfig or KUBECONFIG.',
  });
}

/** The first file to set a name, or the current context, wins. */
async function merge(files: readonly string[]): Promise<Kubeconfig> {
  const merged: Kubeconfig = { cluster: new Map(), user: new Map(), context: new Map() };
  for (const file of files) {
    const document = readOneDocument(await readTextFile(file), file);
    if (!document) continue;
    merged.current ||= stringAt(document.value, ['current-context']);
    for (const section of SECTIONS) {
      for (const [index, item] of listAt(document.value, [`${section}s`]).entries()) {
        const name = stringAt(item, ['name']);
        const fields = valueAt(item, [section]);
        if (name === undefined || merged[section].has(name)) continue;
        merged[section].set(name, {
          fields: isMap(fields) ? fields : {},
          folder: dirname(resolve(file)),
          get origin(): Origin {
            return document.locate([`${section}s`, index, 'name']);
          },
        });
      }
    }
  }
  return merged;
}

async function ownServiceAccount(folder: string): Promise<Kubeconfig> {
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const namespace = (await readTextFile(join(folder, 'namespace'))).trim();
  const only = (fields: DataMap): Map<string, Entry> => new Map([[IN_CLUSTER, { fields, folder }]]);
  return {
    current: IN_CLUSTER,
    cluster: only({ server, 'certificate-authority': 'ca.crt' }),
    user: only({ tokenFile: 'token' }),
    context: only({ cluster: IN_CLUSTER, user: IN_CLUSTER, namespace }),
  };
}

function select(config: Kubeconfig, requested?: string): SelectedContext {
  const context = requested || config.current;
  if (!context) {
    throw new UserError('The kubeconfig has no current context.', {
      code: 'cluster/no-context',
      next: `Choose one with --context. ${describeChoices(config, 'context')}`,
    });
  }
  const chosen = lookUp(config, 'context', context);
  const cluster = lookUp(config, 'cluster', stringAt(chosen.fields, ['cluster']) ?? '', chosen);
  const userName = stringAt(chosen.fields, ['user']);
  const server = urlIn(cluster, 'server');
  return {
    context,
    namespace: stringAt(chosen.fields, ['namespace']) || DEFAULT_NAMESPACE,
    server,
    proxyUrl: cluster.fields['proxy-url']
      ? urlIn(cluster, 'proxy-url')
      : proxyFromEnvironment(server, process.env),
    cluster,
    user: userName ? lookUp(config, 'user', userName, chosen) : ANONYMOUS,
  };
}

function lookUp(config: Kubeconfig, section: Section, name: string, from?: Entry): Entry {
  const entry = config[section].get(name);
  if (entry) return entry;
  throw new UserError(`The kubeconfig has no ${section} "${name}".`, {
    code: section === 'context' ? 'cluster/no-context' : 'cluster/kubeconfig',
    at: from?.origin,
    next: didYouMean(name, config[section].keys()) ?? describeChoices(config, section),
  });
}

function describeChoices(config: Kubeconfig, section: Section): string {
  const names = [...config[section].keys()];
  return names.length > 0 ? `It has: ${names.join(', ')}.` : `It has no ${section}s at all.`;
}

function urlIn(cluster: Entry, field: string): string {
  const url = stringAt(cluster.fields, [field]) ?? '';
  if (/^(https?|socks5):\/\//.test(url) && URL.canParse(url)) return url.replace(/\/$/, '');
  throw new UserError(`This cluster's ${field} is not a URL.`, {
    code: 'cluster/kubeconfig',
    at: cluster.origin,
    next: `Write it as ${field}: https://HOST:PORT.`,
  });
}

export function pathIn({ fields, folder }: Entry, field: string): string | undefined {
  const path = stringAt(fields, [field]);
  return path ? resolve(folder, path) : undefined;
}
