import { LRUCache } from 'lru-cache';
import type { Catalog } from '../model/catalog.js';
import type { View } from './view.js';

const VIEWS_KEPT = 64;

const caches = new WeakMap<Catalog, LRUCache<string, View>>();

/** Builds a view once for each catalog and set of arguments, which must be JSON. */
export function cached(catalog: Catalog, args: unknown, build: () => View): View {
  const cache = caches.get(catalog) ?? new LRUCache({ max: VIEWS_KEPT });
  caches.set(catalog, cache);
  const key = JSON.stringify(args);
  const view = cache.get(key) ?? build();
  cache.set(key, view);
  return view;
}
