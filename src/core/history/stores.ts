import { UserError } from '../objects/errors.js';
import { MemoryStore } from './memory.js';
import type { HistoryStore } from './types.js';

/** The store that `memory` or a `postgres://` URL names, not yet opened. */
export async function storeAt(location: string): Promise<HistoryStore> {
  if (location === 'memory') return new MemoryStore();
  if (!/^postgres(ql)?:\/\//.test(location)) {
    // The text is not repeated, since it may hold a password.
    throw new UserError('The store is neither "memory" nor a postgres:// URL.', {
      code: 'history/store',
      next: 'Write it as postgres://USER@HOST:5432/DATABASE.',
    });
  }
  const { PostgresStore } = await import('./postgres/store.js');
  return new PostgresStore(location);
}
