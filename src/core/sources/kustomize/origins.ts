import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../objects/collections.js';
import { isMap, stringAt, valueAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import { documentsInString, itemsOf, type Located, partOf } from '../located.js';
import type { Layer } from './collect.js';
import { isInline } from './references.js';

/** The fields by which a patch's list item is matched with the object's. */
const MERGE_KEYS = ['mountPath', 'name', 'containerPort', 'port', 'topologyKey', 'ip', 'host', 'path'];
const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };
const HASH_SUFFIX = /-[a-z0-9]{10}$/;

/** An object as a file or generator declares it, and what the kustomizations above it did to it. */
interface Declared {
  kind?: string;
  namespace?: string;
  /** Each name that it has had. The last is the current one. */
  names: string[];
  base: Located;
  /** In the order in which they are applied. */
  edits: Edit[];
}

/** Says where a patch or setting gave a field of the rendered object its value, if it did. */
type Edit = (object: KubeObject, path: FieldPath) => Origin | undefined;

/**
 * Kustomize keeps no positions, so this retraces its steps far enough to tell which file wrote a field.
 * Nothing is read until a field is asked for.
 */
export function tracerOf(top: Layer, fallback: Origin): (object: KubeObject, path: FieldPath) => Origin {
  let byKind: Map<string | undefined, Declared[]> | undefined;
  const matches = new Map<KubeObject, Declared | undefined>();
  return (object, path) => {
    byKind ??= groupBy(declaredBy(top, []), ({ kind }) => kind);
    if (!matches.has(object)) matches.set(object, findDeclared(byKind.get(object.kind) ?? [], object));
    const declared = matches.get(object);
    if (!declared) return fallback;
    const inBase = declared.base.locate(translate(path, object, declared.base.value));
    const edited =
      path.length > 0 ? declared.edits.flatMap((edit) => edit(object, path) ?? []).at(-1) : undefined;
    return edited ? { ...edited, from: inBase } : inBase;
  };
}

function findDeclared(candidates: readonly Declared[], object: KubeObject): Declared | undefined {
  const [name = '', namespace] = ['name', 'namespace'].map((field) => stringAt(object, ['metadata', field]));
  const named = candidates.filter(({ names }) =>
    [name, name.replace(HASH_SUFFIX, '')].includes(names.at(-1) ?? ''),
  );
  const renamed = (): Declared | undefined =>
    candidates.find(({ names }) => name.includes(names[0] ?? '')) ??
    (candidates.length === 1 ? candidates[0] : undefined);
  return named.find((each) => each.namespace === namespace) ?? named[0] ?? renamed();
}

/** A component is given what its parent has gathered so far, and any other kustomization starts empty. */
function declaredBy(layer: Layer, gathered: Declared[]): Declared[] {
  let all = gathered.concat(
    layer.resources.flatMap((resource) =>
      typeof resource === 'function' ? resource().flatMap(declaredIn) : declaredBy(resource, []),
    ),
  );
  for (const settings of layer.settings) addGenerated(settings, all);
  for (const component of layer.components) all = declaredBy(component, all);
  for (const settings of layer.settings) addPatches(settings, layer, all);
  for (const declared of all) addTransformers(layer.settings, declared);
  return all;
}

function declaredIn(base: Located): Declared[] {
  const text = (...path: string[]): string | undefined => stringAt(base.value, path);
  if (text('kind')?.endsWith('List') && !text('metadata', 'name'))
    return itemsOf(base, ['items']).flatMap(declaredIn);
  return [
    {
      kind: text('kind'),
      namespace: text('metadata', 'namespace'),
      names: [text('metadata', 'name') ?? ''],
      base,
      edits: [],
    },
  ];
}

function addGenerated(settings: Located, all: Declared[]): void {
  for (const [field, kind] of Object.entries(GENERATORS)) {
    for (const entry of itemsOf(settings, [field])) {
      const name = stringAt(entry.value, ['name']) ?? '';
      const base = { value: {}, locate: () => entry.locate(['name']) };
      const earlier = all.find((each) => each.kind === kind && each.names.includes(name));
      if (earlier && stringAt(entry.value, ['behavior'])) earlier.edits.push(base.locate);
      else
        all.push({ kind, namespace: stringAt(entry.value, ['namespace']), names: [name], base, edits: [] });
    }
  }
}

function addPatches(settings: Located, layer: Layer, all: readonly Declared[]): void {
  const entries = ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap((field) =>
    itemsOf(settings, [field]),
  );
  for (const entry of entries) {
    const body = isMap(entry.value) ? partOf(entry, ['path' in entry.value ? 'path' : 'patch']) : entry;
    const text = String(body.value);
    for (const patch of isInline(text) ? documentsInString(body) : layer.read(text)) {
      const target = valueAt(entry.value, ['target']) ?? {
        kind: stringAt(patch.value, ['kind']),
        name: stringAt(patch.value, ['metadata', 'name']),
      };
      const edits = Array.isArray(patch.value) ? itemsOf(patch).map(operationEdit) : [mergeEdit(patch)];
      for (const declared of all.filter((each) => mayTarget(target, each))) declared.edits.push(...edits);
    }
  }
}

