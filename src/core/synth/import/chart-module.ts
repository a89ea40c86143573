import { TypeGenerator } from 'json2jsii';
import { type DataMap, isMap } from '../../objects/data.js';
import { erasable, type GeneratedModule, HEADER } from './module.js';
import { typeName } from './names.js';
import type { Chart } from './read-chart.js';
import { SchemaSimplifier } from './schema.js';
import type { ChartAddress } from './spec.js';

const RESERVED_NAMES = ['Array', 'Construct', 'Helm', 'Object'];
const ANY_VALUES = { type: 'object', additionalProperties: {} };
const ADDITIONAL_VALUES = { ...ANY_VALUES, description: "Values that the chart's schema does not list." };

const FLATTEN = `/** Moves the content of each \`additionalValues\` up beside it. */
function flatten(value: any): any {
  if (Array.isArray(value)) return value.map(flatten);
  if (typeof value !== 'object' || value === null) return value;
  const { additionalValues, ...listed } = value;
  const entries = Object.entries(listed).map(([key, item]) => [key, flatten(item)]);
  return { ...Object.fromEntries(entries), ...additionalValues };
}`;

/** A module with one construct, which renders the chart and takes its values with their types. */
export function chartModule(
  chart: Chart,
  address: ChartAddress,
  library: string,
  classPrefix = '',
): GeneratedModule {
  const className = classNameOf(chart, classPrefix);
  const { valuesType, declarations } = valuesOf(chart, className);
  const code = `${HEADER}
import { Construct } from 'constructs';
import { Helm } from '${library}';

export interface ${className}Props {
  readonly namespace?: string;
  readonly releaseName?: string;
  readonly helmExecutable?: string;
  readonly helmFlags?: string[];
  readonly values?: ${valuesType};
}

export class ${className} extends Construct {
  constructor(scope: Construct, id: string, props: ${className}Props = {}) {
    super(scope, id);
    new Helm(this, 'Helm', { ...${JSON.stringify(address)}, ...props, values: flatten(props.values) });
  }
}

${FLATTEN}
${declarations}`;
  return { name: chart.name, classes: [className], code };
}

/** As in cdk8s, `cert-manager` gives `Certmanager`. */
function classNameOf({ name }: Chart, prefix: string): string {
  const className = prefix + typeName(name.replace(/[^A-Za-z\d]/g, ''));
  return /^\d/.test(className) || RESERVED_NAMES.includes(className) ? `Chart${className}` : className;
}

function valuesOf(
  { schema, subcharts }: Chart,
  className: string,
): { valuesType: string; declarations: string } {
  if (!isMap(schema) || !isMap(schema.properties))
    return { valuesType: '{ [key: string]: any }', declarations: '' };
  const shared = Object.entries({ ...asMap(schema.definitions), ...asMap(schema.$defs) });
  const references = new Map(shared.map(([key], index) => [key, `${className}Definition${index + 1}`]));
  const valuesName = `${className}Values`;
  const taken = [...RESERVED_NAMES, `${className}Props`, valuesName];
  const simplifier = new SchemaSimplifier({ taken, references });
  const definitions: Record<string, DataMap> = {};
  for (const [key, definition] of shared) {
    const name = references.get(key) ?? key;
    definitions[name] = simplifier.simplify(loosened(definition), name, 'exact');
  }
  const open = Object.fromEntries(['global', ...subcharts].map((key) => [key, ANY_VALUES]));
  const root = loosened({ properties: { ...schema.properties, ...open } });
  const values = simplifier.simplify(root, className, 'exact');

  const types = new TypeGenerator({
    definitions: { ...definitions, ...simplifier.definitions },
    toJson: false,
    sanitizeEnums: true,
  });
  const valuesType = types.emitType(valuesName, values, className);
  return { valuesType, declarations: simplifier.exactKeys.restoreIn(erasable(types.render())) };
}

/**
 * The schema describes the values once the chart's defaults are merged in, so the user need give none of them.
 * Unions are left out, since the generator would wrap their values in objects that Helm cannot read.
 */
function loosened(schema: unknown): unknown {
  if (!isMap(schema)) return schema;
  const { required: _required, oneOf: _oneOf, anyOf: _anyOf, properties, ...rest } = schema;
  const result = {
    ...rest,
    items: loosened(rest.items),
    additionalProperties: loosened(rest.additionalProperties),
  };
  if (!isMap(properties)) return result;
  const fields = Object.entries(properties).map(([key, field]) => [key, loosened(field)]);
  return { ...result, properties: { ...Object.fromEntries(fields), additionalValues: ADDITIONAL_VALUES } };
}

function asMap(value: unknown): DataMap {
  return isMap(value) ? value : {};
}
