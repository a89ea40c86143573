import type { DataMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Usage } from '../application/model.js';
import { missingProperty } from '../properties/invalid.js';
import { undeclaredProperty } from '../properties/undeclared.js';
import { SPEC_FIELDS } from './configuration.js';
import { terraformParameters } from './variables.js';

/** Gives only warnings, because the Terraform controller decides whether the module accepts the properties. */
export function checkVariables(terraform: DataMap, usage: Usage): Problem[] {
  const parameters = terraformParameters(terraform);
  const known = [...parameters.map(({ name }) => name), ...SPEC_FIELDS];
  const unknown = known.includes('*')
    ? []
    : Object.keys(usage.properties).filter((name) => !known.includes(name));
  const missing = parameters.filter(
    ({ name, required }) => required && !Object.hasOwn(usage.properties, name),
  );
  return [
    ...unknown.map((name) => undeclaredProperty(usage, [name], didYouMean(name, known))),
    ...missing.map(({ name }): Problem => ({ ...missingProperty(usage, [name]), severity: 'warning' })),
  ];
}
