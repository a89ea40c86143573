import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { ROOT } from './cli.js';

/** The programs that come from Debian, each with its package. */
const SYSTEM_PACKAGES = {
  busybox: 'busybox-static',
  chromium: 'chromium',
  containerd: 'containerd',
  ctr: 'containerd',
  'docker-registry': 'docker-registry',
  git: 'git',
  ip: 'iproute2',
  nginx: 'nginx',
  openssl: 'openssl',
  'rsvg-convert': 'librsvg2-bin',
  runc: 'runc',
  tmux: 'tmux',
  unshare: 'util-linux',
};

/** Looks in KUBEBUILDER_ASSETS, then in what `npm run tools` installed, then on PATH. */
export function findProgram(name: string): string | undefined {
  const path = (process.env.PATH ?? '').split(delimiter);
  const folders = [process.env.KUBEBUILDER_ASSETS, join(ROOT, '.tools/bin'), ...path];
  return folders.flatMap((folder) => (folder ? [join(folder, name)] : [])).find((file) => existsSync(file));
}

export function howToGet(name: string) {
  const command = name in SYSTEM_PACKAGES ? `apt-get install ${SYSTEM_PACKAGES[name]}` : 'npm run tools';
  return `${name} is not installed; get it with \`${command}\`.`;
}

/** The path of a program that must be there. */
export function program(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(howToGet(name));
  return path;
}

/** For `describe.skipIf(missing('cue'))`. Says how to get the program, and fails instead in CI. */
export function missing(...names: string[]): boolean {
  const absent = names.find((name) => !findProgram(name));
  if (!absent) return false;
  if (process.env.CI === 'true') throw new Error(howToGet(absent));
  process.stderr.write(`Skipping a suite: ${howToGet(absent)}\n`);
  return true;
}
