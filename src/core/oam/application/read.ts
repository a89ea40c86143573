import { stringAt, textOf } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { DEFAULT_NAMESPACE } from '../../objects/scope.js';
import type { YamlDocument } from '../../objects/yaml/read.js';
import { LINK_KEYS, readLinks, readUsage, traitEntries } from './entries.js';
import { type Field, rootField } from './field.js';
import { type Application, type Component, OAM_GROUP, type Policy, type Workflow } from './model.js';
import { allSteps, impliedWorkflow, readWorkflow } from './workflow.js';

interface ReadOptions {
  /** The namespace that the user asked for. */
  namespace?: string;
  fallbackNamespace?: string;
  /** Documents among which Workflow and Policy objects are looked up. */
  companions?: readonly YamlDocument[];
}

/** The keys that the two versions spell differently. */
const V1BETA1_KEYS = { properties: 'properties', traitType: 'type' };
const V1ALPHA2_KEYS = { properties: 'settings', traitType: 'name' };

const METADATA_KEYS = ['name', 'namespace', 'labels', 'annotations', 'finalizers'];
/** The extra fields that an Application has when it was read back from a cluster. */
const SERVER_KEYS = [
  'creationTimestamp',
  'generation',
  'managedFields',
  'ownerReferences',
  'resourceVersion',
  'uid',
];

type Spelling = typeof V1BETA1_KEYS;

/** Reads an Application of either version. The result is whole only if no error was added to `problems`. */
export function readApplication(
  document: YamlDocument,
  options: ReadOptions,
  problems: Problem[],
): Application {
  const root = rootField(document, problems).withKeys(['apiVersion', 'kind', 'metadata', 'spec', 'status']);
  const version = root.get('apiVersion').oneOf([`${OAM_GROUP}/v1beta1`, `${OAM_GROUP}/v1alpha2`]);
  root.get('kind').oneOf(['Application']);
  const spelling = version?.endsWith('v1alpha2') ? V1ALPHA2_KEYS : V1BETA1_KEYS;
  const metadata = root.get('metadata').withKeys(METADATA_KEYS, SERVER_KEYS);
  const spec = root.get('spec').withKeys(['components', 'policies', 'workflow']);

  function findCompanion(kind: string, name: string): Field | undefined {
    const found = options.companions?.find(({ value }) => {
      return stringAt(value, ['kind']) === kind && stringAt(value, ['metadata', 'name']) === name;
    });
    return found && rootField(found, problems);
  }

  const components = readComponents(spec.get('components'), spelling);
  const policies = spec
    .get('policies')
    .maps(['name', 'type', 'properties'])
    .map((entry, index) => ({ name: entry.get('name').text() || `policy-${index}`, ...readUsage(entry) }));
  const workflow = readWorkflow(spec.get('workflow'), (name) => findCompanion('Workflow', name));
  const external = workflow ? externalPolicies(workflow, policies, findCompanion) : [];
  return {
    name: metadata.get('name').requiredText(),
    namespace: readNamespace(metadata.get('namespace'), options),
    labels: metadata.get('labels').textMap(),
    annotations: metadata.get('annotations').textMap(),
    finalizers: metadata.get('finalizers').texts(),
    components,
    policies: [...policies, ...external],
    workflow: workflow ?? impliedWorkflow(components, policies),
    locate: root.locate,
  };
}

function readNamespace(field: Field, { namespace, fallbackNamespace }: ReadOptions): string {
  const written = field.text();
  if (written && namespace && written !== namespace) {
    field.reject(
      `is "${written}", but the namespace "${namespace}" was asked for`,
      'Make the two agree, or leave one out.',
    );
  }
  return written || (namespace ?? fallbackNamespace ?? DEFAULT_NAMESPACE);
}

function readComponents(list: Field, spelling: Spelling): Component[] {
  if (!list.isPresent) list.reject('is missing', 'List the components of the app there.');
  const keys = ['name', 'type', spelling.properties, 'traits', 'scopes', 'externalRevision', ...LINK_KEYS];
  const entries = list.maps(keys, (item) => item.ownedByName('component', 'name'));
  return entries.map((entry) => {
    const name = entry.get('name').requiredText();
    const traits = traitEntries(entry.get('traits'), spelling.traitType);
    const scopes = entry.get('scopes');
    entry.get('externalRevision').ignore('Remove it. Keelson keeps revisions of the whole app.');
    return {
      name,
      ...readUsage(entry, 'type', spelling.properties),
      ...readLinks(entry),
      traits: traits.map((trait) => readUsage(trait, spelling.traitType)),
      scopes: scopes.isPresent ? scopes.textMap() : undefined,
    };
  });
}

/** A deploy step may name a Policy object that lies outside the Application. */
function externalPolicies(
  workflow: Workflow,
  own: readonly Policy[],
  findCompanion: (kind: string, name: string) => Field | undefined,
): Policy[] {
  const deploys = allSteps(workflow).filter(({ type }) => type === 'deploy');
  const names = new Set(deploys.flatMap(({ properties }) => properties.policies ?? []).map(textOf));
  for (const { name } of own) names.delete(name);
  return [...names].flatMap((name) => {
    const object = findCompanion('Policy', name);
    return object ? [{ name, ...readUsage(object) }] : [];
  });
}
