import { readdir, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import tls from 'node:tls';

/** Where Linux distributions, the BSDs and macOS keep their bundle. The first that exists is used. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Node 22.15 and later can read the certificate stores of macOS and Windows. */
const store: { rootCertificates: readonly string[]; getCACertificates?(type: 'system'): string[] } = tls;

/** The authorities that kubectl and libpq trust by default, and those that Node does, in PEM. */
export async function systemAuthorities(): Promise<string[]> {
  const { SSL_CERT_FILE, SSL_CERT_DIR = '', NODE_EXTRA_CA_CERTS } = process.env;
  const [bundle = ''] = await readExisting(SSL_CERT_FILE ? [SSL_CERT_FILE] : BUNDLES);
  const folders = await Promise.all(SSL_CERT_DIR.split(delimiter).filter(Boolean).map(filesIn));
  const others = await readExisting([
    ...folders.flat(),
    ...(NODE_EXTRA_CA_CERTS ? [NODE_EXTRA_CA_CERTS] : []),
  ]);
  return [bundle, ...others, ...(store.getCACertificates?.('system') ?? []), ...store.rootCertificates];
}

async function filesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.map((name) => join(folder, name));
}

/** Like kubectl, this passes over a file that cannot be read. The connection then fails as untrusted. */
async function readExisting(files: readonly string[]): Promise<string[]> {
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  return texts.filter(Boolean);
}
