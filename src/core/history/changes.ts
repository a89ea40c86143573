import { byId } from '../graph/ids.js';
import type { ChangeEvent, HistoryStore, Window } from './types.js';

/** Each object that changed is in one list, with its last event. */
type Changes = Record<'added' | 'removed' | 'modified', ChangeEvent[]>;

/** An object that came and went within the window counts as removed, and one that came back as modified. */
export async function changesIn(store: HistoryStore, window: Window): Promise<Changes> {
  const changes: Changes = { added: [], removed: [], modified: [] };
  for (const { firstType, ...event } of (await store.changes(window)).sort(byId)) {
    if (event.type === 'delete') changes.removed.push(event);
    else if (firstType === 'add') changes.added.push(event);
    else changes.modified.push(event);
  }
  return changes;
}
