import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from './programs.js';

/** Writes a self-signed certificate for 127.0.0.1 into `folder`, as NAME.crt and NAME.key. */
export function selfSigned(folder: string, name = 'server') {
  const [certFile, keyFile] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name}`;
  const args = [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync(program('openssl'), [...args, '-keyout', keyFile, '-out', certFile], { stdio: 'ignore' });
  return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
}
