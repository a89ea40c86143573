import { uniqueBy } from '../../objects/collections.js';

/* Finds the host names of Services in the text of environment variables, arguments and ConfigMaps. */

/**
 * How sure it is that a name means a Service.
 * - `certain`: it ends in `.svc`, with or without the cluster's domain.
 * - `likely`: it is the host of a URL, or the value of a setting such as `DB_HOST`.
 * - `possible`: it only has the form `name:port`, as an image with a tag has too.
 */
export type Confidence = 'certain' | 'likely' | 'possible';

export interface Host {
  /** The name as it was written, with no port. */
  readonly text: string;
  readonly service: string;
  /** Absent for a short name, which resolves in the client's own namespace. */
  readonly namespace?: string;
  readonly port?: number;
  /** The port is not written, but follows from `http://` or `https://`. */
  readonly isPortImplied: boolean;
  readonly confidence: Confidence;
  /** It stands in a script or a configuration file, which may never use that line. */
  readonly isInFile: boolean;
}

// A host may follow a URL's scheme and user. A name that is only part of a path or a template does not count.
const HOST =
  /(?:(?<=:\/\/)(?:[^\s/@,]{0,200}@)?|(?<![\w.$%{})/-]))([a-z][a-z0-9.-]*)(?![\w.$%{@-])(?::(\d{1,5})(?![\w.-]))?/g;
const SERVICE_NAME = /^(?:[a-z0-9-]+\.)?([a-z][a-z0-9-]*)\.([a-z0-9-]+)\.svc(?:\.cluster\.local)?\.?$/;
const SHORT_NAME = /^([a-z][a-z0-9-]*)(?:\.([a-z0-9-]+))?$/;
/** `--db-host=db`, `db.host = db` or `host: "db"`. */
const ASSIGNMENT = /^[\s-]*"?(\w[\w.-]*)"?\s*(?:=|:\s)\s*["']?([^\s"']+)["']?,?\s*$/;
const MAY_HAVE_HOST = /:\/\/|:\d|\.svc/;
const COMMENT = /^\s*(#|\/\/|;)/;

const ADDRESS_SETTING = /(hosts?|hostname|addr|address|addresses|endpoints?|servers?|brokers|url|uri)$/i;
/** Settings that hold a name which the program does not connect to. */
const OTHER_SETTING = /no_?proxy|image|version|listen|bind|allowed|origin|issuer|audience|domain|suffix/i;
/** Schemes in which the part after `//` is no host. */
const HOSTLESS_SCHEME = /\b(s3a?|gs|azblob|file|unix|sqlite3?|docker|spiffe|vault|op|k8s|secret|env):\/\/$/;
const NOT_A_HOST = new Set(['localhost', 'true', 'false', 'none', 'null']);
const LONGEST_SCHEME = 12;

/** The hosts in the value of a setting, such as an environment variable or a key of a ConfigMap. */
export function hostsIn(text: string, setting: string): Host[] {
  if (OTHER_SETTING.test(setting)) return [];
  const value = text.trim();
  if (!value.includes('\n')) return hostsInLine(value, setting, false);
  const hosts = value.split('\n').flatMap((line) => (COMMENT.test(line) ? [] : hostsInLine(line, '', true)));
  return uniqueBy(hosts, (host) => `${host.text}:${host.port} ${host.confidence}`);
}

function hostsInLine(line: string, outerSetting: string, isInFile: boolean): Host[] {
  const [, setting = outerSetting, value = line] = ASSIGNMENT.exec(line) ?? [];
  const isAddress = ADDRESS_SETTING.test(setting) && !/[\s=]/.test(value);
  if (!(isAddress || MAY_HAVE_HOST.test(value)) || OTHER_SETTING.test(setting)) return [];

  const hosts: Host[] = [];
  // `matchAll` would copy the expression for each line.
  for (let match = HOST.exec(value); match; match = HOST.exec(value)) {
    const { 0: whole, 1: text = '', 2: port, index } = match;
    const before = value.slice(Math.max(0, index - LONGEST_SCHEME), index);
    const next = value.charAt(index + whole.length);
    const isInUrl = before.endsWith('://');
    const isListItem = /(^|,)$/.test(before) && (next === '' || next === ',');
    const name = parseName(text, isInUrl || (isAddress && isListItem), port !== undefined);
    if (!name || HOSTLESS_SCHEME.test(before)) continue;
    const implied = port === undefined && next !== ':' ? defaultPortAfter(before) : undefined;
    hosts.push({
      text,
      service: name.service,
      namespace: name.namespace,
      confidence: name.confidence,
      port: port === undefined ? implied : Number(port),
      isPortImplied: implied !== undefined,
      isInFile,
    });
  }
  return hosts;
}

function parseName(
  text: string,
  isAddress: boolean,
  hasPort: boolean,
): Pick<Host, 'service' | 'namespace' | 'confidence'> | undefined {
  const full = SERVICE_NAME.exec(text);
  const [, service, namespace] = full ?? SHORT_NAME.exec(text) ?? [];
  if (service === undefined || NOT_A_HOST.has(text)) return undefined;
  if (full) return { service, namespace, confidence: 'certain' };
  if (isAddress) return { service, namespace, confidence: 'likely' };
  return hasPort ? { service, namespace, confidence: 'possible' } : undefined;
}

function defaultPortAfter(text: string): number | undefined {
  if (text.endsWith('http://')) return 80;
  return text.endsWith('https://') ? 443 : undefined;
}
