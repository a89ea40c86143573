import type { ListProgress } from '../../core/cluster/list-kinds.js';
import { isInteractive } from '../output.js';
import { count } from '../text.js';

const CLEAR_LINE = '\r\u001B[K';

/** One line on a terminal that counts what has been read from the clusters. */
export function readingProgress(): { show(context: string, progress: ListProgress): void; clear(): void } {
  const clusters = new Map<string, ListProgress>();
  const sum = (part: keyof ListProgress): number =>
    [...clusters.values()].reduce((all, each) => all + each[part], 0);
  return {
    show(context, progress) {
      if (!isInteractive()) return;
      clusters.set(context, progress);
      process.stderr.write(
        `${CLEAR_LINE}Read ${sum('done')} of ${sum('total')} kinds, ${count(sum('objects'), 'object')}`,
      );
    },
    clear() {
      if (clusters.size > 0) process.stderr.write(CLEAR_LINE);
    },
  };
}
