/** ConfigMaps, Secrets and Namespaces. Nothing here may quote a value under data or stringData. */
import { getOwn, isMap } from '../../../objects/data.js';
import type { Field } from '../field.js';
import { DATA_KEY, type Format } from '../formats.js';
import { hasFormat, keyHasFormat, oneOf, type Rules, required } from './assertions.js';

const MOST_BYTES = 1024 * 1024;

const POD_SECURITY_VERSION: Format = {
  description: '"latest" or a version such as v1.34',
  test: (text) => /^(latest|v1\.\d+)$/.test(text),
};

/** The keys that a type of Secret must have. */
const SECRET_KEYS: Readonly<Record<string, readonly string[]>> = {
  'kubernetes.io/dockercfg': ['.dockercfg'],
  'kubernetes.io/dockerconfigjson': ['.dockerconfigjson'],
  'kubernetes.io/ssh-auth': ['ssh-privatekey'],
  'kubernetes.io/tls': ['tls.crt', 'tls.key'],
};

function encodingOf({ parent, subject }: Field): BufferEncoding {
  const encoded = subject.node.kind === 'Secret' ? 'data' : 'binaryData';
  return parent?.key === encoded ? 'base64' : 'utf8';
}

function checkEntries(object: Field, entries: readonly Field[]): void {
  for (const entry of entries) keyHasFormat(entry, DATA_KEY);
  const bytes = entries.reduce((sum, entry) => sum + Buffer.from(entry.text, encodingOf(entry)).length, 0);
  if (bytes > MOST_BYTES)
    object.report('values/too-large', 'has more than 1 MiB of data', 'Split it, or use a volume.');
}

function holdsJsonObject(entry: Field): boolean {
  try {
    const value: unknown = JSON.parse(Buffer.from(entry.text, encodingOf(entry)).toString());
    return value === null || isMap(value);
  } catch {
    return false;
  }
}

export const CONFIG_RULES: Rules = {
  'core.v1.ConfigMap'(configMap) {
    const [data, binaryData] = [configMap.get('data'), configMap.get('binaryData')];
    checkEntries(configMap, [...data.entries, ...binaryData.entries]);
    for (const entry of binaryData.entries) {
      if (data.get(entry.name).value !== undefined) entry.report('values/duplicate', 'is also a key of data');
    }
  },

  'core.v1.Secret'(secret) {
    // A key of stringData replaces the same key of data.
    const written = [...secret.get('data').entries, ...secret.get('stringData').entries];
    const entries = new Map(written.map((entry) => [entry.name, entry]));
    checkEntries(secret, [...entries.values()]);

    const type = secret.get('type').text;
    const when = `in a Secret of type ${type}`;
    for (const key of getOwn(SECRET_KEYS, type) ?? []) {
      const entry = entries.get(key);
      if (!entry || key === 'ssh-privatekey') required(entry ?? secret.at('data', key), when);
      else if (key.startsWith('.docker') && !holdsJsonObject(entry))
        entry.report('values/invalid', 'must hold a JSON object');
    }
    if (type === 'kubernetes.io/basic-auth' && !entries.has('username') && !entries.has('password')) {
      required(secret.at('data', 'password'), `${when}, unless it has a username`);
    }
    if (type === 'kubernetes.io/service-account-token') {
      required(secret.at('metadata', 'annotations', 'kubernetes.io/service-account.name'), when);
    }
  },

  'core.v1.Namespace'(namespace) {
    for (const mode of ['enforce', 'audit', 'warn']) {
      const labels = namespace.at('metadata', 'labels');
      oneOf(labels.get(`pod-security.kubernetes.io/${mode}`), ['privileged', 'baseline', 'restricted']);
      hasFormat(labels.get(`pod-security.kubernetes.io/${mode}-version`), POD_SECURITY_VERSION);
    }
  },
};
