import { apiVersions } from './admission/api.js';
import { podSecurity, workloadPodSecurity } from './admission/pod-security.js';
import { schemas } from './admission/schema.js';
import { unquotedMetadata } from './admission/unquoted.js';
import { values } from './admission/values.js';
import { brokenReferences } from './references/broken.js';
import { duplicates } from './references/duplicates.js';
import { misnamedKinds } from './references/kinds.js';
import { malformedFields } from './references/malformed.js';
import { danglingPackEdges } from './references/pack-edges.js';
import { probePorts } from './references/probe-ports.js';
import type { Check } from './types.js';

/** Every check. When two that predict the API server report the same field, the earlier one is kept. */
export const CHECKS: readonly Check[] = [
  apiVersions,
  schemas,
  unquotedMetadata('schema'),
  unquotedMetadata('references'),
  values,
  podSecurity,
  workloadPodSecurity,
  misnamedKinds,
  malformedFields,
  brokenReferences,
  danglingPackEdges,
  duplicates,
  probePorts,
];
