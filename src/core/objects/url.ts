export function isHttp(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** As `encodeURIComponent`, but does not throw for a lone surrogate, which YAML and JSON can hold. */
export function percentEncoded(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\uFFFD'));
}
