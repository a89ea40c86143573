import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import { type Field, propertiesField } from '../application/field.js';
import { type Application, LOCAL_CLUSTER, type Placement } from '../application/model.js';
import { patchAndSelect } from './override.js';

/** The entry of an `env-binding` policy that the properties of a `deploy2env` step name. */
export function findEnv(step: Field, { policies }: Application, problems: Problem[]): Field | undefined {
  const bindings = policies.filter(({ type }) => type === 'env-binding');
  const policyName = step.get('policy').text();
  const policy = bindings.find(({ name }) => !policyName || name === policyName);
  if (!policy) {
    const names = bindings.map(({ name }) => name);
    const complaint = policyName ? `is "${policyName}", which is no env-binding policy` : 'has no default';
    const next = didYouMean(policyName ?? '', names) ?? 'Add an env-binding policy to spec.policies.';
    step.get('policy').reject(complaint, next);
    return undefined;
  }
  const properties = propertiesField(policy, problems).withKeys(['envs']);
  const envs = properties.get('envs').maps(['name', 'placement', 'selector', 'patch']);
  const names = envs.map((env) => env.get('name').requiredText());
  const name = step.get('env').requiredText();
  if (name && !names.includes(name)) {
    const next = didYouMean(name, names) ?? `Its envs are ${names.join(', ') || 'none'}.`;
    step.get('env').reject(`is "${name}", which is no env of the policy "${policy.name}"`, next);
  }
  return envs[names.indexOf(name)];
}

/** The components of one env, at its place. */
export function envPlacements(env: Field, { components }: Application): Placement[] {
  const placement = env.get('placement').withKeys(['clusterSelector', 'namespaceSelector']);
  const cluster = nameIn(placement.get('clusterSelector')) ?? LOCAL_CLUSTER;
  const namespace = nameIn(placement.get('namespaceSelector'));
  const changes = env.get('patch').withKeys(['components']).get('components');
  const selector = env.get('selector').withKeys(['components']).get('components');
  return patchAndSelect(components, changes, selector).map((component) => ({
    component,
    cluster,
    namespace,
  }));
}

function nameIn(selector: Field): string | undefined {
  const labels = selector.withKeys(['name', 'labels']).get('labels');
  if (labels.entries().length > 0) {
    labels.reject('cannot select the place of an env', 'Give a name, or use a topology policy.');
  }
  return selector.get('name').text() || undefined;
}
