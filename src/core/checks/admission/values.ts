import { builtInKind } from '../../openapi/built-in.js';
import { isInRange } from '../../openapi/schema.js';
import type { Check } from '../types.js';
import { Field, type Subject } from './field.js';
import { customKindsOf, minorVersionOf } from './target.js';

/** Values that fit the schema, and that the API server's own validation refuses all the same. */
export const values: Check = {
  name: 'values',
  codes: {
    'values/required': 'error',
    'values/invalid': 'error',
    'values/range': 'error',
    'values/duplicate': 'error',
    'values/conflict': 'error',
    'values/selector': 'error',
    'values/missing-volume': 'error',
    'values/too-large': 'error',
  },
  predictsServer: true,
  async prepare(context) {
    // The rules are a fifth of the code of all checks, and `graph check` and `up` do not run them.
    const { checkValues } = await import('./rules/apply.js');
    const minor = minorVersionOf(context);
    const customKinds = customKindsOf(context);
    return (node, written) => {
      const { apiVersion, kind } = written;
      const subject: Subject = { node, minor, reports: [] };
      const builtIn = builtInKind(apiVersion, kind);
      const isKnownKind = (builtIn ?? customKinds.find(apiVersion, kind)) !== undefined;
      const schema = builtIn && isInRange(builtIn, minor) ? builtIn : undefined;
      checkValues(new Field(subject, written), isKnownKind, schema);
      return subject.reports;
    };
  },
};
