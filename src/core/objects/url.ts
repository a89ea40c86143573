export function isHttp(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** As `encodeURIComponent`, which throws for the half of a character that `"\ud800"` gives in YAML or JSON. */
export function percentEncoded(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}
