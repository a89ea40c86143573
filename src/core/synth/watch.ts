import { once } from 'node:events';
import { basename } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { watch } from 'chokidar';
import { isInside } from './output/folder.js';

/** An editor's save is often several writes. */
const SETTLE_MS = 80;
const NEVER_SOURCE = /^(\.(?!devfile\.).*|node_modules|__pycache__)$/;
const CODE_FILE = /\.([cm]?[jt]s|py|go|java|cs)$/;

/** What one round touched, as absolute paths. */
export interface Round {
  inputs: readonly string[];
  outputs: readonly string[];
}

/** Runs `work` now and after each change under `roots` or to what it read. Never ends. */
export async function repeatOnChange(
  roots: string[],
  work: () => Promise<Round | undefined>,
): Promise<never> {
  const watched = new Set(roots);
  const ignored = (path: string): boolean => !watched.has(path) && NEVER_SOURCE.test(basename(path));
  const watcher = watch(roots, { ignoreInitial: true, ignored });
  const changed = new Set<string>();
  watcher.on('all', (event, path) => {
    if (!event.endsWith('Dir')) changed.add(path);
  });
  await once(watcher, 'ready');

  let last: Round = { inputs: [], outputs: [] };
  for (;;) {
    changed.clear();
    last = (await work()) ?? last;
    const { inputs } = last;
    const outputs = new Set(last.outputs);
    const fresh = inputs.filter((input) => !watched.has(input));
    for (const input of fresh) watched.add(input);
    watcher.add(fresh.filter((input) => !roots.some((root) => isInside(root, input))));
    await setTimeout(SETTLE_MS);
    // What changed during the round may be the app's own doing, which must not start another.
    const isSource = (path: string): boolean =>
      CODE_FILE.test(path) || inputs.some((input) => isInside(input, path));
    let isDue = [...changed].some((path) => !outputs.has(path) && isSource(path));
    while (!isDue) {
      const [event, path] = await once(watcher, 'all');
      isDue = !event.endsWith('Dir') && !outputs.has(path);
    }
    await setTimeout(SETTLE_MS);
  }
}
