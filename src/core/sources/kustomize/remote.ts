import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fetched, fetchRepository } from '../tools/fetch.js';
import { findProgram, type Outcome, requireProgram, run } from '../tools/programs.js';

const REMOTE_FILE =
  /^https?:\/\/(?!.*(\.git\/|[^:]\/\/))[^?]*\.(ya?ml|json)(\?.*)?$|^https?:\/\/.*\/releases\/.*download\//;
const VERSION_IN_URL = /\/(v?\d+\.\d+\.\d+)\//;
const FETCHED_FILE = 'resources.yaml';

/** The user's kustomize, or else the one that is built into kubectl. */
export function kustomizeCommand(): { program: string; verb: string } {
  const kubectl = findProgram('kustomize') ? undefined : findProgram('kubectl');
  return kubectl
    ? { program: kubectl, verb: 'kustomize' }
    : { program: requireProgram('kustomize'), verb: 'build' };
}

/** Fetches a remote entry of `resources` into the cache. `path` is where the entry lies in `folder`. */
export async function fetchRemote(
  reference: string,
  offline?: boolean,
): Promise<{ folder: string; path: string }> {
  if (REMOTE_FILE.test(reference)) {
    const version = VERSION_IN_URL.exec(reference)?.[1];
    const into = (folder: string): Promise<Outcome> => download(reference, folder);
    return { folder: await fetched({ address: reference, version, into }, offline), path: FETCHED_FILE };
  }
  const { url, path, ref } = parseGitReference(reference);
  return { folder: await fetchRepository(url, ref, offline), path };
}

async function download(url: string, folder: string): Promise<Outcome> {
  const { program, verb } = kustomizeCommand();
  writeFileSync(join(folder, 'kustomization.yaml'), JSON.stringify({ resources: [url] }));
  return run(program, [verb, folder, `--output=${join(folder, FETCHED_FILE)}`]);
}

/** The repository ends at `//` or `.git`, and else after the first two parts of the path. */
export function parseGitReference(reference: string): { url: string; path: string; ref?: string } {
  const [address = '', query] = reference.replace(/^git::/, '').split('?');
  const parameters = new URLSearchParams(query);
  const withScheme = /^\w+:\/\/|^[\w.-]+@/.test(address) ? address : `https://${address.replace(':', '/')}`;
  const [, host = '', rest = ''] = /^(\w+:\/\/[^/]*\/|[^:/]+[:/])(.*)$/.exec(withScheme) ?? [];
  const [, repository = rest, path = ''] =
    /^(.*?)\/\/(.*)$/.exec(rest) ??
    /^(.*?\.git|.*?_git\/[^/]+)(?:\/(.*))?$/.exec(rest) ??
    /^([^/]+\/[^/]+)\/(.*)$/.exec(rest) ??
    [];
  return {
    url: host + repository,
    path,
    ref: parameters.get('ref') ?? parameters.get('version') ?? undefined,
  };
}
