import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { type DataMap, listAt, stringAt, textOf, valueAt } from '../objects/data.js';
import { messageOf, systemCodeOf, WorkError } from '../objects/errors.js';
import { readTextFile } from '../objects/text.js';
import { type Entry, pathIn, type SelectedContext } from './kubeconfig.js';

interface PluginCredential {
  token?: string;
  /** In PEM, as is `key`. */
  certificate?: string;
  key?: string;
  expiresAt?: number;
}

/**
 * Runs a user's credential plugin. Unlike the client library's runner, it sets KUBERNETES_EXEC_INFO and
 * leaves the plugin its stderr, where a login that needs a browser prints its link. On Windows,
 * cross-spawn finds and runs a `.cmd` file, as which `gke-gcloud-auth-plugin` and others are installed.
 */
export async function runExecPlugin(
  selected: SelectedContext,
  signal?: AbortSignal,
): Promise<PluginCredential> {
  const { fields, folder, origin } = selected.user;
  const command = stringAt(fields.exec, ['command']) ?? '';
  const failure = (why: string, next = 'Log in again, or run it by hand to see why.'): WorkError =>
    new WorkError(`The credential plugin ${command} ${why}.`, {
      code: 'cluster/credentials',
      at: origin,
      next,
    });

  const mode = stringAt(fields.exec, ['interactiveMode']);
  const interactive = mode !== 'Never' && process.stdin.isTTY === true;
  if (mode === 'Always' && !interactive) throw failure('needs a terminal', 'Run this command in a terminal.');
  const env = await environmentFor(selected, interactive);
  let output: string;
  let exitCode: unknown;
  try {
    const program = basename(command) === command ? command : resolve(folder, command);
    const child = spawn(program, listAt(fields.exec, ['args']).map(textOf), {
      env,
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
      signal,
    });
    [output, [exitCode]] = await Promise.all([text(child.stdout as Readable), once(child, 'close')]);
  } catch (error) {
    signal?.throwIfAborted();
    if (systemCodeOf(error) !== 'ENOENT') throw failure(`could not be run: ${messageOf(error)}`);
    throw failure(
      'is not installed',
      stringAt(fields.exec, ['installHint']) ?? 'Install it, and put it on PATH.',
    );
  }
  if (exitCode !== 0) throw failure(`failed with exit code ${exitCode}`);
  const credential = credentialIn(output);
  if (!credential.token && !credential.certificate) throw failure('printed no token or certificate');
  return credential;
}

async function environmentFor(
  { user, cluster }: SelectedContext,
  interactive: boolean,
): Promise<NodeJS.ProcessEnv> {
  const { exec } = user.fields;
  const own = listAt(exec, ['env']).map((item) => [
    stringAt(item, ['name']),
    textOf(valueAt(item, ['value']) ?? ''),
  ]);
  const request = {
    apiVersion: stringAt(exec, ['apiVersion']),
    kind: 'ExecCredential',
    spec: {
      interactive,
      cluster: valueAt(exec, ['provideClusterInfo']) ? await clusterInfo(cluster) : undefined,
    },
  };
  return { ...process.env, ...Object.fromEntries(own), KUBERNETES_EXEC_INFO: JSON.stringify(request) };
}

/** A plugin is given the authority's certificate itself, never a path. */
async function clusterInfo(cluster: Entry): Promise<DataMap> {
  const { extensions, 'certificate-authority': _path, ...fields } = cluster.fields;
  const extension = listAt(extensions, []).find(
    (item) => stringAt(item, ['name']) === 'client.authentication.k8s.io/exec',
  );
  const authority = pathIn(cluster, 'certificate-authority');
  if (authority) {
    fields['certificate-authority-data'] ??= Buffer.from(await readTextFile(authority)).toString('base64');
  }
  return { ...fields, config: valueAt(extension, ['extension']) };
}

function credentialIn(output: string): PluginCredential {
  try {
    const status = valueAt(JSON.parse(output), ['status']);
    return {
      token: stringAt(status, ['token']),
      certificate: stringAt(status, ['clientCertificateData']),
      key: stringAt(status, ['clientKeyData']),
      expiresAt: Date.parse(stringAt(status, ['expirationTimestamp']) ?? '') || undefined,
    };
  } catch {
    // The parser's message would quote the output, which may be a token.
    return {};
  }
}
