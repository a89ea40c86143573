import { builtInKind, schemaIndex } from '../../openapi/built-in.js';
import { isInRange } from '../../openapi/schema.js';
import type { Check } from '../types.js';
import { Field, type Subject } from './field.js';
import { checkBuiltIn } from './schema/built-in.js';
import { customKindsOf, minorVersionOf } from './target.js';

/** Objects that do not fit the schema of their kind. No finding quotes a value, which may be a secret. */
export const schemas: Check = {
  name: 'schema',
  codes: {
    'schema/unknown-field': 'error',
    'schema/type': 'error',
    'schema/required': 'error',
    'schema/enum': 'error',
    'schema/format': 'error',
    'schema/constraint': 'error',
    'schema/duplicate': 'error',
    'schema/rule': 'error',
  },
  predictsServer: true,
  async prepare(context) {
    const minor = minorVersionOf(context);
    const { oldest, newest } = schemaIndex();
    const customKinds = customKindsOf(context);
    const hasCustom = context.nodes.some(({ object, kind }) => customKinds.find(object.apiVersion, kind));
    // It brings the libraries for CEL and regular expressions.
    const custom = hasCustom ? await import('./schema/custom.js') : undefined;

    return (node, written) => {
      const { apiVersion, kind } = written;
      const subject: Subject = { node, minor, reports: [] };
      const notChecked = (code: string, message: string): void => context.notChecked(node, code, message);
      const builtIn = builtInKind(apiVersion, kind);
      const customKind = customKinds.find(apiVersion, kind);
      if (builtIn && isInRange(builtIn, minor)) {
        checkBuiltIn(new Field(subject, written), builtIn);
        if (minor < oldest || minor > newest) {
          const used = `the schemas of 1.${minor < oldest ? oldest : newest}`;
          notChecked('schema/other-version', `Fields were checked against ${used}, not those of 1.${minor}.`);
        }
      } else if (custom && customKind?.schema) {
        custom.checkCustomResource(subject, written, customKind, notChecked);
      } else {
        const advice = node.group.includes('.') ? ' Give its CustomResourceDefinition with --crds.' : '';
        notChecked('schema/no-schema', `There is no schema for ${kind} of ${apiVersion}.${advice}`);
      }
      return subject.reports;
    };
  },
};
