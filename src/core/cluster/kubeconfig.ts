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
  /** The file that it comes from, and its place in that file's list. */
  readonly file?: string;
  readonly index?: number;
}

export interface SelectedContext {
  readonly context: string;
  readonly namespace: string;
  readonly server: string;
  readonly proxyUrl?: string;
  readonly cluster: Entry;
  readonly user: Entry;
}

interface OwnPod {
  /** Holds the service account's token, authority and namespace. */
  readonly folder: string;
  readonly server: string;
  readonly namespace?: string;
}

const SECTIONS = ['cluster', 'user', 'context'] as const;
type Section = (typeof SECTIONS)[number];
type Kubeconfig = Record<Section, Map<string, Entry>> & { current?: string };

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const IN_CLUSTER = 'in-cluster';
const ANONYMOUS: Entry = { fields: {}, folder: '.' };

/** Finds a context as kubectl does. The client library's own loader merges files by other rules. */
export async function selectContext(options: ConnectOptions): Promise<SelectedContext> {
  const pod = await ownPod(options.serviceAccount);
  return select(await load(options.kubeconfig, pod), options.context, pod?.namespace);
}

export async function readContexts(kubeconfig?: string): Promise<ReadonlyMap<string, Entry>> {
  return (await load(kubeconfig, await ownPod())).context;
}

async function load(kubeconfig: string | undefined, pod: OwnPod | undefined): Promise<Kubeconfig> {
  const candidates = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (candidates.length === 0) candidates.push(join(homedir(), '.kube', 'config'));
  const files = kubeconfig ? [kubeconfig] : candidates.filter((file) => existsSync(file));
  const config = await merge(files);
  // Images often come with an empty kubeconfig, which must not hide the Pod's service account.
  if (pod && !config.current) addServiceAccount(config, pod);
  if (pod || files.length > 0) return config;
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
          file,
          index,
          get origin(): Origin {
            return document.locate([`${section}s`, index, 'name']);
          },
        });
      }
    }
  }
  return merged;
}

/** Undefined unless Keelson runs in a Pod that has a service account's token. */
async function ownPod(folder = SERVICE_ACCOUNT): Promise<OwnPod | undefined> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, POD_NAMESPACE } = process.env;
  if (!host || !port || !existsSync(join(folder, 'token'))) return undefined;
  const namespaceFile = join(folder, 'namespace');
  const mounted = existsSync(namespaceFile) ? (await readTextFile(namespaceFile)).trim() : undefined;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return { folder, server, namespace: POD_NAMESPACE || mounted };
}

function addServiceAccount(config: Kubeconfig, { folder, server }: OwnPod): void {
  const authority = existsSync(join(folder, 'ca.crt')) ? 'ca.crt' : undefined;
  const fields = {
    cluster: { server, 'certificate-authority': authority },
    user: { tokenFile: 'token' },
    context: { cluster: IN_CLUSTER, user: IN_CLUSTER },
  };
  for (const section of SECTIONS) {
    if (!config[section].has(IN_CLUSTER))
      config[section].set(IN_CLUSTER, { fields: fields[section], folder });
  }
  config.current = IN_CLUSTER;
}

function select(config: Kubeconfig, requested?: string, podNamespace?: string): SelectedContext {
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
    namespace: stringAt(chosen.fields, ['namespace']) || podNamespace || DEFAULT_NAMESPACE,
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
