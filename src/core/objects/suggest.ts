import { distance } from 'fastest-levenshtein';

/** The candidate that `word` is most likely a typo of, if any is near enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  // Two edits cover a swapped pair of letters, but would turn any very short word into any other.
  let allowed = typed.length <= 3 ? 1 : Math.max(2, Math.floor(typed.length / 4));
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - typed.length) > allowed) continue;
    const edits = distance(typed, candidate.toLowerCase());
    if (edits <= allowed) {
      best = candidate;
      allowed = edits - 1;
    }
  }
  return best;
}

/** A "Did you mean" hint for a problem, or undefined if no candidate is similar enough. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const candidate = nearest(word, candidates);
  return candidate === undefined ? undefined : `Did you mean "${candidate}"?`;
}
