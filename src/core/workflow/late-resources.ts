import type { KubeObject } from '../objects/object.js';

/** What a component or step is expected to apply, where it cannot be rendered until its inputs have values. */
export interface LateResources {
  readonly component?: string;
  /** Each as `Kind/name`. Absent if not even that is known. */
  readonly names?: readonly string[];
}

/** `drafts` were rendered without the inputs. */
export function lateResourcesLike(drafts: readonly KubeObject[]): LateResources {
  const areNamed = drafts.every(({ kind, metadata }) => kind && metadata.name);
  return {
    component: drafts[0] && componentOf(drafts[0]),
    names: areNamed ? drafts.map(shortName) : undefined,
  };
}

/** Whether the run may create the object with this id. */
export function mayCreate(late: readonly LateResources[], id: string): boolean {
  const withoutNamespace = id.slice(id.indexOf('/') + 1);
  return late.some(({ names }) => names?.includes(withoutNamespace) ?? true);
}

/** Whether the run may apply this object of the app again, so that it must not be pruned beforehand. */
export function mayKeep(late: readonly LateResources[], live: KubeObject): boolean {
  const owner = componentOf(live);
  if (owner !== undefined) return late.some(({ component }) => component === owner);
  const isFromStep = live.metadata.labels?.['app.oam.dev/name'] !== undefined;
  return late.some(({ names, component }) => {
    return names ? names.includes(shortName(live)) : isFromStep && component === undefined;
  });
}

function componentOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.['app.oam.dev/component'];
}

function shortName({ kind, metadata }: KubeObject): string {
  return `${kind}/${metadata.name}`;
}
