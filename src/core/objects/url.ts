export function isHttp(location: string): boolean {
  return /^https?:\/\//i.test(location);
}
