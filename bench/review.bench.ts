import { cpSync, mkdtempSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import {
  commit,
  git,
  kustomization,
  overlays,
  service,
  workload,
  yaml,
} from '../test/core/review/support.js';
import { writeFiles } from '../test/support/files.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, inTempFolder, inTurns, timeKeelson, timeProcess } from './measure.js';

const OVERLAYS = 50;
const SERVICES = 10;
const LOOP = 'for overlay in before/overlays/* after/overlays/*; do kustomize build "$overlay"; done';

const review: Benchmark = () =>
  inTempFolder(async (folder) => {
    const cwd = join(folder, 'after');
    const names = Array.from({ length: OVERLAYS }, (_, index) => `env-${index}`);
    const apps = Array.from({ length: SERVICES }, (_, index) => [
      workload(`app-${index}`),
      service(`app-${index}`),
    ]);
    writeFiles(cwd, { ...overlays(...names), 'base/web.yaml': yaml(...apps.flat()) });
    cpSync(cwd, join(folder, 'before'), { recursive: true });
    git(cwd, 'init', '--quiet', '--initial-branch', 'main');
    commit(cwd);
    const edited = { namespace: 'env-7', resources: ['../../base'], replicas: [{ name: 'app-0', count: 3 }] };
    writeFiles(cwd, { 'overlays/env-7/kustomization.yaml': kustomization(edited) });

    const PATH = `${dirname(program('kustomize'))}${delimiter}${process.env.PATH}`;
    const withColdCache = () => ({ PATH, XDG_CACHE_HOME: mkdtempSync(join(folder, 'cache-')) });
    const times = await inTurns(
      5,
      () => timeKeelson(['diff', '--base', 'main', '-f', '.'], { cwd, env: withColdCache() }),
      () => timeProcess('bash', ['-e', '-c', LOOP], { cwd: folder, env: { PATH } }),
    );
    const name = `\`diff --base\` with one of ${OVERLAYS} overlays edited, and a cold cache`;
    return [{ name, peer: 'a shell loop of `kustomize build` over both sides', ...times, atMost: 0.15 }];
  });

export default review;
