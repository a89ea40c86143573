/** What is left of a name once a code generator has changed its case and dropped its separators. */
export function letters(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]/g, '');
}
