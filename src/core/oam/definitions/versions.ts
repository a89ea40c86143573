import type { DefinitionEntry } from './definition.js';

/** `webservice@v1.2` has the name `webservice` and the version `1.2`. */
export function parseType(type: string): { name: string; version?: string } {
  const [, name = type, version] = /^(.+)@v(.+)$/.exec(type) ?? [];
  return { name, version };
}

/** A type as KubeVela writes it in labels and names, where `@` is not allowed. */
export function revisionName(type: string): string {
  return type.replace('@', '-');
}

/**
 * Finds this exact version or, with `autoUpdate`, the highest one that starts with it. The last of equal versions
 * wins.
 */
export function chooseVersion(
  entries: readonly DefinitionEntry[],
  requested: string,
  autoUpdate: boolean,
): DefinitionEntry | undefined {
  return entries
    .filter(({ version }) => version === requested || (autoUpdate && version?.startsWith(`${requested}.`)))
    .sort((a, b) => (a.version ?? '').localeCompare(b.version ?? '', 'en', { numeric: true }))
    .at(-1);
}
