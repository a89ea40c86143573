/** `$NAME` or `${NAME}`, or else a character that is special between double quotes. */
const VARIABLE_OR_SPECIAL = /(\$[A-Za-z_]\w*|\$\{[A-Za-z_]\w*\})|[$"`\\]/g;

/** One word that a shell takes literally. */
export function quoteWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** One word in which a shell expands `$NAME` and `${NAME}`, and nothing else. */
export function quoteExpanding(text: string): string {
  return `"${text.replace(VARIABLE_OR_SPECIAL, (match, variable?: string) => variable ?? `\\${match}`)}"`;
}
