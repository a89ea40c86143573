import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { create as createTar } from 'tar';
import { program } from '../programs.js';

/** The node's only image. It has `sh`, `httpd`, `wget`, `tar` and the rest of BusyBox. */
export const BUSYBOX = 'localhost/busybox:1';

/** Packs this machine's static BusyBox as `docker save` would, and gives the archive's path. */
export function writeBusyBoxImage(folder: string) {
  const cwd = join(folder, 'image');
  const config = {
    os: 'linux',
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    // Each Pod's sandbox runs this command too.
    config: { Env: ['PATH=/bin'], Cmd: ['sleep', 'inf'] },
    rootfs: { type: 'layers', diff_ids: [writeLayer(join(cwd, 'root'), join(cwd, 'layer.tar'))] },
  };
  const manifest = [{ RepoTags: [BUSYBOX], Config: 'config.json', Layers: ['layer.tar'] }];
  writeFileSync(join(cwd, 'config.json'), JSON.stringify(config));
  writeFileSync(join(cwd, 'manifest.json'), JSON.stringify(manifest));
  const file = join(folder, 'busybox.tar');
  createTar({ sync: true, cwd, file }, ['manifest.json', 'config.json', 'layer.tar']);
  return file;
}

/** Gives the layer's digest. */
function writeLayer(root: string, file: string) {
  for (const name of ['bin', 'tmp']) mkdirSync(join(root, name), { recursive: true });
  chmodSync(join(root, 'tmp'), 0o1777);
  copyFileSync(program('busybox'), join(root, 'bin/busybox'));
  const commands = execFileSync(program('busybox'), ['--list'], { encoding: 'utf8' }).trim().split('\n');
  for (const name of commands) {
    if (name !== 'busybox') symlinkSync('busybox', join(root, 'bin', name));
  }
  createTar({ sync: true, cwd: root, file }, ['bin', 'tmp']);
  return `sha256:${createHash('sha256').update(readFileSync(file)).digest('hex')}`;
}
