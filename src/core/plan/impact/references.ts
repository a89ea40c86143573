import { readCheckSettings } from '../../checks/settings.js';
import type { CheckSettings } from '../../checks/types.js';
import { parseExternal } from '../../graph/address.js';
import type { GraphOptions } from '../../graph/store/graph.js';
import type { Address } from '../../ledger/address.js';
import type { Problem } from '../../objects/errors.js';
import { type KubeObject, originOf, type SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import { loadRules } from '../../packs/rules.js';
import type { Pack, Trust } from '../../packs/types.js';
import type { Project } from '../../project/types.js';
import type { DesiredResource } from '../desired.js';

/** The user's additions to what the graph knows: rules, and objects that something else creates. */
export interface References extends Pick<GraphOptions, 'table' | 'external'> {
  packs?: readonly Pack[];
  settings?: CheckSettings;
  /** A warning for each pack that could not be loaded, so that the plan says what was not checked. */
  skippedPacks?: readonly Problem[];
}

interface ReferenceOptions {
  cwd: string;
  /** Rules and external objects beyond those of the project. */
  rules?: readonly string[];
  external?: readonly string[];
  trust: Trust;
  optionalPacks?: boolean;
}

export async function loadReferences(project: Project, options: ReferenceOptions): Promise<References> {
  const { rules = [], external = [] } = options;
  const { table, packs, skippedPacks } = await loadRules([...project.rules, ...rules], options);
  return {
    table,
    packs,
    skippedPacks,
    external: parseExternal([...project.external, ...external], table),
    settings: readCheckSettings(project.checks),
  };
}

/** A state of a resource, for the graph, that still points at where the resource was written. */
export function sourcedAs(
  { source, object: desired }: DesiredResource,
  object: KubeObject = desired,
): SourcedObject {
  return {
    object,
    // Finding a line may cost a parse, and few origins are ever asked for.
    get origin() {
      return source.origin;
    },
    locate: (path) => originOf(source, path),
    after: source.after,
  };
}

/** The scopes that the addresses imply. They come from the cluster's discovery, so they are the most reliable. */
export function scopesOf(addresses: readonly Address[], scopes: Scopes = new Scopes()): Scopes {
  for (const { group, kind, namespace } of addresses) scopes.declare(group, kind, namespace === '');
  return scopes;
}
