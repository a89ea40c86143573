import { isMap } from '../objects/data.js';
import { SecretValues } from '../objects/secret-values.js';
import type { Side } from './sides.js';
import type { Answers } from './types.js';

/** Secrets also hold words such as `postgres`, and masking those would spoil images and names. */
const MIN_LENGTH = 10;

/** Hides a Secret's value where a chart or a Flux variable has copied it into another object. */
export function withoutCopiedSecrets(answers: Answers, sides: readonly Side[]): Answers {
  const objects = sides.flatMap((side) => side.objects.map(({ object }) => object));
  const secrets = SecretValues.of(objects).atLeast(MIN_LENGTH);
  const inMessage = <T extends { message: string }>(item: T): T => ({
    ...item,
    message: secrets.mask(item.message),
  });
  function masked(value: unknown): unknown {
    if (typeof value === 'string') return secrets.mask(value);
    if (Array.isArray(value)) return value.map(masked);
    if (!isMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, masked(item)]));
  }
  return {
    ...answers,
    findings: answers.findings.map(inMessage),
    fixed: answers.fixed.map(inMessage),
    dangers: answers.dangers.map(inMessage),
    changes: answers.changes.map((change) => ({
      ...change,
      fields: change.fields.map((field) => ({
        ...field,
        before: masked(field.before),
        after: masked(field.after),
      })),
    })),
  };
}
