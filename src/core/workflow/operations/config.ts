import { compileCue } from '../../cue/compile.js';
import { concretePart } from '../../cue/concrete-part.js';
import { Field } from '../../oam/application/field.js';
import { type DataMap, isMap, stringAt, valueAt } from '../../objects/data.js';
import { type Problem, throwIfErrors, WorkError } from '../../objects/errors.js';
import { parseJson, stringifyJson } from '../../objects/json.js';
import type { KubeObject } from '../../objects/object.js';
import { describePath } from '../../objects/origin.js';
import { HOME_CLUSTER } from '../../objects/resource.js';
import type { StepContext, StepRun } from '../action.js';
import { keyOfResource } from '../expected.js';
import type { Batch } from '../run.js';
import { readObject, stepResource } from '../steps/apply-object.js';
import { removeOwn } from './kube.js';
import type { Operation } from './operation.js';

/* KubeVela keeps a config in a Secret with these labels, annotations and key. */
const CATALOG_LABEL = 'config.oam.dev/catalog';
const CATALOG = 'velacore-config';
const TYPE_LABEL = 'config.oam.dev/type';
const SENSITIVE = 'config.oam.dev/sensitive';
const PROPERTIES_KEY = 'input-properties';
const TEMPLATE_NAMESPACE = 'vela-system';

const SECRET = { apiVersion: 'v1', kind: 'Secret' };

interface Name {
  name: string;
  namespace: string;
}

/** What a config template makes of a config's properties. */
interface Shape {
  type: string;
  isSensitive: boolean;
  output: DataMap;
  outputs: unknown[];
}

const NO_TEMPLATE: Shape = { type: '', isSensitive: false, output: {}, outputs: [] };

export const createConfig: Operation = {
  read(args, context) {
    const id = readName(args);
    const properties = args.get('config').map();
    const template = args.get('template').text();
    const known = template ? undefined : batchOf(id, properties, NO_TEMPLATE, context);
    return {
      // A template is in the cluster, and may add any object.
      ...(known ? { batches: [known] } : { lateResources: [{}], isOpenEnded: true }),
      async perform(run) {
        const shape = template ? await shapeOf(template, id, properties, run) : NO_TEMPLATE;
        await run.apply(known ?? batchOf(id, properties, shape, context));
        return undefined;
      },
    };
  },
  outline: () => ({ lateResources: [{}] }),
};

export const readConfig: Operation = {
  read(args) {
    const id = readName(args);
    return {
      isOpenEnded: true,
      async perform(run) {
        const secret = await requireConfig(id, run);
        if (!isSensitive(secret)) return { config: propertiesOf(secret, run) };
        throw new WorkError(`The config ${describe(id)} is marked as sensitive, so no step may read it.`, {
          code: 'workflow/sensitive-config',
          next: 'Refer to its Secret from the workload instead.',
        });
      },
    };
  },
};

export const listConfigs: Operation = {
  read(args) {
    const namespace = args.get('namespace').requiredText();
    const type = templateName(args.get('template').requiredText()).name;
    const labelSelector = `${CATALOG_LABEL}=${CATALOG},${TYPE_LABEL}=${type}`;
    return {
      isOpenEnded: true,
      async perform(run) {
        const { items } = await (await run.cluster(HOME_CLUSTER)).list(SECRET, { namespace, labelSelector });
        const configs = items.map((secret) => {
          const { name, annotations = {} } = secret.metadata;
          return {
            name,
            alias: annotations['config.oam.dev/alias'] ?? '',
            description: annotations['config.oam.dev/description'] ?? '',
            config: isSensitive(secret) ? {} : propertiesOf(secret, run),
          };
        });
        return { configs };
      },
    };
  },
};

/** A config that is gone already is no failure, since a later run of the same workflow finds it so. */
export const deleteConfig: Operation = {
  read(args) {
    const id = readName(args);
    return {
      isOpenEnded: true,
      removals: [
        keyOfResource({ cluster: HOME_CLUSTER, source: { object: { ...SECRET, metadata: { ...id } } } }),
      ],
      effect: `deletes the config ${describe(id)}`,
      async perform(run) {
        const secret = await findConfig(id, run);
        if (secret) await removeOwn([secret], HOME_CLUSTER, run);
        return undefined;
      },
    };
  },
  outline: () => ({ effect: 'deletes a config' }),
};

function readName(args: Field): Name {
  return { name: args.get('name').requiredText(), namespace: args.get('namespace').requiredText() };
}

