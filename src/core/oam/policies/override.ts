import { matchesWildcards } from '../../graph/patterns.js';
import { type DataMap, getOwn, isMap, setOwn, valueAt } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import { readUsage, traitEntries } from '../application/entries.js';
import { type Field, propertiesField } from '../application/field.js';
import type { Component, Locate, Policy, Trait, Usage } from '../application/model.js';

export function applyOverride(
  policy: Policy,
  components: readonly Component[],
  problems: Problem[],
): readonly Component[] {
  const properties = propertiesField(policy, problems).withKeys(['components', 'selector']);
  return patchAndSelect(components, properties.get('components'), properties.get('selector'));
}

/** Applies a list of changes to the components, then keeps those that the selector names, if there is one. */
export function patchAndSelect(
  components: readonly Component[],
  changes: Field,
  selector: Field,
): readonly Component[] {
  const overridden = changes.maps(['name', 'type', 'properties', 'traits']).reduce(applyEntry, components);
  return selector.isPresent ? selectComponents(selector, overridden) : overridden;
}

/** The components that a list of names picks. A name that picks none is an error. */
export function selectComponents(selector: Field, components: readonly Component[]): Component[] {
  const known = new Set(components.map(({ name }) => name));
  const names = new Set<string>();
  for (const item of selector.items()) {
    const name = item.requiredText();
    names.add(name);
    if (name && !known.has(name))
      item.reject(`names "${name}", which is no component`, didYouMean(name, known));
  }
  return components.filter(({ name }) => names.has(name));
}

function applyEntry(components: readonly Component[], entry: Field): readonly Component[] {
  const name = entry.get('name').text();
  const type = entry.get('type').text();
  // Unlike in KubeVela the whole name must match, so `api` does not match `api-gateway`.
  const matches = (component: Component): boolean =>
    name ? matchesWildcards(name, component.name) : !type || component.type === type;
  if (name && !name.includes('*') && !components.some(matches)) {
    if (type) return [...components, newComponent(name, type, entry)];
    const known = components.map((component) => component.name);
    const next = didYouMean(name, known) ?? 'Give it a type to add a new component.';
    entry.get('name').reject(`is "${name}", which is no component`, next);
  }
  return components.map((component) => {
    if (!matches(component)) return component;
    return type && type !== component.type
      ? newComponent(component.name, type, entry)
      : merged(component, entry);
  });
}

function newComponent(name: string, type: string, entry: Field): Component {
  const owned = entry.ownedBy({ component: name });
  const places = { locate: owned.locate, locateProperty: owned.get('properties').locate };
  const lists = { traits: [], dependsOn: [], inputs: [], outputs: [] };
  return merged({ name, type, properties: {}, ...lists, ...places }, entry);
}

function merged(component: Component, entry: Field): Component {
  const owned = entry.ownedBy({ component: component.name });
  const entries = traitEntries(owned.get('traits'), 'type', 'disable');
  return {
    ...withProperties(component, owned.get('properties')),
    traits: entries.reduce(applyTraitEntry, component.traits),
  };
}

function applyTraitEntry(traits: readonly Trait[], entry: Field): readonly Trait[] {
  const given = readUsage(entry);
  if (entry.get('disable').flag()) return traits.filter(({ type }) => type !== given.type);
  if (!traits.some(({ type }) => type === given.type)) return [...traits, given];
  const properties = entry.get('properties');
  return traits.map((trait) => (trait.type === given.type ? withProperties(trait, properties) : trait));
}

/** Errors about a property that the override sets point at the override. */
function withProperties<T extends Usage>(usage: T, override: Field): T {
  const locateProperty: Locate = (path = [], part) => {
    const isOverridden = path.length > 0 && valueAt(override.value, path) !== undefined;
    return (isOverridden ? override.locate : usage.locateProperty)(path, part);
  };
  return { ...usage, properties: mergeDeeply(usage.properties, override.map()), locateProperty };
}

/** Unlike a JSON merge patch, it keeps a null inside a new map, where a trait such as `labels` may need it. */
function mergeDeeply(base: DataMap, override: DataMap): DataMap {
  const result = { ...base };
  for (const [key, value] of Object.entries(override)) {
    const existing = getOwn(base, key);
    if (value === null) delete result[key];
    else setOwn(result, key, isMap(existing) && isMap(value) ? mergeDeeply(existing, value) : value);
  }
  return result;
}