/**
 * A target's name may be a pattern. That is taken to match, since an edit counts only if its value is the
 * field's.
 */
function mayTarget(target: unknown, { kind, names }: Declared): boolean {
  const matches = (field: string, actual: readonly (string | undefined)[]): boolean => {
    const pattern = stringAt(target, [field]);
    return !pattern || /[*|(+[]/.test(pattern) || actual.includes(pattern);
  };
  return matches('kind', [kind]) && matches('name', names);
}

function mergeEdit(patch: Located): Edit {
  return (object, path) => {
    const inPatch = translate(path, object, patch.value);
    if (inPatch.length < path.length || isIdentity(path)) return undefined;
    return isPartOf(valueAt(patch.value, inPatch), valueAt(object, path)) ? patch.locate(inPatch) : undefined;
  };
}

/** A patch repeats these only to say which object it is for. */
function isIdentity(path: FieldPath): boolean {
  return ['apiVersion', 'kind', 'metadata', 'metadata.name', 'metadata.namespace'].includes(path.join('.'));
}

function operationEdit(operation: Located): Edit {
  const pointer = (stringAt(operation.value, ['path']) ?? '').split('/').slice(1);
  const steps = pointer.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  return (object, path) => {
    const isAbove = steps.every(
      (step, index) => step === String(path[index]) || (step === '-' && typeof path[index] === 'number'),
    );
    const inValue = ['value', ...path.slice(steps.length)];
    const written = valueAt(operation.value, inValue);
    return isAbove && isPartOf(written, valueAt(object, path)) ? operation.locate(inValue) : undefined;
  };
}

/**
 * Whether a patch's value is what the object has. Kustomize may since have added a prefix, a suffix or a
 * hash to a name.
 */
function isPartOf(written: unknown, rendered: unknown): boolean {
  if (typeof written === 'string' && typeof rendered === 'string') return rendered.includes(written);
  return typeof written === 'object' ? typeof rendered === 'object' : written === rendered;
}

function addTransformers(all: readonly Located[], declared: Declared): void {
  const text = (field: string): string | undefined =>
    all.flatMap(({ value }) => stringAt(value, [field]) ?? []).at(-1);
  declared.namespace = text('namespace') ?? declared.namespace;
  declared.names.push(`${text('namePrefix') ?? ''}${declared.names.at(-1)}${text('nameSuffix') ?? ''}`);
  declared.edits.push((object, path) =>
    all.flatMap((settings) => settingFor(settings, declared, object, path) ?? []).at(-1),
  );
}

/** The entry of `namespace`, `replicas` or `images` that set a field. */
function settingFor(
  settings: Located,
  { names }: Declared,
  object: KubeObject,
  path: FieldPath,
): Origin | undefined {
  const value = valueAt(object, path);
  const field = path.join('.');
  if (field === 'metadata.namespace' && valueAt(settings.value, ['namespace']) === value)
    return settings.locate(['namespace']);
  if (field === 'spec.replicas') {
    const entry = itemsOf(settings, ['replicas']).find((each) =>
      names.includes(stringAt(each.value, ['name']) ?? ''),
    );
    return entry?.locate(['count']);
  }
  if (path.at(-1) !== 'image' || typeof value !== 'string') return undefined;
  const repository = value.replace(/@.*$/, '').replace(/:[^/:]*$/, '');
  const entry = itemsOf(settings, ['images']).find(
    (each) => (stringAt(each.value, ['newName']) ?? stringAt(each.value, ['name'])) === repository,
  );
  return entry?.locate(['name']);
}

/** The path in `written` that matches a path in `rendered`, as far as it goes. List items may have moved. */
function translate(path: FieldPath, rendered: unknown, written: unknown): FieldPath {
  const [step, ...rest] = path;
  if (step === undefined) return [];
  const item = valueAt(rendered, [step]);
  const own =
    typeof step === 'number' && Array.isArray(written) ? indexIn(written, item, step, rendered) : step;
  const inner = valueAt(written, [own]);
  return inner === undefined ? [] : [own, ...translate(rest, item, inner)];
}

function indexIn(list: readonly unknown[], item: unknown, index: number, renderedList: unknown): number {
  const key = MERGE_KEYS.find((each) => valueAt(item, [each]) !== undefined);
  const isSame = (other: unknown): boolean =>
    key === undefined ? isDeepStrictEqual(other, item) : valueAt(other, [key]) === valueAt(item, [key]);
  const found = list.findIndex(isSame);
  // A list with no merge key is replaced whole, so its items keep their places.
  const isWhole = key === undefined && Array.isArray(renderedList) && renderedList.length === list.length;
  return found < 0 && isWhole ? index : found;
}