function describe({ name, namespace }: Name): string {
  return `${namespace}/${name}`;
}

/** It is written as `name` or `namespace/name`. */
function templateName(text: string): Name {
  const slash = text.indexOf('/');
  return { name: text.slice(slash + 1), namespace: slash < 0 ? TEMPLATE_NAMESPACE : text.slice(0, slash) };
}

async function findConfig(id: Name, run: StepRun): Promise<KubeObject | undefined> {
  const secret = await (await run.cluster(HOME_CLUSTER)).get({ ...SECRET, ...id });
  if (!secret || secret.metadata.labels?.[CATALOG_LABEL] === CATALOG) return secret;
  throw new WorkError(`The Secret ${describe(id)} is no config.`, {
    code: 'workflow/no-config',
    next: `Check the name. A config has the label ${CATALOG_LABEL}=${CATALOG}.`,
  });
}

async function requireConfig(id: Name, run: StepRun): Promise<KubeObject> {
  const secret = await findConfig(id, run);
  if (secret) return secret;
  throw new WorkError(`There is no config ${describe(id)}.`, {
    code: 'workflow/no-config',
    next: 'Check its name and namespace, or create it in an earlier step.',
  });
}

function isSensitive({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[SENSITIVE] === 'true';
}

function propertiesOf(secret: KubeObject, run: StepRun): unknown {
  const text = Buffer.from(stringAt(secret, ['data', PROPERTIES_KEY]) ?? '', 'base64').toString();
  try {
    const properties = parseJson(text || '{}');
    run.learnSecrets([secret, { ...SECRET, stringData: properties }]);
    return properties;
  } catch {
    throw new WorkError(`The ${PROPERTIES_KEY} of the config "${secret.metadata.name}" are not JSON.`, {
      code: 'workflow/invalid-config',
      next: 'Create the config again.',
    });
  }
}

function batchOf(id: Name, properties: DataMap, shape: Shape, context: StepContext): Batch {
  const problems: Problem[] = [];
  const made = new Field(shape, () => context.step.locate(), problems, ['template']);
  const output = made.get('output');
  const metadata = output.get('metadata');
  const secret = {
    ...shape.output,
    ...SECRET,
    metadata: {
      ...id,
      labels: { ...metadata.get('labels').textMap(), [CATALOG_LABEL]: CATALOG, [TYPE_LABEL]: shape.type },
      annotations: { ...metadata.get('annotations').textMap(), [SENSITIVE]: String(shape.isSensitive) },
    },
    stringData: { ...output.get('stringData').textMap(), [PROPERTIES_KEY]: stringifyJson(properties) },
  };
  const others = made.get('outputs').items();
  const objects = [secret, ...others.map((object) => readObject(object, id.namespace))];
  throwIfErrors(problems);
  return {
    resources: objects.map((object) => stepResource(object, HOME_CLUSTER, context)),
    healthChecks: [],
  };
}

/** A config template is CUE in a ConfigMap, with `metadata`, and with `parameter` and `output` under `template`. */
async function shapeOf(written: string, id: Name, properties: DataMap, run: StepRun): Promise<Shape> {
  const { name, namespace } = templateName(written);
  const ref = { apiVersion: 'v1', kind: 'ConfigMap', namespace, name: `config-template-${name}` };
  const file = `${namespace}/ConfigMap/${ref.name}`;
  const text = stringAt(await (await run.cluster(HOME_CLUSTER)).get(ref), ['data', 'template']);
  if (text === undefined) {
    throw new WorkError(`There is no config template "${name}": ${file} does not hold one.`, {
      code: 'workflow/no-config-template',
      next: 'Apply that ConfigMap first, or leave out the template.',
    });
  }
  const value = compileCue(text, { file }).evaluate({ context: id, template: { parameter: properties } });
  const exported = value.get('template')?.export();
  if (!exported?.ok) {
    // The evaluator's own messages quote values, and these are secret.
    const paths = exported?.faults.map(({ path }) => describePath(path.slice(1))) ?? [];
    throw new WorkError(`The config does not fit its template "${name}", at ${paths.join(', ')}.`, {
      code: 'workflow/invalid-config',
      next: `See its parameters in ${file}.`,
    });
  }
  const [output, outputs] = ['output', 'outputs'].map((key) => valueAt(exported.data, [key]));
  return {
    type: name,
    isSensitive: concretePart(value.get('metadata')).sensitive === true,
    output: isMap(output) ? output : {},
    outputs: isMap(outputs) ? Object.values(outputs) : [],
  };
}
