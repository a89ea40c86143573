import type { CheckSettings } from '../../checks/types.js';
import type { GraphOptions } from '../../graph/store/graph.js';
import type { Address } from '../../ledger/address.js';
import type { Problem } from '../../objects/errors.js';
import { type KubeObject, originOf, type SourcedObject } from '../../objects/object.js';
import { Scopes } from '../../objects/scope.js';
import type { Pack } from '../../packs/types.js';
import type { DesiredResource } from '../desired.js';

/** The user's additions to what the graph knows: rules, and objects that something else creates. */
export interface References extends Pick<GraphOptions, 'table' | 'external'> {
  packs?: readonly Pack[];
  settings?: CheckSettings;
  /** A warning for each pack that could not be loaded, so that the plan says what was not checked. */
  skippedPacks?: readonly Problem[];
}

/** A state of a resource, for the graph, that still points at where the resource was written. */
export function sourcedAs(
  { source, object: wanted }: DesiredResource,
  object: KubeObject = wanted,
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

/** Addresses have been settled against their cluster, so they know best which kinds have no namespace. */
export function scopesOf(addresses: readonly Address[], scopes: Scopes = new Scopes()): Scopes {
  for (const { group, kind, namespace } of addresses) scopes.declare(group, kind, namespace === '');
  return scopes;
}
