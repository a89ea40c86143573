export const SCHEMA_VERSIONS = ['2.0.0', '2.1.0', '2.2.0', '2.2.1', '2.2.2', '2.3.0'] as const;
export const LATEST_VERSION = '2.3.0';

export type SchemaVersion = (typeof SCHEMA_VERSIONS)[number];

/** A variant of the model: one version of the devfile schema, or the DevWorkspace API. */
export type Edition = SchemaVersion | 'workspace';

export function versionsFrom(first: SchemaVersion): SchemaVersion[] {
  return SCHEMA_VERSIONS.slice(SCHEMA_VERSIONS.indexOf(first));
}

/** The schema that a `schemaVersion` selects. For example, `2.2.0-alpha` selects `2.2.0`. */
export function schemaVersionOf(written: unknown): SchemaVersion | undefined {
  if (typeof written !== 'string') return undefined;
  const [release] = written.split('-');
  return SCHEMA_VERSIONS.find((version) => version === release);
}

export function isNewer(version: SchemaVersion, than: SchemaVersion): boolean {
  return SCHEMA_VERSIONS.indexOf(version) > SCHEMA_VERSIONS.indexOf(than);
}
