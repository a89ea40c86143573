import { DUMP_SCHEMA, defineScalarTag, dump, NOT_RESOLVED } from 'js-yaml';
import { parseGoNumber } from './schema.js';

/** Never written. It is in the schema so that strings which only Go takes for numbers (`0X1F`) get quotes. */
const goNumberTag = defineScalarTag('!go-number', {
  implicit: true,
  resolve: (text) => parseGoNumber(text) ?? NOT_RESOLVED,
  identify: () => false,
});

const schema = DUMP_SCHEMA.withTags(goNumberTag);

/** One YAML document that means the same to kubectl and to YAML 1.1 and 1.2 readers. Keeps key order. */
export function writeYaml(value: unknown): string {
  return dump(value, { schema, lineWidth: -1, noRefs: true, quoteStyle: 'double', skipInvalid: true });
}

export function writeYamlStream(values: readonly unknown[]): string {
  return values.map(writeYaml).join('---\n');
}
