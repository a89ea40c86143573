import { UserError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';

/** What is shipped and removed as one. Its ledger lies in its namespace. */
export interface App {
  readonly name: string;
  readonly namespace: string;
}

const NAME_LABEL = 'keelson.dev/app';
const NAMESPACE_LABEL = 'keelson.dev/app-namespace';

/** A merge patch of these labels removes the owner from an object. */
export const NO_OWNER_LABELS = { [NAME_LABEL]: null, [NAMESPACE_LABEL]: null } as const;

/** The name becomes a label value, and a part of the names of the ledger's Secrets. */
const APP_NAME = /^[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?$/;
/** In a Secret's name, each part between dots must start and end with a letter or digit. */
const MISPLACED_DOT = /[-.]\.|\.-/;
const NAMESPACE_NAME = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

interface AppNaming {
  /** The `--name` flag. */
  name?: string;
  projectName?: string;
  /** The apps that named themselves in the sources. */
  apps: readonly { name: string }[];
  namespace: string;
}

/** The name is never guessed, since a wrong one would prune another app's objects. */
export function resolveApp({ name, projectName, apps, namespace }: AppNaming): App {
  const ownNames = [...new Set(apps.map((app) => app.name))];
  const chosen = name ?? projectName ?? (ownNames.length === 1 ? ownNames[0] : undefined);
  if (chosen === undefined) {
    const message =
      ownNames.length > 1
        ? `The sources hold several apps: ${ownNames.join(', ')}.`
        : 'This app has no name, which Keelson needs to tell its objects from those of other apps.';
    throw new UserError(message, {
      code: 'app/unnamed',
      next: 'Add --name NAME, or write `name:` in keelson.yaml.',
    });
  }
  if (!APP_NAME.test(chosen) || MISPLACED_DOT.test(chosen)) throw invalid('name', chosen);
  if (!NAMESPACE_NAME.test(namespace)) throw invalid('namespace', namespace);
  return { name: chosen, namespace };
}

function invalid(field: keyof App, value: string): UserError {
  return new UserError(`"${value}" cannot be the ${field} of an app.`, {
    code: `app/invalid-${field}`,
    next: 'Use at most 63 lower-case letters, digits and hyphens, with a letter or digit at each end.',
  });
}

export function describeApp({ name, namespace }: App): string {
  return `${namespace}/${name}`;
}

export function ownerLabels({ name, namespace }: App): Record<string, string> {
  return { [NAME_LABEL]: name, [NAMESPACE_LABEL]: namespace };
}

export function ownerOf(object: KubeObject): App | undefined {
  const name = object.metadata.labels?.[NAME_LABEL];
  const namespace = object.metadata.labels?.[NAMESPACE_LABEL];
  return name && namespace ? { name, namespace } : undefined;
}

export function isOwnedBy(object: KubeObject, app: App): boolean {
  const owner = ownerOf(object);
  return owner?.name === app.name && owner.namespace === app.namespace;
}
